//! Pairs whose keys are single characters, as a map for the character engine.

use std::sync::Arc;

use super::pairs::{Pair, PairId, Pairs};
use crate::{
    engine::chars::CharMap,
    stream::Problem,
    unicode::symbol::{self, ASCII, Symbol},
};

pub(crate) struct CharPairs {
    pairs: Arc<Pairs>,
    /// In the order of the keys.
    keys: Vec<(Symbol, PairId)>,
    max_growth: usize,
}

impl CharPairs {
    /// `None` unless each key is one character. A lone byte beyond ASCII is none, since it matches
    /// inside characters too. `None` also if all keys are ASCII, where the byte kernels are faster.
    pub(crate) fn new(pairs: &Arc<Pairs>) -> Option<CharPairs> {
        let with_symbol = |Pair { id, key, .. }| match bstr::decode_utf8(key) {
            (Some(character), len) if len == key.len() => Some((character.into(), id)),
            _ => None,
        };
        let mut keys: Vec<(Symbol, PairId)> =
            pairs.iter().map(with_symbol).collect::<Option<_>>()?;
        if keys.iter().all(|(key, _)| ASCII.contains(key)) {
            return None;
        }
        keys.sort_unstable();
        Some(CharPairs { pairs: Arc::clone(pairs), keys, max_growth: pairs.max_growth() })
    }
}

impl CharMap for CharPairs {
    fn write(&self, symbol: Symbol, out: &mut Vec<u8>) -> Result<(), Problem> {
        match self.keys.binary_search_by_key(&symbol, |&(key, _)| key) {
            Ok(index) => out.extend_from_slice(self.pairs.get(self.keys[index].1).value),
            Err(_) => symbol::push(symbol, out),
        }
        Ok(())
    }

    fn max_growth(&self) -> usize {
        self.max_growth
    }
}
