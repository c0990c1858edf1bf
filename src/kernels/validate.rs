//! Whether some bytes are valid UTF-8, by the method of Keiser and Lemire (2021).
//!
//! The `simdutf8` crate has the same, but tests each 64 bytes for ASCII. On French, or on Russian
//! with markup, that branch is unpredictable, and a whole run of `text` measures a tenth slower.

use fearless_simd::prelude::*;

use super::{
    backend::{Backend, vectorized},
    vector::{NibbleTable, Shuffle, Vector, lanes, load, splat},
};

/// The bytes that share one test for ASCII.
const GROUP: usize = 256;

/// The bytes before a group that its check reads.
const BEHIND: usize = 3;

/// Sets of nibbles, as bits.
const ANY: u16 = 0xFFFF;
const ASCII: u16 = 0x00FF;
const CONTINUATION: u16 = 0x0F00;
const LEAD: u16 = 0xF000;

/// Pairs of bytes, by the high and low nibble of the first and the high nibble of the second. All
/// are faults but the last, which is right just where a third or a fourth byte is due.
const PAIRS: [[u16; 3]; 8] = [
    [LEAD, ANY, !CONTINUATION],
    [ASCII, ANY, CONTINUATION],
    // C0 and C1 start only overlong forms, and so does E0 with 80 to 9F.
    [1 << 0xC, 0b11, CONTINUATION],
    [1 << 0xE, 1 << 0x0, 1 << 0x8 | 1 << 0x9],
    // ED with A0 to BF is a surrogate.
    [1 << 0xE, 1 << 0xD, 1 << 0xA | 1 << 0xB],
    // With 80 to 8F, F0 is overlong and F5 too large. With more, F4 is too large as well.
    [1 << 0xF, !0b1_1110, 1 << 0x8],
    [1 << 0xF, !0b0_1111, CONTINUATION & !(1 << 0x8)],
    [CONTINUATION, ANY, CONTINUATION],
];

/// For each of the three nibbles: bit `n` of an entry says that pair `n` allows its value.
static TABLES: [NibbleTable; 3] = {
    let mut tables = [[0; 16]; 3];
    let mut entry = 0;
    while entry < 3 * 16 {
        let table = entry / 16;
        let value = entry % 16;
        let mut pair = 0;
        while pair < PAIRS.len() {
            tables[table][value] |= ((PAIRS[pair][table] >> value & 1) as u8) << pair;
            pair += 1;
        }
        entry += 1;
    }
    tables
};

/// Whether `bytes` are valid UTF-8.
pub fn is_utf8(backend: Backend, bytes: &[u8]) -> bool {
    let mut answer = None;
    if bytes.len() >= GROUP {
        answer = vectorized!(backend, |simd| Some(check_groups(simd, bytes)));
    }
    answer.unwrap_or_else(|| str::from_utf8(bytes).is_ok())
}

/// The first group and the last are copied between NULs, which show a character that is cut short.
#[inline(always)]
fn check_groups<S: Simd>(simd: S, bytes: &[u8]) -> bool {
    let mut first = [0; BEHIND + GROUP];
    first[BEHIND..].copy_from_slice(&bytes[..GROUP]);
    let mut faults = faults_in(simd, &first);
    let mut rest = &bytes[GROUP - BEHIND..];
    while let Some(group) = rest.first_chunk() {
        faults |= faults_in(simd, group);
        rest = &rest[GROUP..];
    }
    let mut last = [0; BEHIND + GROUP];
    last[..rest.len()].copy_from_slice(rest);
    (faults | faults_in(simd, &last)).simd_eq(0).all_true()
}

/// A vector that is all zeros if the group has no fault.
///
/// Three shuffles give the pairs that each byte forms with the one before it. In E2 82 AC, the last
/// two form the last pair, which sets the top bit. E2 stands two bytes earlier, which clears it.
#[inline(always)]
fn faults_in<S: Simd>(simd: S, group: &[u8; BEHIND + GROUP]) -> Vector<S> {
    let mut all_bits = load(simd, group);
    for at in (BEHIND..BEHIND + GROUP).step_by(lanes::<S>()) {
        all_bits |= load(simd, &group[at..]);
    }
    let mut faults = splat(simd, 0);
    if all_bits.cast_signed().simd_lt(0).to_bitmask() == 0 {
        return faults;
    }
    for at in (BEHIND..BEHIND + GROUP).step_by(lanes::<S>()) {
        let before = load(simd, &group[at - 1..]);
        let pairs = Shuffle::new(simd, &TABLES[0]).get(before >> 4)
            & Shuffle::new(simd, &TABLES[1]).get(before & 15)
            & Shuffle::new(simd, &TABLES[2]).get(load(simd, &group[at..]) >> 4);
        let third_is_due = load(simd, &group[at - 2..]).saturating_sub(0xE0 - 0x80);
        let fourth_is_due = load(simd, &group[at - 3..]).saturating_sub(0xF0 - 0x80);
        faults |= pairs ^ (third_is_due | fourth_is_due) & 0x80;
    }
    faults
}
