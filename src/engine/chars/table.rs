//! Looking up the result of a symbol.

use std::sync::Arc;

use super::{entry::Entry, map::CharMap};
use crate::{
    engine::{memo::Memo, symbol_table::SymbolTable},
    stream::Problem,
    unicode::symbol::{self, Symbol, SymbolSet, Unit},
};

/// A map, and the entries of the symbols that any thread has met.
pub(super) struct Table {
    pub(super) map: Box<dyn CharMap>,
    /// The results that are left out where they repeat. Each is one symbol.
    squeezed: SymbolSet,
    entries: SymbolTable,
}

impl Table {
    pub(super) fn new(map: Box<dyn CharMap>, squeezed: SymbolSet) -> Table {
        Table { map, squeezed, entries: SymbolTable::new() }
    }

    pub(super) fn squeezes(&self) -> bool {
        !self.squeezed.is_empty()
    }

    /// The entry of the symbol that is this code unit. It is not short until the symbol is met.
    #[inline(always)]
    pub(super) fn peek(&self, unit: u16) -> Entry {
        Entry(self.entries.peek(unit))
    }

    pub(super) fn entry_of(&self, result: &[u8]) -> Entry {
        let entry = Entry::of(result);
        let may_be_squeezed = self.squeezes() && !result.is_empty();
        if may_be_squeezed && self.squeezed.contains(&Unit::Char.decode(result).0) {
            return entry.squeezed();
        }
        entry
    }
}

/// One thread's way to a [`Table`], with the results that no entry holds.
#[derive(Clone)]
pub(super) struct Lookup {
    pub(super) table: Arc<Table>,
    scratch: Vec<u8>,
    other_results: Memo,
}

/// The result of a symbol.
pub(super) enum Found<'a> {
    Short(Entry),
    Long(&'a [u8]),
}

/// A symbol that the map refuses, and its offset in the block.
pub(super) struct Refusal {
    pub(super) offset: usize,
    pub(super) problem: Problem,
}

impl Lookup {
    pub(super) fn new(table: Arc<Table>) -> Lookup {
        Lookup { table, scratch: Vec::new(), other_results: Memo::default() }
    }

    #[inline]
    pub(super) fn entry(&mut self, symbol: Symbol) -> Entry {
        let table = &*self.table;
        Entry(table.entries.get(symbol, || {
            self.scratch.clear();
            match table.map.write(symbol, &mut self.scratch) {
                Ok(()) => table.entry_of(&self.scratch).to_word(),
                Err(_) => Entry::NOT_SHORT.to_word(),
            }
        }))
    }

    /// Whether `symbol` is its own result, and is not squeezed.
    pub(super) fn is_untouched(&mut self, symbol: Symbol) -> bool {
        self.entry(symbol) == Entry::of(symbol::encode(symbol).as_bytes())
    }

    #[inline]
    pub(super) fn find(&mut self, symbol: Symbol) -> Result<Found<'_>, Problem> {
        if SymbolTable::has_place_for(symbol) {
            let entry = self.entry(symbol);
            if entry.is_short() {
                return Ok(Found::Short(entry));
            }
        }
        let table = &*self.table;
        let key = &symbol.to_le_bytes()[..3];
        let result = self.other_results.get(key, |out| table.map.write(symbol, out))?;
        if result.len() > Entry::MAX_LEN {
            return Ok(Found::Long(result));
        }
        Ok(Found::Short(table.entry_of(result)))
    }
}
