//! Folding the case of a table's keys, and finding the way back to its pairs.

use super::{
    dictionary::{BATCH, Dictionary},
    index::Index,
    pairs::{Pair, PairId, Pairs},
    prefix::Prefix,
};
use crate::unicode::fold::fold_into;

pub(super) struct FoldedKeys {
    /// The value of each is the id of the first pair that folds to it.
    pub(super) folded: Dictionary,
    /// The other pairs by their own keys, if there are any.
    later_spellings: Option<Index>,
}

impl FoldedKeys {
    pub(super) fn are_needed_for(pairs: &Pairs) -> bool {
        let mut folded = Vec::new();
        pairs.keys().any(|key| {
            fold_into(key, &mut folded);
            folded != key
        })
    }

    /// `check` gets the first and each later pair whose keys fold alike.
    pub(super) fn new<E>(
        pairs: &Pairs,
        check: impl Fn(&Pairs, Pair<'_>, Pair<'_>) -> Result<(), E>,
    ) -> Result<FoldedKeys, E> {
        // If it grew step by step, the allocator could keep each smaller copy in memory.
        let mut folded = Dictionary::with_room_for_keys(pairs, PairId::LEN);
        let mut is_later = Vec::new();
        let mut keys: [Vec<u8>; BATCH] = Default::default();
        let mut rest = pairs.iter();
        while is_later.len() < pairs.len() {
            // The keys are folded a batch ahead, so that the waits for memory overlap.
            keys.iter_mut().zip(rest.clone()).for_each(|(key, pair)| fold_into(pair.key, key));
            folded.fetch(&keys.each_ref().map(|key| Prefix::whole(key)));
            for (key, pair) in keys.iter().zip(&mut rest) {
                let first = folded.find(key).map(first_id);
                is_later.push(first.is_some());
                match first {
                    Some(first) => check(pairs, pairs.get(first), pair)?,
                    None => _ = folded.insert(key, &pair.id.to_bytes()),
                }
            }
        }
        let later_count = pairs.len() - folded.pairs().len();
        let later_spellings = (later_count > 0).then(|| {
            let mut index = Index::with_capacity(later_count);
            for (pair, _) in pairs.iter().zip(is_later).filter(|&(_, is_later)| is_later) {
                index.insert(index.hash(pairs.key(pair.id)), pair.id);
            }
            index
        });
        Ok(FoldedKeys { folded, later_spellings })
    }

    /// The one of `pairs` that serves `text`, which has matched the folded key with this id.
    #[inline]
    pub(super) fn pair_for(&self, pairs: &Pairs, text: Prefix<'_>, folded_id: PairId) -> PairId {
        let find = |index: &Index| index.find(index.hash(text), |id| text == pairs.key(id));
        let as_spelled = self.later_spellings.as_ref().and_then(find);
        as_spelled.unwrap_or_else(|| first_id(self.folded.pairs().get(folded_id)))
    }
}

#[inline]
fn first_id(folded: Pair<'_>) -> PairId {
    PairId::from_bytes(folded.value.try_into().expect("it is an id"))
}
