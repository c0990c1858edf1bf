//! Pairs that can be found by their keys.

use std::{ops::Range, sync::Arc};

use super::{
    index::{Index, KeyHash},
    pairs::{Pair, PairId, Pairs},
    prefix::Prefix,
};

/// So many keys are fetched from memory at once.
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
        self.find_prefix(Prefix::whole(key)).map(|id| self.pairs.get(id))
    }

    #[inline(always)]
    pub(super) fn find_prefix(&self, key: Prefix<'_>) -> Option<PairId> {
        find(&self.pairs, &self.index, self.index.hash(key), key)
    }

    /// Brings into the cache what is needed to find up to a batch of `keys`. Each step is taken for
    /// all of them before the next, so that their waits for memory overlap.
    #[inline(always)]
    pub(super) fn fetch(&self, keys: &[Prefix<'_>]) {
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
fn find(pairs: &Pairs, index: &Index, hash: KeyHash, key: Prefix<'_>) -> Option<PairId> {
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
