//! The strategy for a block in which few symbols must be looked up.
//!
//! The block is copied, and kernels replace what they can in the copy. The *candidates* that are
//! left are looked up one by one, and what lies between them is copied.

use super::table::{CharCache, CharTable, Entry, Refusal};
use crate::{
    engine::{prefilter::CharPrefilter, strategy::Strategy},
    kernels::{self, Advance, Backend, ByteMap, ByteSet, Offsets, Splicer, TwoByteRow},
    stream::{Error, Output},
    unicode::{
        symbol::{STRAYS, Unit},
        utf8,
    },
};

#[derive(Clone)]
pub(super) struct Sparse {
    /// The map for the ASCII characters that become one byte.
    ascii: ByteMap,
    finder: CandidateFinder,
    offsets: Offsets,
    /// The block, with what the kernels have replaced.
    mapped: Vec<u8>,
    /// The result of the last symbol, as long as nothing has been copied after it. A squeeze
    /// compares with this.
    last_result: Entry,
}

/// How a block went.
pub(super) struct BlockResult {
    /// The symbols that were looked up one by one, or 0 if the next such block may have fewer.
    pub(super) lookups: usize,
    pub(super) refusal: Option<Refusal>,
}

impl Sparse {
    pub(super) fn new(cache: &mut CharCache) -> Sparse {
        let ascii: [Option<[u8; 1]>; 128] =
            std::array::from_fn(|byte| cache.entry(byte as u32).plain_result());
        let single_byte = |byte: u8| ascii.get(usize::from(byte)).copied().flatten();
        Sparse {
            ascii: ByteMap::new(|byte| single_byte(byte).map_or(byte, |[result]| result)),
            finder: CandidateFinder::new(cache, |byte| single_byte(byte).is_none()),
            offsets: Offsets::default(),
            mapped: Vec::new(),
            last_result: Entry::NOT_KEPT,
        }
    }

    pub(super) fn reset(&mut self) {
        self.last_result = Entry::NOT_KEPT;
    }

    /// The block is copied to the output, and changed there for as long as its length stays.
    pub(super) fn transform(
        &mut self,
        backend: Backend,
        cache: &mut CharCache,
        input: &[u8],
        out: &mut Output<'_>,
    ) -> Result<BlockResult, Error> {
        let copy = &mut out.room(input.len())?[..input.len()];
        let (scan, candidates) = self.finder.copy_and_find(backend, input, copy, &mut self.offsets);
        self.ascii.apply(backend, copy);

        let mut overwritten = 0;
        if scan != Scan::EverySymbol && Strategy::Overwrite.is_chosen(true) {
            overwritten = backend.enable(
                #[inline(always)]
                || overwrite(&cache.table, input, candidates, copy),
            );
        }
        if overwritten > 0 {
            Strategy::Overwrite.note_run();
        }
        let done_len = candidates.get(overwritten).map_or(input.len(), |&start| start.into());
        let mut block =
            SplicedBlock { input, mapped: input, candidates: &candidates[overwritten..] };
        if done_len < input.len() && (scan == Scan::Rows || !self.ascii.is_identity()) {
            self.mapped.clear();
            self.mapped.reserve(SplicedBlock::MAX_LEN);
            self.mapped.extend_from_slice(copy);
            block.mapped = &self.mapped;
        }
        out.commit(done_len);
        if done_len > 0 {
            self.last_result = Entry::NOT_KEPT;
        }
        let refusal = splice(backend, cache, block, done_len, &mut self.last_result, out)?;

        let may_get_faster = self.finder.learn(cache, scan, input, candidates);
        Ok(BlockResult { lookups: if may_get_faster { 0 } else { candidates.len() }, refusal })
    }
}

/// Finds the candidates of a block, and learns from each block how to find fewer.
#[derive(Clone)]
struct CandidateFinder {
    rows: RowChoice,
    prefilter: CharPrefilter,
    /// The first bytes for [`Scan::EverySymbol`], if the map changes any stray byte.
    candidates_with_strays: Option<ByteSet>,
}

/// How the candidates of a block were found.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Scan {
    Prefilter,
    /// The kernel for rows has replaced characters, and listed the others.
    Rows,
    /// The block has stray bytes, and the map may change them. All bytes beyond ASCII are listed,
    /// since only stepping over the characters shows which are stray.
    EverySymbol,
}

