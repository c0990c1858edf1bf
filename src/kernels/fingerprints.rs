//! Marking where one of some keys may start, by four bytes of each.

use fearless_simd::prelude::*;

use super::{
    backend::{Backend, vectorized},
    marks::{Group, Marks, REACH},
    offsets::MASK_LEN,
    vector::{NibbleTable, Shuffle, lanes, load, splat},
};

/// The keys are dealt into eight buckets, each of which has one bit in every table.
#[derive(Clone, Debug)]
pub struct Fingerprints {
    /// Which bytes of a key are looked at.
    places: [usize; Fingerprints::PLACES],
    /// For each place, the buckets that allow each high nibble there, and each low one.
    tables: [[NibbleTable; 2]; Fingerprints::PLACES],
}

impl Fingerprints {
    /// How many bytes of a key are looked at.
    pub const PLACES: usize = 4;
    /// They are among so many first ones.
    pub const SPAN: usize = REACH + 1;
    /// How many buckets there are.
    pub const BUCKETS: usize = 8;

    /// It has no keys yet.
    pub fn new(places: [usize; Fingerprints::PLACES]) -> Fingerprints {
        debug_assert!(places.iter().all(|&place| place < Fingerprints::SPAN));
        Fingerprints { places, tables: Default::default() }
    }

    /// Keys that share a bucket also let through the mixtures of their nibbles.
    #[inline]
    pub fn add(&mut self, bucket: usize, key: &[u8]) {
        debug_assert!(bucket < Fingerprints::BUCKETS);
        let bit = 1 << bucket;
        for (&place, tables) in self.places.iter().zip(&mut self.tables) {
            match key.get(place) {
                Some(byte) => {
                    tables[0][usize::from(byte >> 4)] |= bit;
                    tables[1][usize::from(byte & 15)] |= bit;
                }
                // After a short key, any byte may come.
                None => tables.as_flattened_mut().iter_mut().for_each(|buckets| *buckets |= bit),
            }
        }
    }

    /// Marks each offset of `block` at which a key starts, and some others.
    pub fn mark(&self, backend: Backend, block: &[u8], marks: &mut Marks) {
        let is_done: bool = vectorized!(backend, |simd| {
            marks.fill(
                block,
                #[inline(always)]
                |group| self.test_group(simd, group),
            );
            true
        });
        if !is_done {
            marks.fill_one_by_one(block, |bytes| self.test(bytes));
        }
    }

    fn test(&self, bytes: &[u8; Fingerprints::SPAN]) -> bool {
        let mut buckets = u8::MAX;
        for (&place, [high, low]) in self.places.iter().zip(&self.tables) {
            buckets &= high[usize::from(bytes[place] >> 4)] & low[usize::from(bytes[place] & 15)];
        }
        buckets != 0
    }

    /// Each nibble looks up the buckets that allow it, and a key may start where one bucket allows
    /// all eight. With the places 0, 1, 3 and 4 and the key `house`, the loads at those distances
    /// bring `h`, `o`, `s` and `e` into one lane. `horse` is marked too.
    #[inline(always)]
    fn test_group<S: Simd>(&self, simd: S, group: &Group) -> u64 {
        let mut misses = 0;
        for at in (0..MASK_LEN).step_by(lanes::<S>()) {
            let mut buckets = splat(simd, u8::MAX);
            for (&place, [high, low]) in self.places.iter().zip(&self.tables) {
                // The remainder changes nothing, but spares a bounds check.
                let bytes = load(simd, &group[at + place % Fingerprints::SPAN..]);
                buckets &= Shuffle::new(simd, high).get(bytes >> 4);
                buckets &= Shuffle::new(simd, low).get(bytes & 15);
            }
            misses |= buckets.simd_eq(0).to_bitmask() << at;
        }
        !misses
    }
}
