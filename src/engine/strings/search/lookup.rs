//! Asking the dictionary for each length that a key at a start may have.

use std::sync::OnceLock;

use super::{
    block::{Block, Match},
    heads::Heads,
    length_filter::Lengths,
    nested::{Fingers, NestedKeys},
    shape::Shape,
};
use crate::{
    engine::strings::{
        dictionary::{BATCH, Dictionary},
        prefix::Prefix,
    },
    kernels::Backend,
};

/// Only a dictionary with more keys is so far outside the nearest caches that fetching ahead pays.
const MAX_CACHED_KEYS: usize = 16 * 1024;

/// A look-up costs about as much as hashing so many bytes more.
const LOOKUP_COST: usize = 32;

/// What the look-ups may cost for each byte of a block, before the nested keys take over.
const BUDGET_PER_BYTE: usize = 64;

/// After so many blocks with those, the look-ups get another try.
const NESTED_BLOCKS: usize = 16;

/// The lengths of one [`Lengths`] that are not taken modulo anything.
const GROUP_LEN: usize = Lengths::BITS as usize;

pub(super) struct Lookup {
    pub(super) keys: Dictionary,
    /// The lengths that keys have: from 1 to 64, then from 65 to 128, up to the longest.
    length_groups: Vec<Lengths>,
    nested: OnceLock<NestedKeys>,
}

/// What a look-up keeps from block to block.
#[derive(Default)]
pub(super) struct LookupState {
    nested_blocks_left: usize,
    fingers: Fingers,
}

impl Lookup {
    pub(super) fn new(keys: Dictionary, shape: &Shape) -> Lookup {
        let mut length_groups = vec![0; shape.max_len.div_ceil(GROUP_LEN)];
        for len in shape.lengths() {
            length_groups[(len - 1) / GROUP_LEN] |= 1 << ((len - 1) % GROUP_LEN);
        }
        Lookup { keys, length_groups, nested: OnceLock::new() }
    }

    /// Appends the longest key at each of `starts` that is not inside an earlier match.
    pub(super) fn find(
        &self,
        backend: Backend,
        heads: &impl Heads,
        block: Block<'_>,
        starts: &mut [u16],
        state: &mut LookupState,
        matches: &mut Vec<Match>,
    ) {
        let mut starts = backend.enable(
            #[inline(always)]
            || drop_unlikely(heads, block, starts),
        );
        if state.nested_blocks_left == 0 {
            starts = backend.enable(
                #[inline(always)]
                || self.find_within_budget(heads, block, starts, matches),
            );
            if starts.is_empty() {
                return;
            }
            state.nested_blocks_left = NESTED_BLOCKS;
        }
        state.nested_blocks_left -= 1;
        let pairs = self.keys.pairs();
        let nested = self.nested.get_or_init(|| NestedKeys::new(pairs));
        for start in starts.iter().map(|&start| usize::from(start)) {
            if matches.last().is_none_or(|last| last.span().end <= start) {
                matches.extend(nested.longest(pairs, block, start, &mut state.fingers));
            }
        }
    }

