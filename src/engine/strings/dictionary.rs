//! Pairs that can be found by their keys.

use std::{hash::BuildHasher, hint::black_box, iter, ops::Range, sync::Arc};

use foldhash::fast::RandomState;

use super::pairs::{KeyBytes, Pair, PairId, Pairs, mix};

/// How many keys are fetched from memory at once.
pub(super) const BATCH: usize = 32;

/// No two of its pairs have the same key. A copy shares the memory until one of them changes.
#[derive(Clone, Default)]
pub(crate) struct Dictionary {
    pairs: Arc<Pairs>,
    index: Arc<Index>,
}

/// Which of two pairs with the same key stays.
pub(crate) enum Keep {
    Earlier,
    Later,
}

impl Dictionary {
    /// No pairs, and room for the keys of `pairs` with values of `value_len`.
    pub(super) fn with_room_for_keys(pairs: &Pairs, value_len: usize) -> Dictionary {
        Dictionary {
            pairs: Arc::new(Pairs::with_room_for_keys(pairs, value_len)),
            index: Arc::new(Index::with_capacity(pairs.len())),
        }
    }

    pub(crate) fn pairs(&self) -> &Arc<Pairs> {
        &self.pairs
    }

    pub(crate) fn into_pairs(self) -> Arc<Pairs> {
        self.pairs
    }

    pub(crate) fn find(&self, key: &[u8]) -> Option<Pair<'_>> {
        self.find_id(KeyBytes::whole(key)).map(|id| self.pairs.get(id))
    }

    #[inline(always)]
    pub(super) fn find_id(&self, key: KeyBytes<'_>) -> Option<PairId> {
        find(&self.pairs, &self.index, self.index.hash(key), key)
    }

    /// Brings into the cache what is needed to find up to a batch of `keys`. Each step is taken for
    /// all of them before the next, so that their waits for memory overlap.
    #[inline(always)]
    pub(super) fn fetch(&self, keys: &[KeyBytes<'_>]) {
        let mut hashes = [KeyHash::default(); BATCH];
        for (hash, &key) in hashes.iter_mut().zip(keys) {
            *hash = self.index.hash(key);
        }
        let hashes = &hashes[..keys.len()];
        hashes.iter().for_each(|&hash| self.index.fetch(hash));
        let mut guesses = [PairId::FIRST; BATCH];
        for (guess, &hash) in guesses.iter_mut().zip(hashes) {
            *guess = self.index.guess(hash);
        }
        guesses[..keys.len()].iter().for_each(|&guess| self.pairs.fetch(guess));
    }

    /// Adds a pair, in the place of any that has its key.
    pub(crate) fn insert(&mut self, key: &[u8], value: &[u8]) -> PairId {
        let id = Arc::make_mut(&mut self.pairs).push(key, value);
        let (pairs, index) = self.with_room_from(id);
        let key = pairs.key(id);
        let hash = index.hash(key);
        match find(pairs, index, hash, key) {
            Some(earlier) => {
                index.replace(hash, earlier, id);
                pairs.remove(earlier);
            }
            None => index.insert(hash, id),
        }
        id
    }

    /// Adds many pairs. `choose` gets the earlier and the later of any two with the same key. After
    /// its error, the dictionary has the pairs before the later one.
    pub(crate) fn append<E>(
        &mut self,
        added: Pairs,
        choose: impl Fn(&Pairs, Pair<'_>, Pair<'_>) -> Result<Keep, E>,
    ) -> Result<(), E> {
        let first = self.pairs.next_id();
        Arc::make_mut(&mut self.pairs).append(added);
        let (pairs, index) = self.with_room_from(first);
        let mut batch = Batch::new(first..pairs.next_id());
        while batch.advance(pairs, index) {
            for &(id, hash) in &batch.entries {
                let Some(earlier) = find(pairs, index, hash, pairs.key(id)) else {
                    index.insert(hash, id);
                    continue;
                };
                match choose(pairs, pairs.get(earlier), pairs.get(id)) {
                    Ok(Keep::Earlier) => pairs.remove(id),
                    Ok(Keep::Later) => {
                        index.replace(hash, earlier, id);
                        pairs.remove(earlier);
                    }
                    Err(error) => {
                        pairs.truncate(id);
                        return Err(error);
                    }
                }
            }
        }
        Ok(())
    }

    /// The pairs from `first` on have yet to go into the index.
    fn with_room_from(&mut self, first: PairId) -> (&mut Pairs, &mut Index) {
        let capacity = self.index.capacity();
        if self.pairs.len() > capacity {
            // The old index goes before the new one comes.
            self.index = Arc::default();
            let capacity = self.pairs.len().max(capacity + capacity / 4);
            self.index = Arc::new(index_before(&self.pairs, first, capacity));
        }
        (Arc::make_mut(&mut self.pairs), Arc::make_mut(&mut self.index))
    }
}

