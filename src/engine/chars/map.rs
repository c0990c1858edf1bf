//! Functions from a symbol to a string: the trait, several of them in a row, and the rules of `tr`
//! as one.

use rangemap::RangeInclusiveMap;

use crate::{
    stream::Problem,
    unicode::{
        case::Case,
        symbol::{self, BEYOND_ASCII, Symbol, SymbolRange, SymbolSet, Unit},
    },
};

/// What each symbol becomes, whatever stands around it. It may be slow.
pub(crate) trait CharMap: Send + Sync {
    /// Appends the result of `symbol`.
    fn write(&self, symbol: Symbol, out: &mut Vec<u8>) -> Result<(), Problem>;

    /// The most bytes of a result for each byte of its symbol.
    fn max_growth(&self) -> usize;

    /// Whether some symbol is a fault.
    fn can_fail(&self) -> bool {
        false
    }
}

/// Maps of which each works on the results of the one before. None of them can fail.
#[derive(Default)]
pub(crate) struct Composed(Vec<Box<dyn CharMap>>);

impl Composed {
    /// A result is built whole in memory, and the growths of the maps multiply.
    const MAX_GROWTH: usize = 8 * 1024;

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn has_room_for(&self, map: &dyn CharMap) -> bool {
        self.max_growth() * map.max_growth() <= Composed::MAX_GROWTH
    }

    pub(crate) fn push(&mut self, map: Box<dyn CharMap>) {
        debug_assert!(self.has_room_for(&*map) && !map.can_fail());
        self.0.push(map);
    }
}

impl CharMap for Composed {
    /// Each map reads the text so far from `out`, and appends its own, which then takes its place.
    fn write(&self, symbol: Symbol, out: &mut Vec<u8>) -> Result<(), Problem> {
        let (first, later) = self.0.split_first().expect("there is a map");
        let start = out.len();
        first.write(symbol, out)?;
        for map in later {
            let end = out.len();
            let mut at = start;
            while at < end {
                let (symbol, len) = Unit::Char.decode(&out[at..end]);
                map.write(symbol, out)?;
                at += len;
            }
            out.drain(start..end);
        }
        Ok(())
    }

    fn max_growth(&self) -> usize {
        self.0.iter().map(|map| map.max_growth()).product()
    }
}

#[derive(Debug, Default)]
pub(crate) struct Rules {
    pub(crate) delete: SymbolSet,
    pub(crate) mapping: Mapping,
    /// This applies to the results of the other two.
    pub(crate) squeeze: SymbolSet,
}

/// A later entry replaces an earlier one, so the last mapping of a symbol wins.
pub(crate) type Mapping = RangeInclusiveMap<Symbol, Translation>;

/// What a range of symbols becomes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Translation {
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
            Some(Translation::Shift(shift)) => symbol.wrapping_add(*shift),
            Some(Translation::Constant(constant)) => *constant,
            Some(Translation::Case(case)) => case.convert(symbol),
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
