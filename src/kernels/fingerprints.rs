//! Marking where one of some keys may start, by a few bytes of each.

use fearless_simd::prelude::*;

use super::{
    backend::{Backend, vectorized},
    marks::{Group, Marks, REACH},
    offsets::MASK_LEN,
    vector::{NibbleTable, Shuffle, lanes, load},
};

/// The keys are dealt into eight buckets, each of which has one bit in every table.
#[derive(Clone, Copy, Debug)]
pub struct Fingerprints {
    /// Which bytes of a key are looked at.
    places: [usize; Fingerprints::PLACES],
    /// For each place, the buckets that allow each low nibble there.
    low: [NibbleTable; Fingerprints::PLACES],
    /// The same for the high nibble at the first place. In text, the others would tell little.
    first_high: NibbleTable,
}

impl Fingerprints {
    /// How many bytes of a key are looked at.
    pub const PLACES: usize = 5;
    /// They are among so many first ones.
    pub const SPAN: usize = REACH + 1;
    /// How many buckets there are.
    pub const BUCKETS: usize = 8;

    /// It has no keys yet.
    pub fn new(places: [usize; Fingerprints::PLACES]) -> Fingerprints {
        debug_assert!(places.iter().all(|&place| place < Fingerprints::SPAN));
        Fingerprints { places, low: Default::default(), first_high: Default::default() }
    }

    /// Keys that share a bucket also let through the mixtures of their nibbles.
    #[inline]
    pub fn add(&mut self, bucket: usize, key: &[u8]) {
        debug_assert!(bucket < Fingerprints::BUCKETS);
        let allow = |table: &mut NibbleTable, nibble: Option<u8>| match nibble {
            Some(nibble) => table[usize::from(nibble)] |= 1 << bucket,
            // After a short key, any byte may come.
            None => *table = table.map(|buckets| buckets | 1 << bucket),
        };
        allow(&mut self.first_high, key.get(self.places[0]).map(|byte| byte >> 4));
        for (&place, table) in self.places.iter().zip(&mut self.low) {
            allow(table, key.get(place).map(|byte| byte & 15));
        }
    }

    /// Marks each offset of `block` at which a key starts, and some others.
    pub fn mark(&self, backend: Backend, block: &[u8], marks: &mut Marks) {
        let is_done: bool = vectorized!(backend, |simd| {
            // The tables of a copy stay in registers, since no store can change them.
            let copy = *self;
            marks.fill(
                block,
                #[inline(always)]
                |group| copy.test_in_vectors(simd, group),
            );
            true
        });
        if !is_done {
            marks.fill_one_by_one(block, |bytes| self.test(bytes));
        }
    }

    fn test(&self, bytes: &[u8; Fingerprints::SPAN]) -> bool {
        let mut buckets = self.first_high[usize::from(bytes[self.places[0]] >> 4)];
        for (&place, table) in self.places.iter().zip(&self.low) {
            buckets &= table[usize::from(bytes[place] & 15)];
        }
        buckets != 0
    }

    /// Each nibble looks up the buckets that allow it, and a key may start where one bucket allows
    /// all. With the places 0, 1, 3, 4 and 6 and the key `kitchen`, the loads at those distances
    /// bring `k`, `i`, `c`, `h` and `n` into one lane. `kIsCHoN` is marked too.
    #[inline(always)]
    fn test_in_vectors<S: Simd>(&self, simd: S, group: &Group) -> u64 {
        // The remainder changes nothing, but spares a bounds check.
        let places = self.places.map(|place| place % Fingerprints::SPAN);
        let mut misses = 0;
        for at in (0..MASK_LEN).step_by(lanes::<S>()) {
            let first_bytes = load(simd, &group[at + places[0]..]);
            let mut buckets = Shuffle::new(simd, &self.first_high).get(first_bytes >> 4);
            for (place, table) in places.into_iter().zip(&self.low) {
                buckets &= Shuffle::new(simd, table).get(load(simd, &group[at + place..]) & 15);
            }
            misses |= buckets.simd_eq(0).to_bitmask() << at;
        }
        !misses
    }
}
