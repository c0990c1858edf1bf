//! Remembering results that are slow to work out: for each symbol in a [`SymbolTable`], and for
//! short strings in a [`Memo`].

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

/// A word for each common symbol, which is worked out when the symbol is first met. All threads
/// share the table. If two race for a symbol, their words mean the same, and a thread that sees a
/// word also sees what was written before it.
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

    /// Whether the word of `symbol` is kept. Leaving out what is unassigned or for private use
    /// saves memory on a text that has every code point.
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

const SLOT_BITS: u32 = 11;
const MAX_KEY_LEN: usize = 15;
const MAX_RESULT_LEN: usize = 31;

/// A key has one slot, and takes it from any other. The slots are allocated on first use.
#[derive(Clone, Default)]
pub(super) struct Memo {
    slots: Vec<Slot>,
    /// The latest result that was worked out.
    latest: Vec<u8>,
}

#[derive(Clone, Copy, Default)]
struct Slot {
    /// A 1, and then the key's bytes. So it is 0 for no key.
    key: u128,
    result: [u8; MAX_RESULT_LEN],
    result_len: u8,
}

impl Memo {
    /// What `work_out` appends for `key`. An error is not remembered, nor is a long key or result.
    #[inline(always)]
    pub(super) fn get<E>(
        &mut self,
        key: &[u8],
        work_out: impl FnOnce(&mut Vec<u8>) -> Result<(), E>,
    ) -> Result<&[u8], E> {
        let key = (key.len() <= MAX_KEY_LEN).then(|| as_number(key));
        if let Some(key) = key
            && self.slots.get(slot_of(key)).is_some_and(|slot| slot.key == key)
        {
            let slot = &self.slots[slot_of(key)];
            return Ok(&slot.result[..slot.result_len.into()]);
        }
        self.latest.clear();
        work_out(&mut self.latest)?;
        if let Some(key) = key {
            self.remember_latest(key);
        }
        Ok(&self.latest)
    }

    fn remember_latest(&mut self, key: u128) {
        let len = self.latest.len();
        if len > MAX_RESULT_LEN {
            return;
        }
        self.slots.resize(1 << SLOT_BITS, Slot::default());
        let slot = &mut self.slots[slot_of(key)];
        slot.key = key;
        slot.result[..len].copy_from_slice(&self.latest);
        slot.result_len = len as u8;
    }
}

#[inline(always)]
fn as_number(key: &[u8]) -> u128 {
    key.iter().fold(1, |number, &byte| number << 8 | u128::from(byte))
}

/// Fibonacci hashing: the top bits of the product depend on all the bytes.
#[inline(always)]
fn slot_of(key: u128) -> usize {
    let folded = key as u64 ^ ((key >> 64) as u64).rotate_left(4);
    (folded.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - SLOT_BITS)) as usize
}