impl CandidateFinder {
    /// `is_candidate` says which ASCII characters must be looked up.
    fn new(cache: &mut CharCache, is_candidate: impl Fn(u8) -> bool) -> CandidateFinder {
        let touches_strays = STRAYS.into_iter().any(|stray| !cache.is_untouched(stray));
        let every_symbol = || ByteSet::new(|byte| !byte.is_ascii() || is_candidate(byte));
        CandidateFinder {
            rows: RowChoice::default(),
            candidates_with_strays: touches_strays.then(every_symbol),
            prefilter: CharPrefilter::new(is_candidate),
        }
    }

    /// Copies `block` to `copy`, and lists the offsets at which a symbol to look up may start.
    fn copy_and_find<'a>(
        &mut self,
        backend: Backend,
        block: &[u8],
        copy: &mut [u8],
        offsets: &'a mut Offsets,
    ) -> (Scan, &'a [u16]) {
        if let Some(set) = &self.candidates_with_strays
            && !kernels::is_utf8(backend, block)
        {
            copy.copy_from_slice(block);
            return (Scan::EverySymbol, offsets.find(backend, set, block));
        }
        if let Some(rows) = self.rows.for_next_block() {
            Strategy::Rows.note_run();
            let set = self.prefilter.first_bytes();
            return (
                Scan::Rows,
                kernels::replace_two_bytes(backend, rows, set, block, copy, offsets),
            );
        }
        copy.copy_from_slice(block);
        (Scan::Prefilter, self.prefilter.find(backend, block, offsets))
    }

    /// Learns from a sample of `candidates`, and says whether the next such block may have fewer.
    fn learn(
        &mut self,
        cache: &mut CharCache,
        scan: Scan,
        block: &[u8],
        candidates: &[u16],
    ) -> bool {
        let Some(&[lead, ..]) = CharPrefilter::sample(block, candidates) else { return false };
        let is_new = self.prefilter.survey(lead, |character| cache.is_untouched(character.into()));
        if is_new && self.prefilter.first_bytes().contains(lead) {
            self.rows.add(cache, lead);
        }
        let has_new_rows = self.rows.consider(lead, block);
        if is_new || has_new_rows {
            return true;
        }
        // Only the prefilter's own scan has patterns.
        let is_plain = |character: char| cache.is_untouched(character.into());
        scan == Scan::Prefilter && self.prefilter.add_pattern(block, candidates, is_plain)
    }
}

/// The bytes of a block in which rows are counted.
const SAMPLE_LEN: usize = 1024;

/// The kernel pays if more than one byte in this many starts a character of its rows.
const COMMON: usize = 16;

/// After so many blocks the kernel is left off, until a block shows that it still pays.
const BLOCKS_IN_USE: usize = 256;

/// Chooses the two *rows* that a kernel replaces. A row is the 64 two-byte characters that share a
/// first byte.
#[derive(Clone, Default)]
struct RowChoice {
    /// The rows that have been met, and that suit the kernel.
    known: Vec<TwoByteRow>,
    /// The commonest of them of late.
    chosen: [TwoByteRow; 2],
    blocks_left: usize,
}

impl RowChoice {
    /// The rows for the next block, if the kernel is worth running.
    fn for_next_block(&mut self) -> Option<&[TwoByteRow; 2]> {
        self.blocks_left = self.blocks_left.checked_sub(1)?;
        Some(&self.chosen)
    }

    /// Makes the row of `lead`, if the kernel can replace most of its characters.
    fn add(&mut self, cache: &mut CharCache, lead: u8) {
        let (Some(row_start), _) = bstr::decode_utf8([lead, 0x80]) else { return };
        let mut results = [None; 64];
        for (result, character) in results.iter_mut().zip(row_start..) {
            let bytes = cache.entry(character.into()).plain_result::<2>();
            let first = bytes.and_then(|bytes| bstr::decode_utf8(bytes).0);
            *result = first.filter(|&first| TwoByteRow::can_replace(character, first));
        }
        if results.iter().flatten().count() > results.len() / 2 {
            self.known.push(TwoByteRow::new(row_start, results));
        }
    }

