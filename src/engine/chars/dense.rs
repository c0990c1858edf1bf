//! The strategy for a block in which many symbols must be looked up. A kernel decodes the block to
//! UTF-16, and each code unit is then one load and one store.

use super::{
    sparse::SplicedBlock,
    table::{CharCache, CharTable, Entry, LongResults, Refusal},
};
use crate::{
    engine::strategy::Strategy,
    kernels::{self, Advance, Backend, ByteOrder, CodeUnit, ResultLen, UnitRange, Utf16Units},
    stream::{Error, Output, Problem},
    unicode::symbol::{self, Symbol},
};

/// Code units that share one test of their entries, and one of the room.
const GROUP: usize = 8;
const GROUP_ROOM: usize = GROUP * Entry::PADDED_LEN;

/// After a group that has failed, so many units are taken one by one.
const SINGLY: usize = 48;

/// After a block's last unit come these bytes, whose units are in no range. So the kernel for
/// ranges stops at the very end, and not at the last whole vector.
const PADDING: [u8; 128] = [0xFF; 128];

#[derive(Clone, Default)]
pub(super) struct Dense {
    /// The block as UTF-16.
    decoded: Vec<u8>,
}

impl Dense {
    /// Transforms a block. If `ranges` are given, their kernel goes first, and look-ups do the
    /// rest.
    pub(super) fn transform(
        &mut self,
        backend: Backend,
        cache: &mut CharCache,
        mut ranges: Option<&mut RangeChoice>,
        block: &[u8],
        out: &mut Output<'_>,
    ) -> Result<Option<Refusal>, Error> {
        self.decoded.resize(2 * SplicedBlock::MAX_LEN + PADDING.len(), 0);
        let len = kernels::utf8_to_utf16(backend, ByteOrder::Little, block, &mut self.decoded);
        self.decoded[len..][..PADDING.len()].copy_from_slice(&PADDING);
        let (units, _) = self.decoded[..len].as_chunks();
        let mut at = 0;
        while at < units.len() {
            let mut end = units.len();
            if let Some(ranges) = &mut ranges {
                let padded = &self.decoded[2 * at..len + PADDING.len()];
                let done = ranges.replace(backend, padded, out.room(2 * padded.len())?);
                if done.read > 0 {
                    Strategy::Ranges.note_run();
                }
                out.commit(done.written);
                at += done.read;
                let Some(&unit) = units.get(at) else { break };
                end = end.min(at + ranges.note_stop(cache, done.read, u16::from_le_bytes(unit)));
            }
            if let Some(problem) = look_up_each(cache, units, &mut at, end, out)? {
                return Ok(Some(Refusal { offset: len_in_utf8(&units[..at]), problem }));
            }
        }
        if let Some(ranges) = ranges {
            ranges.end_block(cache, units.len());
        }
        Ok(None)
    }
}

/// Moves `at` past the symbols that start before the unit `end`, or to one that the map refuses.
fn look_up_each(
    cache: &mut CharCache,
    units: &[CodeUnit],
    at: &mut usize,
    end: usize,
    out: &mut Output<'_>,
) -> Result<Option<Problem>, Error> {
    while *at < end {
        let table = &*cache.table;
        let wanted = &units[*at..end];
        let room = out.room(GROUP_ROOM)?;
        let mut done = Advance::default();
        if wanted.len() >= GROUP {
            if Strategy::SingleBytes.is_chosen(true) {
                done = write_single_bytes(table, wanted, room);
            }
            if done.read > 0 {
                Strategy::SingleBytes.note_run();
            }
            done = write_short(table, wanted, room, done);
        }
        let singly_end = wanted.len().min(done.read + SINGLY);
        done = write_singly(table, &units[*at..], singly_end, room, done);
        out.commit(done.written);
        *at += done.read;
        if done.read < singly_end {
            let (symbol, len) = decode(&units[*at..]);
            if let Some(problem) = cache.write(symbol, out)? {
                return Ok(Some(problem));
            }
            *at += len;
        }
    }
    Ok(None)
}

