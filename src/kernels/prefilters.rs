//! Finding the offsets at which a key may start: by three bytes of one key, by a few nibbles of
//! some keys, or by a hash for many.

use fearless_simd::prelude::*;

use super::{
    backend::{Backend, vectorized},
    bitmap::{Bitmap, Group, REACH},
    vector::{MASK_LEN, NibbleTable, Shuffle, lanes, load},
};

/// Unlike `memmem`, it has no cost for each match, so it suits a common key too.
#[derive(Clone, Copy, Debug)]
pub struct Needle {
    places: [usize; 3],
    bytes: [u8; 3],
}

impl Needle {
    /// A needle that compares these `places` of `key`, which must be among its first sixteen.
    pub fn new(key: &[u8], places: [usize; 3]) -> Needle {
        debug_assert!(places.iter().all(|&place| place <= REACH));
        Needle { places, bytes: places.map(|place| key[place]) }
    }

    /// Sets the bit of each offset of `block` at which the key starts, and of some others.
    pub fn find(self, backend: Backend, block: &[u8], candidates: &mut Bitmap) {
        let is_done: bool = vectorized!(backend, |simd| {
            candidates.fill(
                block,
                #[inline(always)]
                move |group| self.test_in_vectors(simd, group),
            );
            true
        });
        if !is_done {
            candidates.fill_one_by_one(block, |bytes| {
                self.places.map(|place| bytes[place]) == self.bytes
            });
        }
    }

    /// With the places 0, 2 and 4 of `house`, the loads at those distances bring `h`, `u` and `e`
    /// into one lane. `haute` is a candidate too.
    #[inline(always)]
    fn test_in_vectors<S: Simd>(self, simd: S, group: &Group) -> u64 {
        // The remainder changes nothing, but spares a bounds check.
        let [first, second, third] = self.places.map(|place| &group[place % (REACH + 1)..]);
        let mut bits = 0;
        for at in (0..MASK_LEN).step_by(lanes::<S>()) {
            let all_equal = load(simd, &first[at..]).simd_eq(self.bytes[0])
                & load(simd, &second[at..]).simd_eq(self.bytes[1])
                & load(simd, &third[at..]).simd_eq(self.bytes[2]);
            bits |= all_equal.to_bitmask() << at;
        }
        bits
    }
}

/// The keys are dealt into eight buckets, each of which has one bit in every table.
#[derive(Clone, Copy, Debug)]
pub struct Fingerprints {
    /// Which bytes of a key are looked at.
    places: [usize; Fingerprints::PLACES],
    /// For each place, the buckets that allow each low nibble there.
    low: [NibbleTable; Fingerprints::PLACES],
    /// The buckets that allow each high nibble at the first place. In text, the high nibbles at the
    /// other places would tell little.
    first_high: NibbleTable,
}

impl Fingerprints {
    /// How many bytes of a key are looked at.
    pub const PLACES: usize = 5;
    /// The places are among the first `SPAN` bytes of a key.
    pub const SPAN: usize = REACH + 1;
    /// How many buckets there are.
    pub const BUCKETS: usize = 8;

    /// Fingerprints of these `places`, with no keys yet.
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