    /// Returns the starts that are left when the budget is spent.
    #[inline(always)]
    fn find_within_budget<'a>(
        &self,
        heads: &impl Heads,
        block: Block<'_>,
        mut starts: &'a [u16],
        matches: &mut Vec<Match>,
    ) -> &'a [u16] {
        let budget = BUDGET_PER_BYTE * block.text.len();
        let mut cost = 0;
        let mut matched_to = 0;
        while !starts.is_empty() && cost <= budget {
            let batch;
            (batch, starts) = starts.split_at(BATCH.min(starts.len()));
            if self.keys.pairs().len() > MAX_CACHED_KEYS {
                self.fetch(heads, block, batch, matched_to);
            }
            for start in batch.iter().map(|&start| usize::from(start)) {
                if start >= matched_to
                    && let Some(found) = self.longest(heads, block, start, &mut cost)
                {
                    matched_to = found.span().end;
                    matches.push(found);
                }
            }
        }
        starts
    }

    /// Brings into the cache what is needed if the longest candidate at each start is a key.
    #[inline(always)]
    fn fetch(&self, heads: &impl Heads, block: Block<'_>, batch: &[u16], mut matched_to: usize) {
        let mut guesses = [Prefix::default(); BATCH];
        let mut count = 0;
        for start in batch.iter().map(|&start| usize::from(start)) {
            if start >= matched_to
                && let Some(longest) = self.candidates(heads, block, start).next()
            {
                guesses[count] = longest;
                count += 1;
                matched_to = start + longest.len;
            }
        }
        self.keys.fetch(&guesses[..count]);
    }

    /// Each look-up that fails adds to `cost`.
    #[inline(always)]
    fn longest(
        &self,
        heads: &impl Heads,
        block: Block<'_>,
        start: usize,
        cost: &mut usize,
    ) -> Option<Match> {
        for candidate in self.candidates(heads, block, start) {
            if let Some(id) = self.keys.find_prefix(candidate) {
                return Some(Match::new(start..start + candidate.len, id));
            }
            *cost += LOOKUP_COST + candidate.len;
        }
        None
    }

    #[inline(always)]
    fn candidates<'a>(
        &'a self,
        heads: &impl Heads,
        block: Block<'a>,
        start: usize,
    ) -> Candidates<'a> {
        let group_count =
            self.length_groups.len().min((block.text.len() - start).div_ceil(GROUP_LEN));
        Candidates {
            block,
            start,
            likely: heads.lengths_at_likely(block, start),
            groups: &self.length_groups[..group_count],
            lengths: 0,
        }
    }
}

/// The texts at one start that may be keys, from the longest.
struct Candidates<'a> {
    block: Block<'a>,
    start: usize,
    likely: Lengths,
    /// The groups of lengths that are still to come.
    groups: &'a [Lengths],
    /// What is left of the group after those.
    lengths: Lengths,
}

impl<'a> Iterator for Candidates<'a> {
    type Item = Prefix<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Prefix<'a>> {
        while self.lengths == 0 {
            let of_keys = self.groups.split_off_last()?;
            let skipped = self.groups.len() * GROUP_LEN;
            let room = self.block.text.len() - self.start - skipped;
            let fitting = Lengths::MAX >> GROUP_LEN.saturating_sub(room);
            let words = self.block.words;
            let inside_words = words.map_or(0, |words| words.mask_from(self.start + skipped + 1));
            self.lengths = self.likely & of_keys & fitting & !inside_words;
        }
        let bit = self.lengths.ilog2();
        self.lengths ^= 1 << bit;
        let len = self.groups.len() * GROUP_LEN + bit as usize + 1;
        Some(Prefix::new(&self.block.text[self.start..], len))
    }
}

/// Drops the starts that have no lengths, with no branch for each. It gives up if most of the first
/// ones have some.
#[inline(always)]
fn drop_unlikely<'a>(heads: &impl Heads, block: Block<'_>, starts: &'a mut [u16]) -> &'a [u16] {
    const GROUP: usize = u64::BITS as usize;
    let mut len = 0;
    for group_start in (0..starts.len()).step_by(GROUP) {
        let group_end = starts.len().min(group_start + GROUP);
        // The verdicts come first, so that no look-up waits for the address of a store.
        let mut kept: u64 = 0;
        for &start in starts[group_start..group_end].iter().rev() {
            kept = kept << 1 | u64::from(heads.lengths_at(block, start.into()) != 0);
        }
        if group_start == 0 && kept.count_ones() as usize > GROUP * 3 / 4 {
            return starts;
        }
        while kept != 0 {
            starts[len] = starts[group_start + kept.trailing_zeros() as usize];
            len += 1;
            kept &= kept - 1;
        }
    }
    &starts[..len]
}
