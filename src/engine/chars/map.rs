//! Functions from a symbol to a string, and joining them.

use crate::{
    stream::Problem,
    unicode::symbol::{Symbol, Unit},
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
