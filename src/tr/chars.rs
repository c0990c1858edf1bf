//! Applying rules to UTF-8.
//!
//! A vector scan finds the bytes that start a symbol which needs a look. What lies between them
//! is copied, and its ASCII is mapped, deleted and squeezed by the byte kernels. A symbol's fate
//! is worked out from the rules when it is first met, and cached under its raw bytes, so no class
//! is ever expanded, and common characters are never decoded.

use std::sync::Arc;

use super::rules::Rules;
use crate::{
    Backend, Error, Filter,
    bytewise::Bytewise,
    kernels::{ByteMap, ByteSet, Positions, copy_span},
    stream::{Chunk, Output, Reading, Transform},
    symbol::{self, ASCII, STRAYS, Symbol, Unit},
    text::cut_char_len,
};

/// The cache has 2 to the power of this entries: enough for the common Chinese characters.
const CACHE_BITS: u32 = 14;

pub(super) struct Chars {
    rules: Rules,
    /// The first bytes of the symbols that are handled one by one.
    starts: ByteSet,
    /// For the other ASCII, before those symbols are replaced: their results are not mapped again.
    map_ascii: ByteMap,
    /// Deletes and squeezes ASCII afterwards: sooner, it could join stray bytes into a character.
    compact_ascii: Bytewise,
    squeezes_beyond_ascii: bool,
    /// The fate of each byte, as a symbol by itself.
    singles: [Fate; 256],
}

/// What becomes of one symbol.
#[derive(Clone, Copy)]
struct Fate {
    /// The symbol's bytes, and those of its result, as little-endian words.
    key: u32,
    result: u32,
    key_len: u8,
    result_len: u8,
    squeezes: bool,
}

/// No symbol has these bytes, and no look-up in the cache asks for them.
const NO_SYMBOL: u32 = 0xFFFF_FF00;

impl Fate {
    fn of(symbol: Symbol, rules: &Rules) -> Fate {
        let result = rules.apply(symbol);
        let (key, key_len) = symbol::encode(symbol);
        let (bytes, result_len) = result.map_or(([0; 4], 0), symbol::encode);
        Fate {
            key: u32::from_le_bytes(key),
            result: u32::from_le_bytes(bytes),
            key_len: key_len as u8,
            result_len: result_len as u8,
            squeezes: result.is_some_and(|result| rules.squeeze.contains(&result)),
        }
    }
}

impl Chars {
    pub(super) fn new(rules: Rules) -> Chars {
        let singles = std::array::from_fn(|byte| Fate::of(symbol::from_byte(byte as u8), &rules));
        let squeezes_beyond_ascii = rules.squeeze.iter().any(|range| !ASCII.contains(range.end()));
        let mut starts = [false; 256];
        for symbol in ASCII {
            // A deleted symbol does not part the repeats around it, so the scan must see it.
            let result = rules.apply(symbol);
            starts[symbol as usize] = result.map_or(squeezes_beyond_ascii, |r| !ASCII.contains(&r));
        }
        for symbols in rules.named_beyond_ascii() {
            let [first, last] = [symbols.start(), symbols.end()].map(|&s| symbol::first_byte(s));
            // To know that a continuation byte is stray, every character must be stepped over.
            let is_continuation = STRAYS.contains(symbols.start()) && first < 0xC0;
            starts[if is_continuation { 0x80..=0xFF } else { first.into()..=last.into() }]
                .fill(true);
        }
        let plain = |byte: u8| {
            let fate: Fate = singles[usize::from(byte)];
            (byte.is_ascii() && !starts[usize::from(byte)]).then_some(fate)
        };
        Chars {
            starts: ByteSet::new(|byte| starts[usize::from(byte)]),
            map_ascii: ByteMap::new(|byte| {
                plain(byte)
                    .filter(|fate| fate.result_len > 0)
                    .map_or(byte, |fate| fate.result as u8)
            }),
            compact_ascii: Bytewise::new(
                |byte| plain(byte).is_none_or(|fate| fate.result_len > 0).then_some(byte),
                |byte| byte.is_ascii() && rules.squeeze.contains(&byte.into()),
            ),
            squeezes_beyond_ascii,
            singles,
            rules,
        }
    }

    pub(super) fn into_filter(self) -> Filter {
        let plan = Arc::new(self);
        Filter::new(Reading::Binary, move || Pass {
            cache: Cache::new(Arc::clone(&plan)),
            plan: Arc::clone(&plan),
            positions: Positions::new(),
            last_symbol: NO_SYMBOL,
            last_byte: None,
        })
    }
}

struct Cache {
    plan: Arc<Chars>,
    fates: Box<[Fate; 1 << CACHE_BITS]>,
}

impl Cache {
    fn new(plan: Arc<Chars>) -> Cache {
        let empty = Fate { key: NO_SYMBOL, result: 0, key_len: 0, result_len: 0, squeezes: false };
        let fates = vec![empty; 1 << CACHE_BITS].try_into().ok().expect("the length is the same");
        Cache { plan, fates }
    }

