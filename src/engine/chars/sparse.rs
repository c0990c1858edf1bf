//! The way for a block in which few symbols need a look.

use super::{
    entry::Entry,
    table::{Found, Lookup, Refusal, Table},
};
use crate::{
    engine::leads::{Lead, Leads},
    kernels::{Advance, Backend, ByteMap, Offsets, Splicer, TwoByteMap},
    stream::{Error, Output},
    unicode::{
        symbol::{STRAYS, Unit},
        utf8,
    },
};

const SHORT_GAP: usize = 64;

#[derive(Clone)]
pub(super) struct Sparse {
    /// For the ASCII that becomes one byte.
    ascii: ByteMap,
    two_bytes: TwoByteMap,
    leads: Leads,
    /// Then every character must be stepped over, to know which bytes are stray.
    touches_strays: bool,
    offsets: Offsets,
    /// The block, with what the kernels have replaced.
    mapped: Vec<u8>,
    /// The block, without the first bytes of the characters that they have replaced.
    left: Vec<u8>,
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
            two_bytes: TwoByteMap::default(),
            leads: Leads::new(|byte| {
                ascii.get(usize::from(byte)).map_or(touches_strays, Option::is_none)
            }),
            touches_strays,
            offsets: Offsets::default(),
            mapped: Vec::new(),
            left: Vec::new(),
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
        let mut mapped = input;
        let mut left = input;
        if !self.two_bytes.is_empty() || !self.ascii.is_identity() {
            let copy = with_len(&mut self.mapped, input.len());
            if self.two_bytes.is_empty() {
                copy.copy_from_slice(input);
            } else {
                let marked = with_len(&mut self.left, input.len());
                self.two_bytes.apply(backend, input, copy, marked);
                left = marked;
            }
            self.ascii.apply(backend, copy);
            mapped = copy;
        }
        let starts = self.offsets.find(backend, self.leads.starts(), left);
        let refusal = splice(lookup, Block { input, mapped, starts }, &mut self.last_result, out)?;
        let mut lookups = starts.len();
        if !self.touches_strays
            && let Some(lead) = self.leads.next_to_survey(input, starts)
        {
            self.survey(lookup, &lead);
            lookups = 0;
        }
        Ok(Done { lookups, refusal })
    }

    /// Leaves the characters of `lead` to the kernels, if most of them suit one.
    fn survey(&mut self, lookup: &mut Lookup, lead: &Lead) {
        if lead.characters.clone().all(|character| lookup.is_untouched(character.into())) {
            self.leads.skip(lead);
        } else if lead.characters.start().len_utf8() == 2 {
            let first = u32::from(*lead.characters.start());
            let results: [Option<[u8; 2]>; 64] = std::array::from_fn(|index| {
                let result = lookup.entry(first + index as u32).plain_result::<2>();
                result.filter(|result| !result.is_ascii() && str::from_utf8(result).is_ok())
            });
            if results.iter().flatten().count() > results.len() / 2 {
                self.two_bytes.insert_row(lead.byte, results);
            }
        }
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
    lookup: &mut Lookup,
    mut block: Block<'_>,
    last_result: &mut Entry,
    out: &mut Output<'_>,
) -> Result<Option<Refusal>, Error> {
    let mut at = 0;
    loop {
        let room_len = block.input.len() - at + (block.starts.len() + 1) * Entry::PADDED_LEN;
        let mut splicer =
            Splicer::new(block.mapped, out.room(room_len)?, Advance { read: at, written: 0 });
        let stop = if lookup.table.squeezes() {
            splice_short::<true>(lookup, block, last_result, &mut splicer)
        } else {
            splice_short::<false>(lookup, block, last_result, &mut splicer)
        };
        let Advance { read, written } = splicer.done();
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
#[inline(never)]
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
