//! The loops over the symbols that need a look.

use std::sync::Arc;

use super::{cache::Cache, entry::Word, tables::Tables};
use crate::{
    kernels::{Advance, Backend, Offsets, Splicer},
    stream::{Chunk, Error, Output, Stage},
};

/// One byte becomes at most a character of four.
pub(super) const MAX_GROWTH: usize = 4;

const SHORT_GAP: usize = 32;

#[derive(Clone)]
pub(super) struct CharStage {
    tables: Arc<Tables>,
    offsets: Offsets,
    cache: Cache,
    /// The result of the last symbol that was looked up, while nothing has been copied after it.
    last_result: Word,
    last_output: Option<u8>,
}

/// The symbols that start in `text[..len]`. The last of them may reach past that.
#[derive(Clone, Copy)]
struct Block<'a> {
    text: &'a [u8],
    len: usize,
    /// The offsets at which a symbol that needs a look may start.
    starts: &'a [u16],
}

impl CharStage {
    pub(super) fn new(tables: &Arc<Tables>) -> CharStage {
        CharStage {
            tables: Arc::clone(tables),
            offsets: Offsets::default(),
            cache: Cache::new(Arc::clone(tables)),
            last_result: Word::NONE,
            last_output: None,
        }
    }

    /// Transforms the symbols that start in `text[..len]`.
    fn transform_block(
        &mut self,
        backend: Backend,
        text: &mut [u8],
        len: usize,
        out: &mut [u8],
    ) -> Advance {
        let tables = &*self.tables;
        let starts = self.offsets.find(backend, &tables.starts, &text[..len]);
        tables.map_ascii.apply(backend, &mut text[..len]);
        let block = Block { text, len, starts };
        let Advance { read, written } = if tables.squeezes_beyond_ascii {
            splice_and_squeeze(&mut self.cache, block, &mut self.last_result, out)
        } else if tables.has_continuation_starts() {
            splice(&mut self.cache, block, 0, out)
        } else {
            let overwritten = overwrite(&mut self.cache, block, out);
            let done = starts.get(overwritten).map_or(len, |&start| start.into());
            splice(&mut self.cache, Block { starts: &starts[overwritten..], ..block }, done, out)
        };
        let written =
            tables.compact_ascii.apply(backend, &mut self.last_output, &mut out[..written]);
        Advance { read, written }
    }
}

impl Stage for CharStage {
    fn transform(&mut self, chunk: Chunk<'_>, out: &mut Output<'_>) -> Result<usize, Error> {
        let mut at = 0;
        while at < chunk.bytes.len() {
            let rest = &mut chunk.bytes[at..];
            let len = rest.len().min(Offsets::BLOCK);
            let room = out.room(MAX_GROWTH * len)?;
            let Advance { read, written } = self.transform_block(chunk.backend, rest, len, room);
            out.commit(written);
            at += read;
        }
        Ok(at)
    }

    fn reset(&mut self) {
        self.last_result = Word::NONE;
        self.last_output = None;
    }

    fn fork(&self) -> Option<Box<dyn Stage>> {
        Some(Box::new(self.clone()))
    }
}

/// Copies the block to `out`, and replaces its symbols where they stand, for as long as that keeps
/// their length, as a change of case mostly does. Returns how many it has replaced.
///
/// Four bytes are written each time, and XOR leaves those after the symbol as they were: for `é` to
/// `É`, `C3 A9 74 65` is XORed with `C3 A9 00 00` and `C3 89 00 00`, which gives `C3 89 74 65`.
#[inline(never)]
fn overwrite(cache: &mut Cache, block: Block<'_>, out: &mut [u8]) -> usize {
    let text = &block.text[..block.len];
    let out = &mut out[..text.len()];
    out.copy_from_slice(text);
    let mut replaced = 0;
    for &start in block.starts {
        let start = usize::from(start);
        let Some(bytes) = text.get(start..start + 4) else { break };
        let entry = cache.get(bytes);
        if entry.symbol_len != entry.result_len {
            break;
        }
        let word = u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]);
        let word = word ^ entry.symbol.0 ^ entry.result.0;
        out[start..start + 4].copy_from_slice(&word.to_le_bytes());
        replaced += 1;
    }
    replaced
}

/// Replaces symbols by results of any length. The first `done` bytes are already in `out`.
#[inline(never)]
fn splice(cache: &mut Cache, block: Block<'_>, done: usize, out: &mut [u8]) -> Advance {
    let done = Advance { read: done, written: done };
    let mut splicer = Splicer::<SHORT_GAP>::new(block.text, out, done);
    for &start in block.starts {
        let start = usize::from(start);
        if splicer.is_past(start) {
            continue;
        }
        splicer.copy_gap(start);
        let entry = cache.get(&block.text[start..]);
        let len = entry.result_len.into();
        splicer.replace_by_word(entry.symbol_len.into(), entry.padded_result(), len);
    }
    splicer.finish(block.len);
    splicer.done()
}

/// As [`splice`], but a squeezed result is left out where it repeats `last_result`.
#[inline(never)]
fn splice_and_squeeze(
    cache: &mut Cache,
    block: Block<'_>,
    last_result: &mut Word,
    out: &mut [u8],
) -> Advance {
    let mut splicer = Splicer::<SHORT_GAP>::new(block.text, out, Advance::default());
    let mut last = *last_result;
    for &start in block.starts {
        let start = usize::from(start);
        if splicer.is_past(start) {
            continue;
        }
        let gap = splicer.copy_gap(start);
        let entry = cache.get(&block.text[start..]);
        last = if gap > 0 { Word::NONE } else { last };
        let is_repeat = entry.is_squeezed & (entry.result == last);
        let len = if is_repeat { 0 } else { entry.result_len.into() };
        splicer.replace_by_word(entry.symbol_len.into(), entry.padded_result(), len);
        last = if entry.is_deleted() { last } else { entry.result };
    }
    let gap = splicer.finish(block.len);
    *last_result = if gap > 0 { Word::NONE } else { last };
    splicer.done()
}