    /// The fate of the symbol that starts `rest`. A key holds all the bytes that its first one
    /// calls for, so a hit also proves that a character is valid.
    #[inline(always)]
    fn get(&mut self, rest: &[u8]) -> &Fate {
        /// For each first byte, the bytes of the character that it would start.
        static MASKS: [u32; 256] = {
            let mut masks = [0xFF; 256];
            let mut first = 0xC0;
            while first < 256 {
                masks[first] = [0xFFFF, 0xFFFF, 0xFF_FFFF, u32::MAX][first >> 4 & 3];
                first += 1;
            }
            masks
        };
        let word = rest.first_chunk().map(|&word| u32::from_le_bytes(word));
        match word.map(|word| word & MASKS[usize::from(word as u8)]) {
            Some(key) if self.fates[Cache::slot(key)].key == key => &self.fates[Cache::slot(key)],
            _ => self.learn(rest),
        }
    }

    fn slot(key: u32) -> usize {
        (key.wrapping_mul(0x9E37_79B1) >> (32 - CACHE_BITS)) as usize
    }

    #[cold]
    fn learn(&mut self, rest: &[u8]) -> &Fate {
        let fate = match Unit::Char.decode(rest) {
            (_, 1) => self.plan.singles[usize::from(rest[0])],
            (symbol, _) => Fate::of(symbol, &self.plan.rules),
        };
        let slot = &mut self.fates[Cache::slot(fate.key)];
        *slot = fate;
        slot
    }

    /// Copies `text` to `out`, and replaces the symbols at `starts` where they stand, for as
    /// long as that keeps their length, as a change of case mostly does. Returns how many it took.
    #[inline(never)]
    fn patch(&mut self, text: &[u8], starts: &[u16], out: &mut [u8]) -> usize {
        let out = &mut out[..text.len()];
        out.copy_from_slice(text);
        let mut patched = 0;
        for at in starts.iter().map(|&at| usize::from(at)) {
            let Some(word) = text.get(at..at + 4) else { break };
            let fate = self.get(word);
            if fate.key_len != fate.result_len {
                break;
            }
            let word = u32::from_le_bytes([word[0], word[1], word[2], word[3]]);
            out[at..at + 4].copy_from_slice(&(word ^ fate.key ^ fate.result).to_le_bytes());
            patched += 1;
        }
        patched
    }
}

struct Pass {
    plan: Arc<Chars>,
    positions: Positions,
    cache: Cache,
    /// The result of the last symbol looked at, while nothing has been copied after it.
    last_symbol: u32,
    last_byte: Option<u8>,
}

impl Pass {
    /// Transforms the symbols that start in `rest[..len]`. Returns the bytes read and written.
    #[inline(never)]
    fn block<const SQUEEZES: bool>(
        &mut self,
        backend: Backend,
        rest: &mut [u8],
        len: usize,
        out: &mut [u8],
    ) -> (usize, usize) {
        let starts = self.positions.find(backend, &self.plan.starts, &rest[..len]);
        self.plan.map_ascii.apply(backend, &mut rest[..len]);
        let (mut patched, mut read) = (0, 0);
        if !SQUEEZES && !self.plan.starts.contains(0x80) {
            patched = self.cache.patch(&rest[..len], starts, out);
            read = starts.get(patched).map_or(len, |&at| at.into());
        }
        let (mut written, mut last) = (read, self.last_symbol);
        for at in starts[patched..].iter().map(|&at| usize::from(at)) {
            let Some(gap) = at.checked_sub(read) else { continue };
            copy_span::<32>(&rest[read..], gap, &mut out[written..]);
            written += gap;
            let fate = self.cache.get(&rest[at..]);
            out[written..written + 4].copy_from_slice(&fate.result.to_le_bytes());
            let mut is_repeat = false;
            if SQUEEZES {
                last = if gap > 0 { NO_SYMBOL } else { last };
                is_repeat = fate.squeezes & (fate.result == last);
                last = if fate.result_len > 0 { fate.result } else { last };
            }
            written += if is_repeat { 0 } else { fate.result_len.into() };
            read = at + usize::from(fate.key_len);
        }
        let gap = len.saturating_sub(read);
        copy_span::<32>(&rest[read..], gap, &mut out[written..]);
        self.last_symbol = if gap > 0 { NO_SYMBOL } else { last };
        let out = &mut out[..written + gap];
        (read + gap, self.plan.compact_ascii.apply(backend, &mut self.last_byte, out))
    }
}

impl Transform for Pass {
    fn step(&mut self, chunk: Chunk<'_>, out: &mut Output<'_>) -> Result<usize, Error> {
        let end = chunk.bytes.len() - if chunk.last { 0 } else { cut_char_len(chunk.bytes) };
        let mut at = 0;
        while at < end {
            let rest = &mut chunk.bytes[at..end];
            let len = rest.len().min(Positions::BLOCK);
            // A byte becomes at most four.
            let room = out.room(4 * len)?;
            let (read, written) = match self.plan.squeezes_beyond_ascii {
                true => self.block::<true>(chunk.backend, rest, len, room),
                false => self.block::<false>(chunk.backend, rest, len, room),
            };
            out.commit(written);
            at += read;
        }
        Ok(end)
    }

    /// ASCII cuts no character. If it stays, and is not squeezed, it ends any run too.
    fn is_fence(&self, byte: u8) -> bool {
        let fate = &self.plan.singles[usize::from(byte)];
        let ends_run = fate.result_len > 0 && !fate.squeezes;
        byte.is_ascii() && (ends_run || self.plan.rules.squeeze.is_empty())
    }
}