    /// `block` has needed many look-ups, and one was for `lead`. Takes up its row if that would
    /// pay, and says whether the next block will go otherwise.
    fn consider(&mut self, lead: u8, block: &[u8]) -> bool {
        let Some(row) = self.known.iter().find(|row| row.lead() == lead) else { return false };
        let sample = &block[..block.len().min(SAMPLE_LEN)];
        let count = |row: &TwoByteRow| {
            let is_vacant = row.lead().is_ascii();
            if is_vacant { 0 } else { bytecount::count(sample, row.lead()) }
        };
        let mut counts = self.chosen.each_ref().map(count);
        let rarer = usize::from(counts[1] < counts[0]);
        let is_chosen = self.chosen.iter().any(|chosen| chosen.lead() == lead);
        let own_count = if is_chosen { 0 } else { count(row) };
        let is_swapped = own_count > 2 * counts[rarer];
        if is_swapped {
            (self.chosen[rarer], counts[rarer]) = (*row, own_count);
        }
        if self.blocks_left > 0 {
            return is_swapped;
        }
        let pays = counts[0] + counts[1] > sample.len() / COMMON;
        let pays = Strategy::Rows.is_chosen(pays);
        self.blocks_left = if pays { BLOCKS_IN_USE } else { 0 };
        pays
    }
}

const SHORT_GAP: usize = 64;

#[derive(Clone, Copy)]
pub(super) struct SplicedBlock<'a> {
    input: &'a [u8],
    /// A copy of `input` in which the kernels have replaced what they can.
    mapped: &'a [u8],
    /// The offsets at which a symbol that must be looked up may start.
    candidates: &'a [u16],
}

impl SplicedBlock<'_> {
    /// A block, its copies and its output fit the first-level cache together. The kernels read a
    /// few bytes past their last vector, so this is a little more than a whole number of those.
    pub(super) const MAX_LEN: usize = 4 * 1024 + 8;
}

/// Replaces characters of `input` in `out`, which is a copy of it, for as long as that keeps their
/// length, as a change of case mostly does. Returns how many of `candidates` that were.
#[inline(always)]
fn overwrite(table: &CharTable, input: &[u8], candidates: &[u16], out: &mut [u8]) -> usize {
    let mut replaced = 0;
    for start in candidates.iter().copied().map(usize::from) {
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
fn splice(
    backend: Backend,
    cache: &mut CharCache,
    mut block: SplicedBlock<'_>,
    mut at: usize,
    last_result: &mut Entry,
    out: &mut Output<'_>,
) -> Result<Option<Refusal>, Error> {
    loop {
        let room_len = block.input.len() - at + (block.candidates.len() + 1) * Entry::PADDED_LEN;
        let room = out.room(room_len)?;
        let (Advance { read, written }, stop) = backend.enable(
            #[inline(always)]
            || {
                let mut splicer =
                    Splicer::new(block.mapped, room, Advance { read: at, written: 0 });
                let stop = if cache.table.squeezes() {
                    splice_short::<true>(cache, block, last_result, &mut splicer)
                } else {
                    splice_short::<false>(cache, block, last_result, &mut splicer)
                };
                (splicer.done(), stop)
            },
        );
        out.commit(written);
        let Some(index) = stop else { return Ok(None) };
        let (symbol, len) = Unit::Char.decode(&block.input[read..]);
        if let Some(problem) = cache.write(symbol, out)? {
            return Ok(Some(Refusal { offset: read, problem }));
        }
        at = read + len;
        block.candidates = &block.candidates[index + 1..];
    }
}

/// Splices up to the end of the block, or up to a symbol with no short result, whose index in the
/// candidates it then returns. If `SQUEEZES`, a squeezed result is left out where it repeats
/// `last_result`.
#[inline(always)]
fn splice_short<const SQUEEZES: bool>(
    cache: &mut CharCache,
    block: SplicedBlock<'_>,
    last_result: &mut Entry,
    splicer: &mut Splicer<'_, SHORT_GAP>,
) -> Option<usize> {
    let mut last = *last_result;
    for (index, &start) in block.candidates.iter().enumerate() {
        let start = usize::from(start);
        if splicer.is_past(start) {
            continue;
        }
        let gap = splicer.copy_gap(start);
        let rest = &block.input[start..];
        let Some((entry, symbol_len)) = peek(&cache.table, rest).or_else(|| find(cache, rest))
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
fn peek(table: &CharTable, rest: &[u8]) -> Option<(Entry, usize)> {
    let (unit, len) = utf8::decode_unit(rest)?;
    let entry = table.peek(unit.into());
    entry.is_short().then_some((entry, len))
}

/// The slow form of [`peek`], which works the entry out if it must.
#[inline(never)]
fn find(cache: &mut CharCache, rest: &[u8]) -> Option<(Entry, usize)> {
    let (symbol, len) = Unit::Char.decode(rest);
    let entry = cache.entry(symbol);
    entry.is_short().then_some((entry, len))
}
