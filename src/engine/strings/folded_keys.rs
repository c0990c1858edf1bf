//! Folding the case of a table's keys, and finding the way back to its pairs.

use std::sync::Arc;

use super::{
    dictionary::Dictionary,
    pairs::{Pair, PairId, Pairs},
};
use crate::unicode::fold::fold_into;

pub(super) struct FoldedKeys {
    /// The value of each is the id of the first pair that folds to it.
    pub(super) folded: Dictionary,
    /// The table, if several of its keys fold alike.
    spellings: Option<Dictionary>,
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
        pairs: &Arc<Pairs>,
        check: impl Fn(&Pairs, Pair<'_>, Pair<'_>) -> Result<(), E>,
    ) -> Result<FoldedKeys, E> {
        let mut folded = Dictionary::with_capacity(pairs.len());
        let mut key = Vec::new();
        for pair in pairs.iter() {
            fold_into(pair.key, &mut key);
            match folded.find(&key) {
                Some(first) => check(pairs, pairs.get(id_in(first)), pair)?,
                None => drop(folded.insert(&key, &pair.id.to_bytes())),
            }
        }
        let has_spellings = folded.pairs().len() < pairs.len();
        let spellings = has_spellings.then(|| Dictionary::of_distinct(Arc::clone(pairs)));
        Ok(FoldedKeys { folded, spellings })
    }

    /// The pair that serves `text`, which has matched the folded key with this id.
    #[inline]
    pub(super) fn pair_for(&self, text: &[u8], folded_id: PairId) -> PairId {
        let as_spelled = self.spellings.as_ref().and_then(|spellings| spellings.find(text));
        as_spelled.map_or_else(|| id_in(self.folded.pairs().get(folded_id)), |pair| pair.id)
    }
}

#[inline]
fn id_in(folded: Pair<'_>) -> PairId {
    PairId::from_bytes(folded.value.try_into().expect("it is an id"))
}
