//! One word for each common symbol, worked out when the symbol is first met.

use std::{
    num::NonZeroU64,
    sync::atomic::{AtomicU64, Ordering},
};

use icu_properties::{CodePointMapData, props::GeneralCategory};

use crate::{
    kernels::STRAY_UNIT_HIGH,
    unicode::symbol::{STRAYS, Symbol},
};

/// Unicode's first two planes, which hold every living script and the emoji.
const LEN: usize = 0x2_0000;

/// It is indexed directly, and all threads share it. Two that race work out words that mean the
/// same, and a thread that sees a word sees what was written before it.
///
/// The memory comes zeroed from the system, so only the pages that a text touches cost anything.
pub(super) struct SymbolTable(Box<[AtomicU64; LEN]>);

impl SymbolTable {
    pub(super) fn new() -> SymbolTable {
        SymbolTable(bytemuck::zeroed_box())
    }

    /// The word of a symbol or of a code unit from the kernels, or 0 if there is none yet.
    #[inline(always)]
    pub(super) fn peek(&self, symbol: Symbol) -> u64 {
        self.0.get(index_of(symbol)).map_or(0, |place| place.load(Ordering::Acquire))
    }

    /// Whether the word of `symbol` is kept. Leaving out what is unassigned or for private use saves
    /// memory on a text that has every code point.
    pub(super) fn has_place_for(&self, symbol: Symbol) -> bool {
        if self.peek(symbol) != 0 {
            return true;
        }
        let category = CodePointMapData::<GeneralCategory>::new().get32(symbol);
        let is_rare = matches!(category, GeneralCategory::Unassigned | GeneralCategory::PrivateUse);
        STRAYS.contains(&symbol) || index_of(symbol) < LEN && !is_rare
    }

    #[inline(always)]
    pub(super) fn get(&self, symbol: Symbol, work_out: impl FnOnce() -> NonZeroU64) -> u64 {
        let mut word = self.peek(symbol);
        if word == 0 {
            word = work_out().get();
            if self.has_place_for(symbol) {
                self.0[index_of(symbol)].store(word, Ordering::Release);
            }
        }
        word
    }
}

/// A stray byte has the place of the code unit that the kernels give it.
#[inline(always)]
fn index_of(symbol: Symbol) -> usize {
    if STRAYS.contains(&symbol) {
        return u16::from_le_bytes([symbol as u8, STRAY_UNIT_HIGH]).into();
    }
    symbol as usize
}
