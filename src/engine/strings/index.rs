//! A hash table of pair ids, for tables that are far larger than any cache.
//!
//! A general one rounds its size up to a power of two, and needs two visits to memory for an entry.
//! This one takes under seven bytes a key, and one visit, which can be made ahead of time.

use std::{hash::BuildHasher, hint::black_box, iter};

use foldhash::fast::RandomState;

use super::{
    pairs::PairId,
    prefix::{Prefix, mix},
};

const SLOTS: usize = 12;

/// A new index has this share of its slots in use, in percent, and a full one that.
const USUAL_LOAD: usize = 80;
const MAX_LOAD: usize = 90;

/// Where memory matters little, these spare many look-ups a second bucket.
const MAX_SPARE_SLOTS: usize = 256 * 1024;

/// One cache line. The entries that do not fit are in the buckets after it.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Bucket {
    /// A byte of each entry's hash, which is never 0. The first entry's is the lowest.
    tags: u128,
    ids: [PairId; SLOTS],
}

impl Bucket {
    const EMPTY: Bucket = Bucket { tags: 0, ids: [PairId::FIRST; SLOTS] };

    #[inline(always)]
    fn len(&self) -> usize {
        (u128::BITS - self.tags.leading_zeros()).div_ceil(u8::BITS) as usize
    }

    /// The slots that have `tag`, and now and then one that is in use and has another.
    #[inline(always)]
    fn slots_with(&self, tag: u8) -> impl Iterator<Item = usize> + use<> {
        const ONES: u128 = u128::MAX / 0xFF;
        // A byte that was `tag` becomes 0, and only then does subtracting 1 set its top bit.
        let differences = self.tags ^ (ONES * u128::from(tag));
        let mut top_bits = differences.wrapping_sub(ONES) & !differences & (ONES << 7);
        iter::from_fn(move || {
            let slot = (top_bits != 0).then(|| top_bits.trailing_zeros() as usize / 8);
            top_bits &= top_bits.wrapping_sub(1);
            slot
        })
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct KeyHash(u64);

impl KeyHash {
    /// Its top bit is set, so that it is far from the 0 of an empty slot.
    #[inline(always)]
    fn tag(self) -> u8 {
        self.0 as u8 | 0x80
    }
}

#[derive(Clone)]
pub(super) struct Index {
    buckets: Vec<Bucket>,
    /// Its seed is random, so that no table can be made to crowd one bucket.
    hasher: RandomState,
    /// For short keys.
    seeds: [u64; 2],
}

impl Default for Index {
    fn default() -> Index {
        Index::with_capacity(0)
    }
}

impl Index {
    pub(super) fn with_capacity(len: usize) -> Index {
        let slots = (len / USUAL_LOAD + 1) * 100 + (len / 2).min(MAX_SPARE_SLOTS);
        let hasher = RandomState::default();
        let seeds = [0, 1].map(|number| hasher.hash_one(number));
        Index { buckets: vec![Bucket::EMPTY; slots.div_ceil(SLOTS)], hasher, seeds }
    }

    pub(super) fn capacity(&self) -> usize {
        self.buckets.len() * SLOTS / 100 * MAX_LOAD
    }

    #[inline(always)]
    pub(super) fn hash(&self, key: Prefix<'_>) -> KeyHash {
        if key.is_short() {
            return KeyHash(mix(key.short_hash(self.seeds), self.seeds[0] ^ key.len as u64));
        }
        KeyHash(self.hasher.hash_one(key.bytes()))
    }

    /// Brings the first bucket for `hash` into the cache.
    #[inline(always)]
    pub(super) fn fetch(&self, hash: KeyHash) {
        black_box(self.buckets[self.home(hash)].ids[0]);
    }

    #[inline(always)]
    pub(super) fn find(&self, hash: KeyHash, is_it: impl Fn(PairId) -> bool) -> Option<PairId> {
        let (bucket, slot) = self.position(hash, is_it)?;
        Some(self.buckets[bucket].ids[slot])
    }

    /// The id that [`Index::find`] will most likely ask about.
    #[inline(always)]
    pub(super) fn guess(&self, hash: KeyHash) -> PairId {
        let bucket = &self.buckets[self.home(hash)];
        let slot = bucket.slots_with(hash.tag()).next().unwrap_or(0);
        bucket.ids[slot.min(SLOTS - 1)]
    }

    /// There must be room, and no pair with that key.
    #[inline(always)]
    pub(super) fn insert(&mut self, hash: KeyHash, id: PairId) {
        let mut at = self.home(hash);
        while self.buckets[at].len() == SLOTS {
            at = self.after(at);
        }
        let bucket = &mut self.buckets[at];
        let slot = bucket.len();
        bucket.ids[slot] = id;
        bucket.tags |= u128::from(hash.tag()) << (8 * slot);
    }

    /// Both pairs have the same key.
    pub(super) fn replace(&mut self, hash: KeyHash, old: PairId, new: PairId) {
        let (bucket, slot) = self.position(hash, |id| id == old).expect("the pair is there");
        self.buckets[bucket].ids[slot] = new;
    }

    /// The bucket and the slot.
    #[inline(always)]
    fn position(&self, hash: KeyHash, is_it: impl Fn(PairId) -> bool) -> Option<(usize, usize)> {
        let mut at = self.home(hash);
        loop {
            let bucket = &self.buckets[at];
            for slot in bucket.slots_with(hash.tag()) {
                if is_it(bucket.ids[slot]) {
                    return Some((at, slot));
                }
            }
            if bucket.len() < SLOTS {
                return None;
            }
            at = self.after(at);
        }
    }

    /// The top half of the hash, as a fraction of all buckets.
    #[inline(always)]
    fn home(&self, hash: KeyHash) -> usize {
        (((hash.0 >> 32) * self.buckets.len() as u64) >> 32) as usize
    }

    #[inline(always)]
    fn after(&self, bucket: usize) -> usize {
        if bucket + 1 == self.buckets.len() { 0 } else { bucket + 1 }
    }
}
