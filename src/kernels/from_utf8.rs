//! Reading any bytes as UTF-8: decoding them, finding their stray bytes, and validating them. A
//! byte from 128 up that is part of no character is *stray*.

use fearless_simd::prelude::*;

use super::{
    backend::{Backend, vectorized},
    offsets::{Offsets, push_set_bits},
    vector::{
        Advance, MASK_LEN, Mask, NibbleTable, Shuffle, Vector, lanes, load, splat, write_pairs,
    },
};

/// The order of the two bytes of a UTF-16 code unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ByteOrder {
    /// The low byte comes first.
    Little,
    /// The high byte comes first.
    Big,
}

impl ByteOrder {
    /// Turns `[low, high]` into this order, and this order back into `[low, high]`.
    #[inline(always)]
    pub fn arrange<T>(self, [low, high]: [T; 2]) -> [T; 2] {
        match self {
            ByteOrder::Little => [low, high],
            ByteOrder::Big => [high, low],
        }
    }
}

/// A UTF-16 code unit, with its low byte first.
pub type CodeUnit = [u8; 2];

/// The high byte of the code unit for a stray byte. That is a low surrogate with no high one
/// before it, which no character gives.
pub const STRAY_UNIT_HIGH: u8 = 0xDC;

/// Writes `input` as UTF-16, and returns the length in bytes. `out` needs twice that of `input`.
pub fn utf8_to_utf16(backend: Backend, order: ByteOrder, input: &[u8], out: &mut [u8]) -> usize {
    debug_assert!(out.len() >= 2 * input.len());
    let Advance { mut read, mut written } =
        vectorized!(backend, |simd| convert_vectors(simd, order, input, out));
    while read < input.len() {
        let mut units = [u16::from_le_bytes([input[read], STRAY_UNIT_HIGH]), 0];
        let units = match bstr::decode_utf8(&input[read..]) {
            (Some(character), len) => {
                read += len;
                character.encode_utf16(&mut units)
            }
            (None, _) => {
                read += 1;
                &mut units[..1]
            }
        };
        for unit in units {
            out[written..written + 2].copy_from_slice(&order.arrange(unit.to_le_bytes()));
            written += 2;
        }
    }
    written
}

/// The offsets of the stray bytes of `block`, in order.
pub fn find_strays<'a>(backend: Backend, block: &[u8], offsets: &'a mut Offsets) -> &'a [u16] {
    debug_assert!(block.len() <= Offsets::BLOCK);
    let list = offsets.slots();
    let Advance { mut read, mut written } =
        vectorized!(backend, |simd| find_strays_in_vectors(simd, block, list));
    while read < block.len() {
        if let (Some(_), len) = bstr::decode_utf8(&block[read..]) {
            read += len;
        } else {
            list[written] = read as u16;
            written += 1;
            read += 1;
        }
    }
    &list[..written]
}

/// The bytes that are read for one vector: a character that starts in its last lane has three more.
#[inline(always)]
const fn window_len<S: Simd>() -> usize {
    lanes::<S>() + 3
}

/// The lanes of a vector in which a valid character starts, by its length.
struct Starts<S: Simd> {
    /// The byte of each lane, and the two after it.
    bytes: [Vector<S>; 3],
    of_two: Mask<S>,
    of_three: Mask<S>,
    /// These lanes are given as bits.
    of_four: u64,
}

impl<S: Simd> Starts<S> {
    /// The starts in a vector that has no character of more than two bytes.
    #[inline(always)]
    fn up_to_two(simd: S, window: &[u8]) -> Starts<S> {
        let bytes = [load(simd, window), load(simd, &window[1..]), load(simd, &window[2..])];
        let of_two = is_continuation::<S>(bytes[1]) & (bytes[0] - 0xC2).simd_le(0xDF - 0xC2);
        Starts { bytes, of_two, of_three: Mask::<S>::splat(simd, false), of_four: 0 }
    }

    #[inline(always)]
    fn new(simd: S, window: &[u8]) -> Starts<S> {
        let Starts { bytes: [first, second, third], of_two, .. } = Starts::up_to_two(simd, window);
        let has_three = is_continuation::<S>(second) & is_continuation::<S>(third);
        // E0 80 would be an overlong form, and ED A0 a surrogate.
        let is_low = second.cast_signed().simd_lt(0xA0_u8 as i8);
        let barred = is_low.select(splat(simd, 0xE0), splat(simd, 0xED));
        let of_three = has_three & (first & 0xF0).simd_eq(0xE0) & !first.simd_eq(barred);
        let mut of_four = 0;
        let may_be_four = has_three & (first - 0xF0).simd_le(4);
        if may_be_four.any_true() {
            // F0 80 would be an overlong form, and F4 90 past the last code point.
            let barred = second.simd_lt(0x90).select(splat(simd, 0xF0), splat(simd, 0xF4));
            let has_four = is_continuation::<S>(load(simd, &window[3..]));
            of_four = (may_be_four & has_four & !first.simd_eq(barred)).to_bitmask();
        }
        Starts { bytes: [first, second, third], of_two, of_three, of_four }
    }

    /// The lanes that start a character beyond ASCII, as bits.
    #[inline(always)]
    fn all(&self) -> u64 {
        (self.of_two | self.of_three).to_bitmask() | self.of_four
    }

    /// The later bytes of these characters, as bits. The last three may lie past the vector.
    #[inline(always)]
    fn later_bytes(&self) -> u128 {
        let long = self.of_three.to_bitmask() | self.of_four;
        u128::from(self.all()) << 1 | u128::from(long) << 2 | u128::from(self.of_four) << 3
    }