    /// Sets the bit of each offset of `block` at which a key starts, and of some others.
    pub fn find(&self, backend: Backend, block: &[u8], candidates: &mut Bitmap) {
        let is_done: bool = vectorized!(backend, |simd| {
            // The tables of a copy stay in registers, since no store can change them.
            let copy = *self;
            candidates.fill(
                block,
                #[inline(always)]
                |group| copy.test_in_vectors(simd, group),
            );
            true
        });
        if !is_done {
            candidates.fill_one_by_one(block, |bytes| self.test(bytes));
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
    /// bring `k`, `i`, `c`, `h` and `n` into one lane. `kIsCHoN` is a candidate too.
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

/// An odd number whose bits are well mixed.
const MULTIPLIER: u64 = 0x9E37_79B9_7F4A_7C15;

/// A table has this many entries for each key, within the limits below.
const ENTRIES_PER_KEY: usize = 16;

const MIN_ENTRIES: usize = 1 << 12;

/// The entries of a table that stays in a second-level cache.
const CACHED_ENTRIES: usize = 1 << 17;

/// A table with fewer entries for each key lets too much through, so one for many keys must outgrow
/// the cache.
const MIN_ENTRIES_PER_KEY: usize = 4;

/// The bit for each low nibble. Letters that are eight apart share one.
const BITS: NibbleTable = [1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128];

/// 15 in the even lanes, and 0 in the odd ones. From its second byte on, it is the reverse.
static EVEN_NIBBLES: [[u8; 2]; MASK_LEN / 2 + 1] = [[15, 0]; _];

/// A *gram* is the first bytes of a key, the same number for each.
///
/// One look-up serves two offsets, since the grams there share all but a byte. In `xhouse`, the
/// grams `xhous` and `house` share `hous`. Its entry has one set of the bytes that stand before it
/// in a gram, and one of those that stand after it. The first lacks `x`, and the second has `e`.
#[derive(Clone, Debug)]
pub struct Grams {
    /// Its length is a power of two.
    table: Vec<[u8; 2]>,
    len: usize,
    multiplier: u64,
    shift: u32,
}

impl Grams {
    /// The most bytes of a gram.
    pub const MAX_LEN: usize = size_of::<u64>() + 1;

    /// An empty table with room for `count` grams of `len` bytes.
    pub fn new(len: usize, count: usize) -> Grams {
        debug_assert!((2..=Grams::MAX_LEN).contains(&len));
        // The bytes after the shared ones are multiplied out of the word, and need no mask.
        let multiplier = MULTIPLIER << (8 * (Grams::MAX_LEN - len));
        let cached = (count * ENTRIES_PER_KEY).clamp(MIN_ENTRIES, CACHED_ENTRIES);
        let bits = cached.max(count * MIN_ENTRIES_PER_KEY).ilog2();
        Grams { table: vec![[0; 2]; 1 << bits], len, multiplier, shift: u64::BITS - bits }
    }

    /// `key` is at least as long as a gram.
    pub fn add(&mut self, key: &[u8]) {
        let last = self.len - 1;
        let after_first = self.index_of(as_word(&key[1..=last]));
        let before_last = self.index_of(as_word(&key[..last]));
        self.table[after_first][0] |= bit_of(key[0]);
        self.table[before_last][1] |= bit_of(key[last]);
    }

    /// Sets the bit of each offset of `block` at which a key starts, and of some others.
    pub fn find(&self, backend: Backend, block: &[u8], candidates: &mut Bitmap) {
        // With AVX-512, the compiler hashes in vectors and takes the lanes apart, at half the
        // speed.
        let is_done: bool = vectorized!(backend.without_avx512(), |simd| {
            candidates.fill(
                block,
                #[inline(always)]
                |group| self.test_in_vectors(simd, group),
            );
            true
        });
        if !is_done {
            candidates.fill(block, |group| self.test(group));
        }
    }

    fn test(&self, group: &Group) -> u64 {
        let mut bits = 0;
        for (at, set) in self.sets_for(group).into_iter().enumerate() {
            let byte = if at % 2 == 0 { group[at] } else { group[at + self.len - 1] };
            bits |= u64::from(set & bit_of(byte) != 0) << at;
        }
        bits
    }

    #[inline(always)]
    fn test_in_vectors<S: Simd>(&self, simd: S, group: &Group) -> u64 {
        let sets = self.sets_for(group);
        let even = load(simd, EVEN_NIBBLES.as_flattened());
        let odd = load(simd, &EVEN_NIBBLES.as_flattened()[1..]);
        let mut misses = 0;
        for at in (0..MASK_LEN).step_by(lanes::<S>()) {
            let first_bytes = load(simd, &group[at..]);
            let last_bytes = load(simd, &group[at + self.len - 1..]);
            let bits = Shuffle::new(simd, &BITS).get(first_bytes & even | last_bytes & odd);
            misses |= (load(simd, &sets[at..]) & bits).simd_eq(0).to_bitmask() << at;
        }
        !misses
    }

    /// For each offset, the set of bytes that may complete its gram: the first byte at an even
    /// offset, and the last at an odd one.
    #[inline(always)]
    fn sets_for(&self, group: &Group) -> [u8; MASK_LEN] {
        // This assertion lets the compiler leave out the bounds checks below.
        assert!(!self.table.is_empty());
        let mut sets = [0; MASK_LEN];
        for (index, entry) in sets.as_chunks_mut().0.iter_mut().enumerate() {
            let bytes = group[2 * index + 1..].first_chunk().expect("it is in reach");
            *entry = self.table[self.index_of(u64::from_le_bytes(*bytes))];
        }
        sets
    }

    /// The index of the entry for the shared bytes at the start of `word`.
    #[inline(always)]
    fn index_of(&self, word: u64) -> usize {
        // The mask changes nothing, but spares a bounds check.
        (word.wrapping_mul(self.multiplier) >> self.shift) as usize & (self.table.len() - 1)
    }
}

/// Up to eight bytes, little-endian.
fn as_word(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte))
}

fn bit_of(byte: u8) -> u8 {
    BITS[usize::from(byte & 15)]
}