/// Writes groups for as long as each result is one byte, as in a code page. That is faster than
/// stores that overlap.
#[inline(never)]
fn write_single_bytes(table: &CharTable, units: &[CodeUnit], out: &mut [u8]) -> Advance {
    let mut len = 0;
    for (group, out) in units.as_chunks::<GROUP>().0.iter().zip(out.as_chunks_mut::<GROUP>().0) {
        let mut common_bits = u64::MAX;
        for (&unit, byte) in group.iter().zip(out) {
            let entry = table.peek(u16::from_le_bytes(unit).into());
            *byte = entry.padded()[0];
            common_bits &= entry.0;
        }
        if !Entry(common_bits).is_one_byte() {
            break;
        }
        len += GROUP;
    }
    Advance { read: len, written: len }
}

/// Goes on from `done` with groups, for as long as their results are short and have room.
///
/// Each store is of a whole entry, and the next one starts after the result. So `щ` and `и` write
/// `shch....` at 0 and then `i.......` at 4.
#[inline(never)]
fn write_short(
    table: &CharTable,
    units: &[CodeUnit],
    out: &mut [u8],
    mut done: Advance,
) -> Advance {
    for group in units[done.read..].as_chunks::<GROUP>().0 {
        let Some(room) = out[done.written..].first_chunk_mut::<GROUP_ROOM>() else { break };
        let mut len = 0;
        let mut common_bits = u64::MAX;
        for &unit in group {
            let entry = table.peek(u16::from_le_bytes(unit).into());
            room[len..len + Entry::PADDED_LEN].copy_from_slice(&entry.padded());
            len += entry.len();
            common_bits &= entry.0;
        }
        if !Entry(common_bits).is_short() {
            break;
        }
        done.read += GROUP;
        done.written += len;
    }
    done
}

/// Goes on from `done` to the unit `end`, for as long as results are in the table and have room.
#[inline(never)]
fn write_singly(
    table: &CharTable,
    units: &[CodeUnit],
    end: usize,
    out: &mut [u8],
    mut done: Advance,
) -> Advance {
    while done.read < end {
        let Some(room) = out[done.written..].first_chunk_mut::<{ LongResults::MAX_LEN }>() else {
            break;
        };
        let (symbol, unit_count) = decode(&units[done.read..]);
        let Some(len) = table.write_known(symbol, room) else { break };
        done.read += unit_count;
        done.written += len;
    }
    done
}

/// The first symbol of `units`, and how many of them it takes.
#[inline(always)]
fn decode(units: &[CodeUnit]) -> (Symbol, usize) {
    let unit = |index: usize| Symbol::from(u16::from_le_bytes(units[index]));
    match unit(0) {
        high @ 0xD800..=0xDBFF => (0x1_0000 + ((high - 0xD800) << 10) + (unit(1) - 0xDC00), 2),
        stray @ 0xDC00..=0xDFFF => (symbol::from_byte(stray as u8), 1),
        character => (character, 1),
    }
}

#[cold]
fn len_in_utf8(units: &[CodeUnit]) -> usize {
    let symbols = char::decode_utf16(units.iter().copied().map(u16::from_le_bytes));
    symbols.map(|symbol| symbol.map_or(1, char::len_utf8)).sum()
}

/// Each range adds to the cost of every unit. Vietnamese needs five, and more for its punctuation.
const MAX_RANGES: usize = 8;

/// The choice is made again after so many units.
const ROUND: usize = 16 * 1024;

/// A stop costs about as much as looking up so many units one by one.
const STOP_COST: usize = 32;

/// One more range costs, for every so many units, about as much as looking up one.
const UNITS_PER_RANGE_COST: usize = 32;

/// After a stop, a *stretch* of units is looked up one by one. It doubles while stops come quickly.
const MIN_STRETCH: usize = 1;
const MAX_STRETCH: usize = 1024;

