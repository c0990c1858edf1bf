//! Replacing single symbols of a block, and copying what lies between them.

use super::{
    entry::Entry,
    table::{Lookup, Refusal, Table},
};
use crate::{
    kernels::{Advance, Backend, Splicer},
    stream::{Error, Output},
    unicode::{symbol::Unit, utf8},
};

const SHORT_GAP: usize = 64;

#[derive(Clone, Copy)]
pub(super) struct Block<'a> {
    pub(super) input: &'a [u8],
    /// As `input`, with what the kernels have replaced.
    pub(super) mapped: &'a [u8],
    /// The offsets at which a symbol that needs a look may start.
    pub(super) starts: &'a [u16],
}

impl Block<'_> {
    /// A block, its copies and its output fit the first-level cache together. The kernels read a
    /// few bytes past their last vector, so this is a little more than a whole number of those.
    pub(super) const MAX_LEN: usize = 4 * 1024 + 8;
}

/// Replaces characters of `input` in `out`, which is a copy of it, for as long as that keeps their
/// length, as a change of case mostly does. Returns how many of `starts` that were.
#[inline(always)]
pub(super) fn overwrite(table: &Table, input: &[u8], starts: &[u16], out: &mut [u8]) -> usize {
    let mut replaced = 0;
    for start in starts.iter().copied().map(usize::from) {
        let Some((entry, len)) = peek(table, &input[start..]) else { break };
        if entry.len() != len || len < 2 || entry.is_squeezed() {
            break;
        }
        // The first two bytes and the last one are all of them.
        let result = entry.padded();
        out[start..start + 2].copy_from_slice(&result[..2]);
        out[start + len - 1] = (entry.0 >> (8 * (len - 1))) as u8;
        replaced += 1;
    }
    replaced
}

/// Writes the block from the offset `at`, with the symbols at its starts replaced.
///
/// `last_result` is that of the last symbol, while nothing has been copied after it.
pub(super) fn splice(
    backend: Backend,
    lookup: &mut Lookup,
    mut block: Block<'_>,
    mut at: usize,
    last_result: &mut Entry,
    out: &mut Output<'_>,
) -> Result<Option<Refusal>, Error> {
    loop {
        let room_len = block.input.len() - at + (block.starts.len() + 1) * Entry::PADDED_LEN;
        let room = out.room(room_len)?;
        let (Advance { read, written }, stop) = backend.enable(
            #[inline(always)]
            || {
                let mut splicer =
                    Splicer::new(block.mapped, room, Advance { read: at, written: 0 });
                let stop = if lookup.table.squeezes() {
                    splice_short::<true>(lookup, block, last_result, &mut splicer)
                } else {
                    splice_short::<false>(lookup, block, last_result, &mut splicer)
                };
                (splicer.done(), stop)
            },
        );
        out.commit(written);
        let Some(index) = stop else { return Ok(None) };
        let (symbol, len) = Unit::Char.decode(&block.input[read..]);
        if let Some(problem) = lookup.write(symbol, out)? {
            return Ok(Some(Refusal { offset: read, problem }));
        }
        at = read + len;
        block.starts = &block.starts[index + 1..];
    }
}

/// Goes to the end of the block, or to a symbol with no short result, and gives that one's index in
/// the starts. If `SQUEEZES`, a squeezed result is left out where it repeats `last_result`.
#[inline(always)]
fn splice_short<const SQUEEZES: bool>(
    lookup: &mut Lookup,
    block: Block<'_>,
    last_result: &mut Entry,
    splicer: &mut Splicer<'_, SHORT_GAP>,
) -> Option<usize> {
    let mut last = *last_result;
    for (index, &start) in block.starts.iter().enumerate() {
        let start = usize::from(start);
        if splicer.is_past(start) {
            continue;
        }
        let gap = splicer.copy_gap(start);
        let rest = &block.input[start..];
        let Some((entry, symbol_len)) = peek(&lookup.table, rest).or_else(|| find(lookup, rest))
        else {
            return Some(index);
        };
        let mut len = entry.len();
        if SQUEEZES {
            last = if gap > 0 { Entry::NOT_KEPT } else { last };
            len = if entry.is_squeezed() & (entry == last) { 0 } else { len };
            last = if entry.len() == 0 { last } else { entry };
        }
        splicer.replace_by_word(symbol_len, entry.padded(), len);
    }
    let gap = splicer.finish(block.input.len());
    *last_result = if gap > 0 { Entry::NOT_KEPT } else { last };
    None
}

/// The short entry of the first symbol of `rest`, and the symbol's length, if they are at hand.
#[inline(always)]
fn peek(table: &Table, rest: &[u8]) -> Option<(Entry, usize)> {
    let (unit, len) = utf8::decode_unit(rest)?;
    let entry = table.peek(unit.into());
    entry.is_short().then_some((entry, len))
}

/// As [`peek`], for any symbol.
#[inline(never)]
fn find(lookup: &mut Lookup, rest: &[u8]) -> Option<(Entry, usize)> {
    let (symbol, len) = Unit::Char.decode(rest);
    let entry = lookup.entry(symbol);
    entry.is_short().then_some((entry, len))
}
