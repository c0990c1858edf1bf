//! The way for a block in which few symbols need a look.

use super::{
    entry::Entry,
    rows::Rows,
    table::{Found, Lookup, Refusal, Table},
};
use crate::{
    engine::leads::Leads,
    kernels::{self, Advance, Backend, ByteMap, Offsets, Replaced, Splicer},
    stream::{Error, Output},
    unicode::{
        symbol::{STRAYS, Unit},
        utf8,
    },
};

const SHORT_GAP: usize = 64;

/// The kernel for two bytes pays if more than one byte in this many is a start.
const BUSY: usize = 24;

#[derive(Clone)]
pub(super) struct Sparse {
    /// For the ASCII that becomes one byte.
    ascii: ByteMap,
    rows: Rows,
    /// Whether the last block had many starts.
    is_busy: bool,
    leads: Leads,
    /// Then every character must be stepped over, to know which bytes are stray.
    touches_strays: bool,
    offsets: Offsets,
    /// The block, with what the kernels have replaced.
    mapped: Vec<u8>,
    /// The last result that was looked up, while nothing has been copied after it.
    last_result: Entry,
}

/// How a block went.
pub(super) struct Done {
    /// The symbols that were looked up one by one, or 0 if the next such block may have fewer.
    pub(super) lookups: usize,
    pub(super) refusal: Option<Refusal>,
}

#[derive(Clone, Copy)]
struct Block<'a> {
    input: &'a [u8],
    /// What is copied between the symbols that are looked up.
    mapped: &'a [u8],
    /// The offsets at which such a symbol may start.
    starts: &'a [u16],
}

impl Sparse {
    pub(super) fn new(lookup: &mut Lookup) -> Sparse {
        let ascii: [Option<[u8; 1]>; 128] =
            std::array::from_fn(|byte| lookup.entry(byte as u32).plain_result());
        let touches_strays = STRAYS.into_iter().any(|stray| !lookup.is_untouched(stray));
        Sparse {
            ascii: ByteMap::new(|byte| match ascii.get(usize::from(byte)) {
                Some(&Some([result])) => result,
                _ => byte,
            }),
            rows: Rows::default(),
            is_busy: false,
            leads: Leads::new(|byte| {
                ascii.get(usize::from(byte)).map_or(touches_strays, Option::is_none)
            }),
            touches_strays,
            offsets: Offsets::default(),
            mapped: Vec::new(),
            last_result: Entry::NOT_SHORT,
        }
    }

    pub(super) fn reset(&mut self) {
        self.last_result = Entry::NOT_SHORT;
    }

    pub(super) fn transform(
        &mut self,
        backend: Backend,
        lookup: &mut Lookup,
        input: &[u8],
        out: &mut Output<'_>,
    ) -> Result<Done, Error> {
        let mut block = Block { input, mapped: input, starts: &[] };
        let mut replaced = 0;
        let rows = self.rows.chosen();
        let skips_rows = rows.is_some() && !self.is_busy;
        if let Some(rows) = rows.filter(|_| self.is_busy) {
            let copy = with_len(&mut self.mapped, input.len());
            let starts = self.leads.starts();
            let Replaced { count, left } =
                kernels::replace_two_bytes(backend, rows, starts, input, copy, &mut self.offsets);
            self.ascii.apply(backend, copy);
            block = Block { input, mapped: copy, starts: left };
            replaced = count;
        } else {
            block.starts = self.offsets.find(backend, self.leads.starts(), input);
            if !self.ascii.is_identity() {
                let copy = with_len(&mut self.mapped, input.len());
                copy.copy_from_slice(input);
                self.ascii.apply(backend, copy);
                block.mapped = copy;
            }
        }
        let refusal = splice(backend, lookup, block, &mut self.last_result, out)?;

        let lookups = block.starts.len();
        self.is_busy = replaced + lookups > input.len() / BUSY;
        let has_learnt =
            Leads::sample(input, block.starts).is_some_and(|byte| self.learn(lookup, byte, input));
        Ok(Done { lookups: if has_learnt || skips_rows { 0 } else { lookups }, refusal })
    }

    /// Leaves the characters that start with `byte` to a kernel, if they suit one, and says whether
    /// anything new is known.
    fn learn(&mut self, lookup: &mut Lookup, byte: u8, block: &[u8]) -> bool {
        if self.touches_strays {
            return false;
        }
        let Some(lead) = self.leads.take_to_survey(byte) else {
            return self.rows.consider(byte, block);
        };
        if lead.characters.clone().all(|character| lookup.is_untouched(character.into())) {
            self.leads.skip(&lead);
        } else {
            self.rows.add(lookup, &lead);
            self.rows.consider(byte, block);
        }
        true
    }
}

/// The first `len` bytes of `buffer`, which grows if it must.
fn with_len(buffer: &mut Vec<u8>, len: usize) -> &mut [u8] {
    if buffer.len() < len {
        buffer.resize(len, 0);
    }
    &mut buffer[..len]
}

/// Writes the block with the symbols at its starts replaced.
fn splice(
    backend: Backend,
    lookup: &mut Lookup,
    mut block: Block<'_>,
    last_result: &mut Entry,
    out: &mut Output<'_>,
) -> Result<Option<Refusal>, Error> {
    let mut at = 0;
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
        match lookup.find(symbol) {
            Ok(Found::Long(result)) => out.put(result)?,
            Ok(Found::Short(_)) => unreachable!("a short result is spliced"),
            Err(problem) => return Ok(Some(Refusal { offset: read, problem })),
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
            last = if gap > 0 { Entry::NOT_SHORT } else { last };
            len = if entry.is_squeezed() & (entry == last) { 0 } else { len };
            last = if entry.len() == 0 { last } else { entry };
        }
        splicer.replace_by_word(symbol_len, entry.padded(), len);
    }
    let gap = splicer.finish(block.input.len());
    *last_result = if gap > 0 { Entry::NOT_SHORT } else { last };
    None
}

/// The short entry of the first symbol of `rest`, and the symbol's length, if they are at hand.
#[inline(always)]
fn peek(table: &Table, rest: &[u8]) -> Option<(Entry, usize)> {
    let (unit, len) = utf8::decode_unit(rest)?;
    let entry = table.peek(unit);
    entry.is_short().then_some((entry, len))
}

/// As [`peek`], for any symbol.
#[inline(never)]
fn find(lookup: &mut Lookup, rest: &[u8]) -> Option<(Entry, usize)> {
    let (symbol, len) = Unit::Char.decode(rest);
    match lookup.find(symbol) {
        Ok(Found::Short(entry)) => Some((entry, len)),
        Ok(Found::Long(_)) | Err(_) => None,
    }
}