    /// The low and the high byte of the code unit of each lane, if no longer character starts
    /// there.
    #[inline(always)]
    fn units_up_to_two(&self, simd: S) -> [Vector<S>; 2] {
        let [first, second, _] = self.bytes;
        let is_ascii = first.cast_signed().simd_gt(-1);
        let high_of_one = is_ascii.select(splat(simd, 0), splat(simd, STRAY_UNIT_HIGH));
        let low = self.of_two.select(first << 6 | second & 0x3F, first);
        [low, self.of_two.select(first >> 2 & 7, high_of_one)]
    }

    /// The low and the high byte of the code unit of every lane. A character of four bytes has one
    /// unit in its first lane, and one in its second, which `second_of_four` names.
    ///
    /// `€` is E2 82 AC. Its high byte is E2 << 4 with bits 2 to 5 of 82, which gives 20. Its low
    /// byte is 82 << 6 with the low six bits of AC, which gives AC.
    #[inline(always)]
    fn code_units(&self, simd: S, second_of_four: u64) -> [Vector<S>; 2] {
        let [first, second, third] = self.bytes;
        let low_of_three = second << 6 | third & 0x3F;
        let [mut low, mut high] = self.units_up_to_two(simd);
        low = self.of_three.select(low_of_three, low);
        high = self.of_three.select(first << 4 | second >> 2 & 15, high);
        if self.of_four | second_of_four != 0 {
            // The high surrogate is 0xD800, plus the code point's bits from 10 up, less 0x40.
            let is_first = Mask::<S>::from_bitmask(simd, self.of_four);
            let middle = second << 2 | third >> 4 & 3;
            let base = middle.simd_lt(0x40).select(splat(simd, 0xD7), splat(simd, 0xD8));
            low = is_first.select(middle - 0x40, low);
            high = is_first.select(base + (first & 7), high);
            let is_second = Mask::<S>::from_bitmask(simd, second_of_four);
            low = is_second.select(low_of_three, low);
            high = is_second.select(second >> 2 & 3 | 0xDC, high);
        }
        [low, high]
    }
}

#[inline(always)]
pub(super) fn is_continuation<S: Simd>(bytes: Vector<S>) -> Mask<S> {
    bytes.cast_signed().simd_lt(0xC0_u8 as i8)
}

/// Every lane works out a code unit, and those of the lanes inside a character are left out.
#[inline(always)]
fn convert_vectors<S: Simd>(simd: S, order: ByteOrder, input: &[u8], out: &mut [u8]) -> Advance {
    let mut read = 0;
    let mut written = 0;
    // What a character of the vector before leaves to this one.
    let mut carried_later_bytes = 0;
    let mut carried_second_of_four = 0;
    while let Some(window) = input.get(read..read + window_len::<S>()) {
        // Most alphabets have no longer character, and those take much of the work.
        let has_long = load(simd, window).simd_ge(0xE0).any_true() || carried_second_of_four != 0;
        if !has_long {
            let starts = Starts::up_to_two(simd, window);
            let later_bytes = u128::from(starts.of_two.to_bitmask()) << 1 | carried_later_bytes;
            let units = order.arrange(starts.units_up_to_two(simd));
            written += write_pairs::<S, 0>(simd, units, !later_bytes as u64, &mut out[written..]);
            carried_later_bytes = later_bytes >> lanes::<S>();
            read += lanes::<S>();
            continue;
        }
        let starts = Starts::new(simd, window);
        let later_bytes = starts.later_bytes() | carried_later_bytes;
        let second_of_four = starts.of_four << 1 | carried_second_of_four;
        let units = order.arrange(starts.code_units(simd, second_of_four));
        let has_unit = !later_bytes as u64 | second_of_four;
        written += write_pairs::<S, 0>(simd, units, has_unit, &mut out[written..]);
        carried_later_bytes = later_bytes >> lanes::<S>();
        carried_second_of_four = starts.of_four >> (lanes::<S>() - 1);
        read += lanes::<S>();
    }
    if carried_second_of_four != 0 {
        // The last character lacks its second unit, so all of it is left to the scalar loop.
        return Advance { read: read - 1, written: written - 2 };
    }
    Advance { read: read + carried_later_bytes.count_ones() as usize, written }
}

#[inline(always)]
fn find_strays_in_vectors<S: Simd>(simd: S, block: &[u8], list: &mut [u16]) -> Advance {
    let mut read = 0;
    let mut written = 0;
    let mut carried_later_bytes = 0;
    while let Some(group) = block.get(read..read + MASK_LEN + 3) {
        let mut strays = 0;
        for at in (0..MASK_LEN).step_by(lanes::<S>()) {
            let starts = Starts::new(simd, &group[at..]);
            let later_bytes = starts.later_bytes() | carried_later_bytes;
            let beyond_ascii = starts.bytes[0].cast_signed().simd_lt(0).to_bitmask();
            strays |= (beyond_ascii & !starts.all() & !later_bytes as u64) << at;
            carried_later_bytes = later_bytes >> lanes::<S>();
        }
        written += push_set_bits(simd, strays, read, &mut list[written..]);
        read += MASK_LEN;
    }
    Advance { read: read + carried_later_bytes.count_ones() as usize, written }
}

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

/// Whether `bytes` are valid UTF-8, by the method of Keiser and Lemire (2021).
///
/// The `simdutf8` crate has the same, but tests each 64 bytes for ASCII. On French, or on Russian
/// with markup, that branch is unpredictable, and a whole run of `text` measures a tenth slower.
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