/// A kernel that does not pay is left off for so many blocks.
const BLOCKS_OFF: usize = 256;

/// Chooses the ranges of code units that a kernel replaces, from the units at which that kernel
/// stops.
#[derive(Clone, Default)]
pub(super) struct RangeChoice {
    chosen: Vec<UnitRange>,
    result_len: ResultLen,
    stretch: usize,
    blocks_off: usize,
    round: Round,
}

/// What the stops and their stretches have cost in this round, in units.
#[derive(Clone, Default)]
struct Round {
    units: usize,
    all_stops: usize,
    /// The cost of the stops that longer results would have spared.
    for_long_results: usize,
    /// For each range, by its number, the cost of the stops that choosing it would have spared.
    for_range: Vec<usize>,
}

impl Round {
    fn restart(&mut self) {
        self.units = 0;
        self.all_stops = 0;
        self.for_long_results = 0;
        self.for_range.clear();
    }
}

impl RangeChoice {
    /// Says whether the kernel is worth running on the next block.
    pub(super) fn start_block(&mut self, backend: Backend) -> bool {
        self.blocks_off = self.blocks_off.saturating_sub(1);
        Strategy::Ranges.is_chosen(self.blocks_off == 0 && kernels::are_ranges_fast(backend))
    }

    /// `units` have their low byte first.
    fn replace(&self, backend: Backend, units: &[u8], out: &mut [u8]) -> Advance {
        let units = Utf16Units { bytes: units, order: ByteOrder::Little };
        kernels::replace_in_ranges(backend, &self.chosen, self.result_len, units, out)
    }

    /// The kernel has replaced `count` units, and stopped at `unit`. Gives the length of the
    /// stretch.
    fn note_stop(&mut self, cache: &CharCache, count: usize, unit: u16) -> usize {
        let is_quick = count < STOP_COST / 2;
        let stretch = if is_quick { 2 * self.stretch } else { 0 };
        self.stretch = stretch.clamp(MIN_STRETCH, MAX_STRETCH);
        let cost = STOP_COST + self.stretch;
        self.round.all_stops += cost;
        if let Some(number) = UnitRange::number_of(unit)
            && let Some(result) = cache.table.peek(unit.into()).tiny_result()
            && ResultLen::Four.fits(result.as_bytes())
        {
            if self.chosen.iter().any(|range| range.number() == number) {
                self.round.for_long_results += cost;
            } else {
                self.round.for_range.resize(UnitRange::COUNT, 0);
                self.round.for_range[usize::from(number)] += cost;
            }
        }
        self.stretch
    }

    fn end_block(&mut self, cache: &mut CharCache, unit_count: usize) {
        self.round.units += unit_count;
        if self.round.units < ROUND {
            return;
        }
        let has_improved = self.improve(cache);
        if !has_improved && self.round.all_stops > self.round.units {
            // The text may be in another script by the next try.
            self.chosen.clear();
            self.result_len = ResultLen::One;
            self.blocks_off = BLOCKS_OFF;
        }
        self.round.restart();
    }

    /// Makes one change that would have paid in this round, if there is one.
    fn improve(&mut self, cache: &mut CharCache) -> bool {
        let Round { units, for_long_results, ref for_range, .. } = self.round;
        if self.result_len == ResultLen::One && for_long_results > units / 2 {
            self.result_len = ResultLen::Four;
            return true;
        }
        let dearest = (0..=u8::MAX).zip(for_range).max_by_key(|&(_, &cost)| cost);
        let Some((number, &cost)) = dearest else { return false };
        if cost <= units / UNITS_PER_RANGE_COST || self.chosen.len() == MAX_RANGES {
            return false;
        }
        self.chosen.reserve(MAX_RANGES - self.chosen.len());
        self.chosen.push(UnitRange::new(number, |unit| cache.entry(unit.into()).tiny_result()));
        true
    }
}
