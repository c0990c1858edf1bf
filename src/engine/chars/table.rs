//! Looking up the result of a symbol.

use std::sync::Arc;

use super::{entry::Entry, long::LongResults, map::CharMap};
use crate::{
    engine::{memo::Memo, symbol_table::SymbolTable},
    stream::{Error, Output, Problem},
    unicode::symbol::{self, Symbol, SymbolSet, Unit},
};

/// A map, and the results of the symbols that any thread has met.
pub(super) struct Table {
    pub(super) map: Box<dyn CharMap>,
    /// The results that are left out where they repeat. Each is one symbol.
    squeezed: SymbolSet,
    entries: SymbolTable,
    long_results: LongResults,
}

impl Table {
    pub(super) fn new(map: Box<dyn CharMap>, squeezed: SymbolSet) -> Table {
        Table { map, squeezed, entries: SymbolTable::new(), long_results: LongResults::new() }
    }

    pub(super) fn squeezes(&self) -> bool {
        !self.squeezed.is_empty()
    }

    /// The entry of a symbol or of a code unit. It holds nothing until the symbol has been met.
    #[inline(always)]
    pub(super) fn peek(&self, symbol: Symbol) -> Entry {
        Entry(self.entries.peek(symbol))
    }

    /// If the table has the result of `symbol`, starts `out` with it, and returns its length.
    #[inline(always)]
    pub(super) fn write_known(
        &self,
        symbol: Symbol,
        out: &mut [u8; LongResults::MAX_LEN],
    ) -> Option<usize> {
        let entry = self.peek(symbol);
        if entry.is_short() {
            out[..Entry::PADDED_LEN].copy_from_slice(&entry.padded());
            return Some(entry.len());
        }
        let place = entry.long_place()?;
        self.long_results.write(place.start, out);
        Some(place.len)
    }

    /// The entry for `result`, if that is short.
    pub(super) fn short_entry(&self, result: &[u8]) -> Option<Entry> {
        let entry = Entry::short(result)?;
        let may_be_squeezed = self.squeezes() && !result.is_empty();
        let is_squeezed = may_be_squeezed && self.squeezed.contains(&Unit::Char.decode(result).0);
        Some(if is_squeezed { entry.squeezed() } else { entry })
    }
}

/// One thread's way to a [`Table`], which fills it.
#[derive(Clone)]
pub(super) struct Lookup {
    pub(super) table: Arc<Table>,
    scratch: Vec<u8>,
    /// For the symbols that the table has no place for.
    rare_results: Memo,
}

/// A symbol that the map refuses, and its offset in the block.
pub(super) struct Refusal {
    pub(super) offset: usize,
    pub(super) problem: Problem,
}

impl Lookup {
    pub(super) fn new(table: Arc<Table>) -> Lookup {
        Lookup {
            table,
            scratch: Vec::with_capacity(LongResults::MAX_LEN),
            rare_results: Memo::default(),
        }
    }

    pub(super) fn entry(&mut self, symbol: Symbol) -> Entry {
        let table = &*self.table;
        if !table.entries.has_place_for(symbol) {
            let result = rare_result(&mut self.rare_results, table, symbol).ok();
            return result.and_then(|result| table.short_entry(result)).unwrap_or(Entry::NOT_KEPT);
        }
        Entry(table.entries.get(symbol, || {
            self.scratch.clear();
            if table.map.write(symbol, &mut self.scratch).is_err() {
                return Entry::NOT_KEPT.to_word();
            }
            let short = table.short_entry(&self.scratch);
            short.unwrap_or_else(|| table.long_results.add(&self.scratch)).to_word()
        }))
    }

    /// Whether `symbol` is its own result, and is not squeezed.
    pub(super) fn is_untouched(&mut self, symbol: Symbol) -> bool {
        Some(self.entry(symbol)) == Entry::short(symbol::encode(symbol).as_bytes())
    }

    /// Writes the result of any symbol, unless the map has a problem with it.
    pub(super) fn write(
        &mut self,
        symbol: Symbol,
        out: &mut Output<'_>,
    ) -> Result<Option<Problem>, Error> {
        if self.table.entries.has_place_for(symbol) {
            self.entry(symbol);
            let room = out.room(LongResults::MAX_LEN)?.first_chunk_mut().expect("it was asked for");
            if let Some(len) = self.table.write_known(symbol, room) {
                out.commit(len);
                return Ok(None);
            }
        }
        match rare_result(&mut self.rare_results, &self.table, symbol) {
            Ok(result) => out.put(result).map(|()| None),
            Err(problem) => Ok(Some(problem)),
        }
    }
}

fn rare_result<'a>(memo: &'a mut Memo, table: &Table, symbol: Symbol) -> Result<&'a [u8], Problem> {
    memo.get(&symbol.to_le_bytes()[..3], |out| table.map.write(symbol, out))
}
