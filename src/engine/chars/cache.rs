//! The entries of the symbols that have been met.

use std::sync::Arc;

use super::{
    entry::{Entry, Word},
    tables::Tables,
};
use crate::unicode::symbol::Unit;

const SLOT_BITS: u32 = 14;

/// Enough for the common Chinese characters.
const SLOTS: usize = 1 << SLOT_BITS;

/// For each first byte, a mask of the bytes of the character that it would start.
static SYMBOL_MASKS: [u32; 256] = {
    let mut masks = [0; 256];
    let mut first = 0;
    while first < 256 {
        masks[first] = match first {
            0x00..=0xBF => 0xFF,
            0xC0..=0xDF => 0xFFFF,
            0xE0..=0xEF => 0xFF_FFFF,
            _ => 0xFFFF_FFFF,
        };
        first += 1;
    }
    masks
};

/// A symbol has one slot, and takes it from any other.
#[derive(Clone)]
pub(super) struct Cache {
    tables: Arc<Tables>,
    slots: Box<[Entry; SLOTS]>,
}

impl Cache {
    pub(super) fn new(tables: Arc<Tables>) -> Cache {
        let Ok(slots) = vec![Entry::VACANT; SLOTS].try_into() else {
            unreachable!("the length is the same")
        };
        Cache { tables, slots }
    }

    /// The entry of the symbol that starts `rest`. The look-up takes all the bytes that the first
    /// one calls for, so a hit also proves that a character is valid.
    #[inline(always)]
    pub(super) fn get(&mut self, rest: &[u8]) -> &Entry {
        if let Some(&bytes) = rest.first_chunk::<4>() {
            let word = u32::from_le_bytes(bytes);
            let symbol = Word(word & SYMBOL_MASKS[usize::from(word as u8)]);
            if self.slots[slot_of(symbol)].symbol == symbol {
                return &self.slots[slot_of(symbol)];
            }
        }
        self.insert(rest)
    }

    #[cold]
    fn insert(&mut self, rest: &[u8]) -> &Entry {
        let entry = match Unit::Char.decode(rest) {
            (_, 1) => self.tables.single_bytes[usize::from(rest[0])],
            (symbol, _) => Entry::of(symbol, &self.tables.rules),
        };
        let slot = &mut self.slots[slot_of(entry.symbol)];
        *slot = entry;
        slot
    }
}

/// Fibonacci hashing: the top bits of the product depend on all the bytes.
#[inline(always)]
fn slot_of(symbol: Word) -> usize {
    (symbol.0.wrapping_mul(0x9E37_79B1) >> (32 - SLOT_BITS)) as usize
}
