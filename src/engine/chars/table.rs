//! The results of a character map, as all threads share them. A short result fits its entry of one
//! word, and a long one is stored apart.

use std::{
    num::NonZeroU64,
    sync::{
        Arc,
        atomic::{AtomicU64, AtomicUsize, Ordering},
    },
};

use super::map::CharMap;
use crate::{
    engine::cache::{Memo, SymbolTable},
    stream::{Error, Output, Problem},
    unicode::symbol::{self, Encoded, Symbol, SymbolSet, Unit},
};

/// A map, and the results of the symbols that any thread has met.
pub(super) struct CharTable {
    pub(super) map: Box<dyn CharMap>,
    /// The results that are left out where they repeat. Each is one symbol.
    squeezed: SymbolSet,
    entries: SymbolTable,
    long_results: LongResults,
}

impl CharTable {
    pub(super) fn new(map: Box<dyn CharMap>, squeezed: SymbolSet) -> CharTable {
        CharTable { map, squeezed, entries: SymbolTable::new(), long_results: LongResults::new() }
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

/// One thread's access to a [`CharTable`]. It asks the map about each new symbol, and stores the
/// result.
#[derive(Clone)]
pub(super) struct CharCache {
    pub(super) table: Arc<CharTable>,
    scratch: Vec<u8>,
    /// The results of the symbols that the table has no place for.
    rare_results: Memo,
}

/// A symbol that the map refuses, and its offset in the block.
pub(super) struct Refusal {
    pub(super) offset: usize,
    pub(super) problem: Problem,
}

impl CharCache {
    pub(super) fn new(table: Arc<CharTable>) -> CharCache {
        CharCache {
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

fn rare_result<'a>(
    memo: &'a mut Memo,
    table: &CharTable,
    symbol: Symbol,
) -> Result<&'a [u8], Problem> {
    memo.get(&symbol.to_le_bytes()[..3], |out| table.map.write(symbol, out))
}

/// Up to seven bytes of a result, and above them a byte with their number and the flags. So one
/// store writes the result, and one shift gives its length. For a longer result, it has the place
/// of that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Entry(pub(super) u64);

const IS_SHORT: u64 = 1 << 63;
const IS_SQUEEZED: u64 = 1 << 62;
const IS_LONG: u64 = 1 << 61;
const IS_ONE_BYTE: u64 = 1 << 60;
const LEN_SHIFT: u32 = 56;

/// Where a long result is kept.
struct LongPlace {
    /// The index of its first word.
    start: usize,
    len: usize,
}

impl Entry {
    /// The longest *short* result, which is one that an entry holds.
    const MAX_LEN: usize = 7;

    /// The bytes that a store of an entry overwrites.
    pub(super) const PADDED_LEN: usize = 8;

    /// The entry of a symbol that is a fault, or whose result there is no room for.
    pub(super) const NOT_KEPT: Entry = Entry(1);

    fn short(result: &[u8]) -> Option<Entry> {
        if result.len() > Entry::MAX_LEN {
            return None;
        }
        let mut bytes = [0; Entry::PADDED_LEN];
        bytes[..result.len()].copy_from_slice(result);
        let flags = if result.len() == 1 { IS_SHORT | IS_ONE_BYTE } else { IS_SHORT };
        Some(Entry(u64::from_le_bytes(bytes) | (result.len() as u64) << LEN_SHIFT | flags))
    }

    fn long(place: LongPlace) -> Entry {
        Entry(IS_LONG | (place.start as u64) << 8 | place.len as u64)
    }

    #[inline(always)]
    fn long_place(self) -> Option<LongPlace> {
        let place =
            LongPlace { start: self.0 as u32 as usize >> 8, len: usize::from(self.0 as u8) };
        (self.0 & IS_LONG != 0).then_some(place)
    }

    /// This result, to be left out where it repeats the one before.
    fn squeezed(self) -> Entry {
        Entry(self.0 | IS_SQUEEZED)
    }

    fn to_word(self) -> NonZeroU64 {
        NonZeroU64::new(self.0).expect("an entry has a flag")
    }

    #[inline(always)]
    pub(super) fn is_short(self) -> bool {
        self.0 & IS_SHORT != 0
    }

    #[inline(always)]
    pub(super) fn is_one_byte(self) -> bool {
        self.0 & IS_ONE_BYTE != 0
    }

    #[inline(always)]
    pub(super) fn is_squeezed(self) -> bool {
        self.0 & IS_SQUEEZED != 0
    }

    #[inline(always)]
    pub(super) fn len(self) -> usize {
        (self.0 >> LEN_SHIFT) as usize & Entry::MAX_LEN
    }

    /// The first [`len`](Entry::len) of these are the result.
    #[inline(always)]
    pub(super) fn padded(self) -> [u8; Entry::PADDED_LEN] {
        self.0.to_le_bytes()
    }

    /// The result, if it is no longer than a character can be.
    pub(super) fn tiny_result(self) -> Option<Encoded> {
        let fits = self.is_short() && self.len() <= char::MAX_LEN_UTF8;
        fits.then_some(Encoded { padded: (self.0 as u32).to_le_bytes(), len: self.len() })
    }

    /// The result, if it has just `N` bytes and is not squeezed.
    pub(super) fn plain_result<const N: usize>(self) -> Option<[u8; N]> {
        let is_plain = self.is_short() && !self.is_squeezed() && self.len() == N;
        is_plain.then(|| std::array::from_fn(|index| self.padded()[index]))
    }
}

/// So many words hold a result for every syllable of Hangul and every emoji. Only those in use cost
/// memory.
const WORDS: usize = 64 * 1024;

/// The words that are copied for any result.
const COPIED_WORDS: usize = 4;

pub(super) struct LongResults {
    words: Box<[AtomicU64; WORDS]>,
    used: AtomicUsize,
}

impl LongResults {
    /// The longest result that is kept, and the room that writing one needs.
    pub(super) const MAX_LEN: usize = 8 * COPIED_WORDS;

    fn new() -> LongResults {
        LongResults { words: bytemuck::zeroed_box(), used: AtomicUsize::new(0) }
    }

    /// Keeps `result` if there is room, and gives its entry.
    fn add(&self, result: &[u8]) -> Entry {
        if result.len() > LongResults::MAX_LEN {
            return Entry::NOT_KEPT;
        }
        let start = self.used.fetch_add(result.len().div_ceil(8), Ordering::Relaxed);
        let Some(words) = self.words.get(start..start + COPIED_WORDS) else {
            return Entry::NOT_KEPT;
        };
        for (word, bytes) in words.iter().zip(result.chunks(8)) {
            let mut padded = [0; 8];
            padded[..bytes.len()].copy_from_slice(bytes);
            word.store(u64::from_le_bytes(padded), Ordering::Relaxed);
        }
        Entry::long(LongPlace { start, len: result.len() })
    }

    /// Overwrites `out`, so that it starts with the result at `start`.
    #[inline(always)]
    fn write(&self, start: usize, out: &mut [u8; LongResults::MAX_LEN]) {
        for (bytes, word) in
            out.as_chunks_mut().0.iter_mut().zip(&self.words[start..start + COPIED_WORDS])
        {
            *bytes = word.load(Ordering::Relaxed).to_le_bytes();
        }
    }
}
