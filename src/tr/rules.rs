//! What happens to each symbol, and the cheapest filter that does it.

use super::{
    chars::Chars,
    pairing::{Mapping, Target},
    sequence::SymbolSet,
};
use crate::{
    Filter,
    bytewise::Bytewise,
    stream::Reading,
    symbol::{self, ASCII, STRAYS, Symbol, Symbols, Unit},
};

#[derive(Debug, Default)]
pub(super) struct Rules {
    pub(super) delete: SymbolSet,
    pub(super) mapping: Mapping,
    /// This applies to the results of the other two.
    pub(super) squeeze: SymbolSet,
}

/// All symbols but ASCII.
const BEYOND_ASCII: [Symbols; 3] = [0x80..=0xD7FF, 0xE000..=0x10_FFFF, STRAYS];

impl Rules {
    /// What `symbol` becomes, unless it is deleted.
    pub(super) fn apply(&self, symbol: Symbol) -> Option<Symbol> {
        let mapped = || self.mapping.get(&symbol).map_or(symbol, |target| target.of(symbol));
        (!self.delete.contains(&symbol)).then(mapped)
    }

    /// The symbols beyond ASCII that a rule names.
    pub(super) fn named_beyond_ascii(&self) -> impl Iterator<Item = Symbols> {
        let mapped = self.mapping.iter().map(|(symbols, _)| symbols);
        let named = self.delete.iter().chain(mapped).chain(self.squeeze.iter());
        named.flat_map(|symbols| BEYOND_ASCII.iter().filter_map(|part| symbol::clip(symbols, part)))
    }

    pub(super) fn into_filter(self, unit: Unit) -> Filter {
        if unit == Unit::Char && !self.needs_only_bytes() {
            return Chars::new(self).into_filter();
        }
        let results: [Option<u8>; 256] = std::array::from_fn(|byte| {
            self.apply(symbol::from_byte(byte as u8)).map(symbol::first_byte)
        });
        let squeezes = |byte| self.squeeze.contains(&symbol::from_byte(byte));
        Bytewise::new(|byte| results[usize::from(byte)], squeezes).into_filter(Reading::Binary)
    }

    /// Whether taking every byte beyond ASCII as stray gives the same result: when all such
    /// symbols are left alone, or deleted, or become one ASCII character that is squeezed.
    fn needs_only_bytes(&self) -> bool {
        let is_ascii = |symbol: Symbol| ASCII.contains(&symbol);
        let all_deleted =
            || BEYOND_ASCII.iter().all(|part| self.delete.gaps(part).next().is_none());
        let all_become = |result: Symbol| {
            BEYOND_ASCII.iter().all(|part| {
                self.mapping.get_key_value(part.start()).is_some_and(|(symbols, target)| {
                    symbols.contains(part.end()) && *target == Target::Constant(result)
                })
            })
        };
        let all_merge = || {
            self.apply(0x80)
                .is_some_and(|to| is_ascii(to) && self.squeeze.contains(&to) && all_become(to))
        };
        ASCII.into_iter().all(|symbol| self.apply(symbol).is_none_or(is_ascii))
            && (self.named_beyond_ascii().next().is_none() || all_deleted() || all_merge())
    }
}
