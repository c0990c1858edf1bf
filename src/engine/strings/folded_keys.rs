//! Folding the case of a table's keys, and finding the way back to its pairs.

use super::{
    aliases::Aliases,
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

    /// `check` gets the first and each later pair whose keys fold alike, but for aliases.
    /// An alias that folds as a key does is left out, since that key serves its spelling.
    pub(super) fn new<E>(
        pairs: &Pairs,
        aliases: &Aliases,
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
                let first = folded.find(key).map(Pair::value_as_id);
                let is_left_out = |first| aliases.contains(pair.id) && !aliases.contains(first);
                is_later.push(first.is_some_and(|first| !is_left_out(first)));
                match first {
                    Some(_) if aliases.contains(pair.id) => {}
                    Some(first) => check(pairs, pairs.get(first), pair)?,
                    None => _ = folded.insert(key, &pair.id.to_bytes()),
                }
            }
        }
        let later_count = is_later.iter().filter(|&&is_later| is_later).count();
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
        as_spelled.unwrap_or_else(|| self.folded.pairs().get(folded_id).value_as_id())
    }
}
