//! Replacing UTF-8 characters of two bytes by two other bytes, where they stand.
//!
//! A *row* is the 64 characters that share a first byte. An alphabet takes two or three rows.

use std::array::from_fn;

use fearless_simd::prelude::*;

use super::{
    backend::{Backend, vectorized},
    set::{ByteSet, Probe, probing},
    vector::{NibbleTable, Shuffle, Vector, lanes, load, preceding, splat, store},
};

/// The bytes whose rows are sought together.
const GROUP: usize = 64;

/// Set in the difference for a first byte if the character has a result. The two first bytes
/// differ only in their low five bits.
const HAS_RESULT: u8 = 0x80;

/// Results for some of the characters of two bytes. Each result is such a character too.
#[derive(Clone, Debug)]
pub struct TwoByteMap {
    /// The first bytes that have a row.
    leads: ByteSet,
    /// By the low five bits of the first byte.
    rows: Box<[Row; 32]>,
}

/// What to XOR into the first and the second byte. Each table of 16 is XORed with the next one.
#[derive(Clone, Copy, Debug, Default)]
struct Row {
    first: [NibbleTable; 4],
    second: [NibbleTable; 4],
}

impl Default for TwoByteMap {
    fn default() -> TwoByteMap {
        TwoByteMap { leads: ByteSet::new(|_| false), rows: Box::default() }
    }
}

impl TwoByteMap {
    /// What [`TwoByteMap::apply`] puts in place of the first byte of a character it has replaced.
    pub const DONE: u8 = 0x80;

    /// Whether it has no row.
    pub fn is_empty(&self) -> bool {
        self.leads.is_empty()
    }

    /// Adds the row of the characters that start with `lead`, in their order.
    pub fn insert_row(&mut self, lead: u8, results: [Option<[u8; 2]>; 64]) {
        debug_assert!(matches!(lead, 0xC2..=0xDF));
        debug_assert!(results.iter().flatten().all(|result| matches!(result[0], 0xC2..=0xDF)));
        let differences = |index: usize| match results.get(index) {
            Some(Some([first, second])) => {
                [first ^ lead | HAS_RESULT, second ^ (0x80 + index as u8)]
            }
            _ => [0, 0],
        };
        let tables = |byte: usize| {
            let entry = |index: usize| differences(index)[byte] ^ differences(index + 16)[byte];
            from_fn(|quarter| from_fn(|column| entry(16 * quarter + column)))
        };
        self.rows[usize::from(lead & 31)] = Row { first: tables(0), second: tables(1) };
        self.leads = ByteSet::new(|byte| byte == lead || self.leads.contains(byte));
    }

    /// Copies `input` twice: to `mapped` with characters replaced, and to `left` with each of those
    /// marked as [`DONE`](TwoByteMap::DONE). Any character may be left, and those after the last
    /// whole vector are.
    pub fn apply(&self, backend: Backend, input: &[u8], mapped: &mut [u8], left: &mut [u8]) {
        debug_assert!(mapped.len() == input.len() && left.len() == input.len());
        let Progress { len, carried } = probing!(backend, self.leads, |simd, probe| {
            self.apply_vectors(simd, probe, input, mapped, left)
        });
        mapped[len..].copy_from_slice(&input[len..]);
        left[len..].copy_from_slice(&input[len..]);
        if let Some(second) = mapped.get_mut(len) {
            *second ^= carried;
        }
    }

    /// For each row that a group has, its characters look up both differences by their second
    /// byte. `я` is D1 8F and `Я` is D0 AF, so entry 15 of row D1 holds 01 and 20.
    #[inline(always)]
    fn apply_vectors<S: Simd>(
        &self,
        simd: S,
        probe: impl Probe<S>,
        input: &[u8],
        mapped: &mut [u8],
        left: &mut [u8],
    ) -> Progress {
        let vectors = GROUP / lanes::<S>();
        let zero = splat(simd, 0);
        let mut earlier_second = zero;
        let mut len = 0;
        while let Some(group) = input.get(len..len + GROUP + 1) {
            let mut bytes = [zero; 4];
            let mut indices = [zero; 4];
            let mut pending = 0;
            for i in 0..vectors {
                bytes[i] = load(simd, &group[i * lanes::<S>()..]);
                indices[i] = index_of(simd, load(simd, &group[i * lanes::<S>() + 1..]));
                pending |= probe.members(bytes[i]).to_bitmask() << (i * lanes::<S>());
            }
            let mut first = [zero; 4];
            let mut second = [zero; 4];
            while pending != 0 {
                let lead = group[pending.trailing_zeros() as usize];
                let row = &self.rows[usize::from(lead & 31)];
                for i in 0..vectors {
                    let is_in_row = bytes[i].simd_eq(lead);
                    pending &= !(is_in_row.to_bitmask() << (i * lanes::<S>()));
                    let mut index = is_in_row.select(indices[i], splat(simd, NO_INDEX));
                    for quarter in (0..4).rev() {
                        first[i] ^= Shuffle::new(simd, &row.first[quarter]).get(index);
                        second[i] ^= Shuffle::new(simd, &row.second[quarter]).get(index);
                        index += 16;
                    }
                }
            }
            let mapped = &mut mapped[len..len + GROUP];
            let left = &mut left[len..len + GROUP];
            for i in 0..vectors {
                let difference = first[i] & !HAS_RESULT | preceding::<S>(earlier_second, second[i]);
                store::<S>(bytes[i] ^ difference, &mut mapped[i * lanes::<S>()..]);
                let has_result = first[i].cast_signed().simd_lt(0);
                let marked = has_result.select(splat(simd, TwoByteMap::DONE), bytes[i]);
                store::<S>(marked, &mut left[i * lanes::<S>()..]);
                earlier_second = second[i];
            }
            len += GROUP;
        }
        Progress { len, carried: earlier_second.as_slice()[lanes::<S>() - 1] }
    }
}

/// An index that gives 0 in every quarter.
const NO_INDEX: u8 = 0x80;

/// Moves the continuation bytes to 0x40..=0x7F. Adding 16 then pushes one quarter after another
/// over 127, where a shuffle gives 0, so a byte collects from the last quarter down to its own.
#[inline(always)]
fn index_of<S: Simd>(simd: S, second_bytes: Vector<S>) -> Vector<S> {
    let is_continuation = second_bytes.cast_signed().simd_lt(0xC0_u8 as i8);
    is_continuation.select(second_bytes - 0x40, splat(simd, NO_INDEX))
}

#[derive(Default)]
struct Progress {
    len: usize,
    /// What to XOR into the byte after `len`, which may be the second of a character.
    carried: u8,
}
