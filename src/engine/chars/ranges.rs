//! Choosing the ranges of code units that the kernel replaces, from the units at which it stops.

use super::table::Lookup;
use crate::kernels::{self, Advance, Backend, ByteOrder, ResultLen, UnitRange, Utf16Units};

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

#[derive(Clone, Default)]
pub(super) struct Ranges {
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
    /// Those that longer results would have spared.
    for_long_results: usize,
    /// By its number, those that one more range would have spared.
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

impl Ranges {
    /// Says whether the kernel is worth running on the next block.
    pub(super) fn start_block(&mut self, backend: Backend) -> bool {
        self.blocks_off = self.blocks_off.saturating_sub(1);
        self.blocks_off == 0 && kernels::can_replace_in_ranges(backend)
    }

    /// `units` have their low byte first.
    pub(super) fn replace(&self, backend: Backend, units: &[u8], out: &mut [u8]) -> Advance {
        let units = Utf16Units { bytes: units, order: ByteOrder::Little };
        kernels::replace_in_ranges(backend, &self.chosen, self.result_len, units, out)
    }

    /// The kernel has replaced `count` units, and stopped at `unit`. Gives the length of the stretch.
    pub(super) fn note_stop(&mut self, lookup: &Lookup, count: usize, unit: u16) -> usize {
        let is_quick = count < STOP_COST / 2;
        let stretch = if is_quick { 2 * self.stretch } else { 0 };
        self.stretch = stretch.clamp(MIN_STRETCH, MAX_STRETCH);
        let cost = STOP_COST + self.stretch;
        self.round.all_stops += cost;
        if let Some(number) = UnitRange::number_of(unit)
            && let Some(result) = lookup.table.peek(unit.into()).tiny_result()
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

    pub(super) fn end_block(&mut self, lookup: &mut Lookup, unit_count: usize) {
        self.round.units += unit_count;
        if self.round.units < ROUND {
            return;
        }
        let has_improved = self.improve(lookup);
        if !has_improved && self.round.all_stops > self.round.units {
            // The text may be in another script by the next try.
            self.chosen.clear();
            self.result_len = ResultLen::One;
            self.blocks_off = BLOCKS_OFF;
        }
        self.round.restart();
    }

    /// Makes one change that would have paid in this round, if there is one.
    fn improve(&mut self, lookup: &mut Lookup) -> bool {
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
        self.chosen.push(UnitRange::new(number, |unit| lookup.entry(unit.into()).tiny_result()));
        true
    }
}
