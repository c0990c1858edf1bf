//! What happens to each symbol, as ranges.

use rangemap::RangeInclusiveMap;

use super::map::CharMap;
use crate::{
    stream::Problem,
    unicode::{
        case::Case,
        symbol::{self, BEYOND_ASCII, Symbol, SymbolRange, SymbolSet},
    },
};

#[derive(Debug, Default)]
pub(crate) struct Rules {
    pub(crate) delete: SymbolSet,
    pub(crate) mapping: Mapping,
    /// This applies to the results of the other two.
    pub(crate) squeeze: SymbolSet,
}

/// A later entry replaces an earlier one, so the last mapping of a symbol wins.
pub(crate) type Mapping = RangeInclusiveMap<Symbol, Target>;

/// What a range of symbols becomes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Target {
    /// Each has this added to it, wrapping.
    Shift(u32),
    Constant(Symbol),
    Case(Case),
}

impl Rules {
    /// What `symbol` becomes, unless it is deleted.
    pub(super) fn apply(&self, symbol: Symbol) -> Option<Symbol> {
        if self.delete.contains(&symbol) {
            return None;
        }
        Some(match self.mapping.get(&symbol) {
            None => symbol,
            Some(Target::Shift(shift)) => symbol.wrapping_add(*shift),
            Some(Target::Constant(constant)) => *constant,
            Some(Target::Case(case)) => case.convert(symbol),
        })
    }

    /// The symbols beyond ASCII that a rule names.
    pub(super) fn named_beyond_ascii(&self) -> impl Iterator<Item = SymbolRange> {
        let mapped = self.mapping.iter().map(|(range, _)| range);
        let named = self.delete.iter().chain(mapped).chain(self.squeeze.iter());
        named.flat_map(|range| {
            BEYOND_ASCII.iter().filter_map(|part| symbol::intersection(range, part))
        })
    }
}

impl CharMap for Rules {
    fn write(&self, symbol: Symbol, out: &mut Vec<u8>) -> Result<(), Problem> {
        if let Some(result) = self.apply(symbol) {
            symbol::push(result, out);
        }
        Ok(())
    }

    /// One byte becomes at most a character of four.
    fn max_growth(&self) -> usize {
        4
    }
}