#[inline(always)]
fn find(pairs: &Pairs, index: &Index, hash: KeyHash, key: KeyBytes<'_>) -> Option<PairId> {
    index.find(
        hash,
        #[inline(always)]
        |id| key == pairs.key(id),
    )
}

/// No two of the pairs before `end` have the same key.
fn index_before(pairs: &Pairs, end: PairId, capacity: usize) -> Index {
    let mut index = Index::with_capacity(capacity);
    let mut batch = Batch::new(PairId::FIRST..end);
    while batch.advance(pairs, &index) {
        batch.entries.iter().for_each(|&(id, hash)| index.insert(hash, id));
    }
    index
}

/// The next few pairs to go into an index, whose buckets have been brought into the cache.
struct Batch {
    entries: Vec<(PairId, KeyHash)>,
    rest: Range<PairId>,
}

impl Batch {
    fn new(ids: Range<PairId>) -> Batch {
        Batch { entries: Vec::with_capacity(BATCH), rest: ids }
    }

    /// Takes the next pairs, and says whether there were any.
    fn advance(&mut self, pairs: &Pairs, index: &Index) -> bool {
        let rest = pairs.iter_from(self.rest.start).take_while(|pair| pair.id < self.rest.end);
        self.entries.clear();
        self.entries.extend(rest.take(BATCH).map(|pair| (pair.id, index.hash(pairs.key(pair.id)))));
        let Some(&(last, _)) = self.entries.last() else { return false };
        self.rest.start = pairs.after(last);
        self.entries.iter().for_each(|&(_, hash)| index.fetch(hash));
        true
    }
}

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

/// A hash table of pair ids, for tables that are far larger than any cache.
///
/// A general hash table rounds its size up to a power of two, and needs two visits to memory for an
/// entry. This one takes under seven bytes a key, and one visit, which can be made ahead of time.
#[derive(Clone)]
pub(super) struct Index {
    buckets: Vec<Bucket>,
    /// Its seed is random, so that no table can be made to crowd one bucket.
    hasher: RandomState,
    /// The seeds of the faster hash for short keys.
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

    fn capacity(&self) -> usize {
        self.buckets.len() * SLOTS / 100 * MAX_LOAD
    }

    #[inline(always)]
    pub(super) fn hash(&self, key: KeyBytes<'_>) -> KeyHash {
        if key.is_short() {
            return KeyHash(mix(key.short_hash(self.seeds), self.seeds[0] ^ key.len as u64));
        }
        KeyHash(self.hasher.hash_one(key.bytes()))
    }

    /// Brings the first bucket for `hash` into the cache.
    #[inline(always)]
    fn fetch(&self, hash: KeyHash) {
        black_box(self.buckets[self.home(hash)].ids[0]);
    }

    #[inline(always)]
    pub(super) fn find(&self, hash: KeyHash, is_it: impl Fn(PairId) -> bool) -> Option<PairId> {
        let (bucket, slot) = self.position(hash, is_it)?;
        Some(self.buckets[bucket].ids[slot])
    }

    /// The id that [`Index::find`] will most likely ask about.
    #[inline(always)]
    fn guess(&self, hash: KeyHash) -> PairId {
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
    fn replace(&mut self, hash: KeyHash, old: PairId, new: PairId) {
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
