//! Finding certain pairs of neighbouring characters beyond ASCII, in UTF-8.

use std::ops::RangeInclusive;

use fearless_simd::prelude::*;

use super::{
    backend::{Backend, vectorized},
    bitmap::{Bitmap, Group},
    vector::{MASK_LEN, NibbleTable, Shuffle, lanes, load},
};

/// The bytes that a pattern allows at one place.
pub type PairBytes = &'static [RangeInclusive<u8>];

/// For a place that does not matter.
pub const ANY_BYTE: PairBytes = &[0x00..=0xFF];

/// A pair is known by four bytes: the last two of its first character, and the first two of its
/// second. This holds up to eight patterns of such bytes, each of which has one bit in every table.
#[derive(Clone, Copy, Debug, Default)]
pub struct CharPairs {
    /// For each place, the patterns that allow each high nibble there.
    high: [NibbleTable; 4],
    /// The same for the low nibbles at the first and the third place. Those of continuation bytes
    /// would tell little.
    low: [NibbleTable; 2],
}

impl CharPairs {
    /// A pattern also lets through the mixtures of the nibbles that it has at one place.
    pub fn new(patterns: &[[PairBytes; 4]]) -> CharPairs {
        debug_assert!(patterns.len() <= 8);
        let mut pairs = CharPairs::default();
        for (bit, pattern) in patterns.iter().enumerate() {
            for (place, ranges) in pattern.iter().enumerate() {
                for byte in ranges.iter().cloned().flatten() {
                    pairs.high[place][usize::from(byte >> 4)] |= 1 << bit;
                    if place % 2 == 0 {
                        pairs.low[place / 2][usize::from(byte & 15)] |= 1 << bit;
                    }
                }
            }
        }
        pairs
    }

    /// Sets the bit of each offset of `block` at which a pattern starts, and of some others.
    pub fn find(&self, backend: Backend, block: &[u8], candidates: &mut Bitmap) {
        let is_done: bool = vectorized!(backend, |simd| {
            let [first, second, third, fourth] = &self.high;
            let [first_low, third_low] = &self.low;
            let tables = [first, second, third, fourth, first_low, third_low].map(
                #[inline(always)]
                |table| Shuffle::new(simd, table),
            );
            candidates.fill(
                block,
                #[inline(always)]
                |group| test_in_vectors(simd, tables, group),
            );
            true
        });
        if !is_done {
            candidates.fill_one_by_one(block, |bytes| self.test(&bytes[..4]));
        }
    }

    fn test(&self, bytes: &[u8]) -> bool {
        let allowing = |place: usize| {
            let by_low = if place.is_multiple_of(2) {
                self.low[place / 2][usize::from(bytes[place] & 15)]
            } else {
                !0
            };
            self.high[place][usize::from(bytes[place] >> 4)] & by_low
        };
        (0..4).fold(!0, |all, place| all & allowing(place)) != 0
    }
}

/// Loads at the distances 0 to 3 bring a pair's bytes into one lane: C3 A3 C2 A9 for `ã©`. Each
/// nibble looks up the patterns that allow it, and a pattern that they all allow is there.
#[inline(always)]
fn test_in_vectors<S: Simd>(simd: S, tables: [Shuffle<S>; 6], group: &Group) -> u64 {
    let mut misses = 0;
    for at in (0..MASK_LEN).step_by(lanes::<S>()) {
        let mut patterns = tables[4].get(load(simd, &group[at..]) & 15)
            & tables[5].get(load(simd, &group[at + 2..]) & 15);
        for (place, high) in tables[..4].iter().enumerate() {
            patterns &= high.get(load(simd, &group[at + place..]) >> 4);
        }
        misses |= patterns.simd_eq(0).to_bitmask() << at;
    }
    !misses
}
