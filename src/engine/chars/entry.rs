//! What becomes of one symbol.

use super::rules::Rules;
use crate::unicode::symbol::{self, Symbol};

/// The bytes of a symbol as a little-endian word, padded with zeros.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Word(pub(super) u32);

impl Word {
    /// No symbol has these bytes, and no look-up asks for them.
    pub(super) const NONE: Word = Word(0xFFFF_FF00);
}

#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub(super) symbol: Word,
    pub(super) result: Word,
    pub(super) symbol_len: u8,
    /// 0 if the symbol is deleted.
    pub(super) result_len: u8,
    pub(super) is_squeezed: bool,
}

impl Entry {
    pub(super) const VACANT: Entry = Entry {
        symbol: Word::NONE,
        result: Word(0),
        symbol_len: 0,
        result_len: 0,
        is_squeezed: false,
    };

    pub(super) fn of(symbol: Symbol, rules: &Rules) -> Entry {
        let result = rules.apply(symbol);
        let symbol_bytes = symbol::encode(symbol);
        let result_bytes = result.map(symbol::encode).unwrap_or_default();
        Entry {
            symbol: Word(u32::from_le_bytes(symbol_bytes.padded)),
            result: Word(u32::from_le_bytes(result_bytes.padded)),
            symbol_len: symbol_bytes.len as u8,
            result_len: result_bytes.len as u8,
            is_squeezed: result.is_some_and(|result| rules.squeeze.contains(&result)),
        }
    }

    #[inline(always)]
    pub(super) fn is_deleted(&self) -> bool {
        self.result_len == 0
    }

    /// The first `result_len` of these are the result.
    #[inline(always)]
    pub(super) fn padded_result(&self) -> [u8; 4] {
        self.result.0.to_le_bytes()
    }
}
