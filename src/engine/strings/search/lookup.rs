//! Asking the dictionary for each length that a key at a start may have.

use std::sync::OnceLock;

use super::{
    block::{Block, Match},
    heads::Heads,
    length_filter::Lengths,
    nested::NestedKeys,
    shape::Shape,
};
use crate::engine::strings::{
    dictionary::{BATCH, Dictionary},
    pairs::{MAX_KEY_LEN, Pair},
};

/// A dictionary with more keys is mostly outside the caches.
const MAX_CACHED_KEYS: usize = 100_000;

/// A look-up costs about as much as hashing so many bytes more.
const LOOKUP_COST: usize = 32;

/// What the look-ups may cost for each byte of a block, before the nested keys take over.
const BUDGET_PER_BYTE: usize = 64;

/// The lengths of one [`Lengths`] that are not taken modulo anything.
const GROUP_LEN: usize = Lengths::BITS as usize;

pub(super) struct Lookup {
    pub(super) keys: Dictionary,
    /// The lengths that keys have: from 1 to 64, then from 65 to 128, up to the longest.
    length_groups: Vec<Lengths>,
    nested: OnceLock<NestedKeys>,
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
    #[inline(always)]
    pub(super) fn find(
        &self,
        heads: &impl Heads,
        block: Block<'_>,
        starts: &mut [u16],
        matches: &mut Vec<Match>,
    ) {
        let starts = retain(
            starts,
            #[inline(always)]
            |start| heads.lengths_at(block, start) != 0,
        );
        let mut budget = BUDGET_PER_BYTE * block.text.len();
        let mut matched_to = 0;
        for batch in starts.chunks(BATCH) {
            let batch = batch.iter().map(|&start| usize::from(start));
            if self.keys.pairs().len() > MAX_CACHED_KEYS {
                let longest_at = |start| self.candidates(heads, block, start, MAX_KEY_LEN).next();
                self.keys.fetch(batch.clone().filter_map(longest_at));
            }
            for start in batch {
                if start >= matched_to
                    && let Some(pair) = self.longest(heads, block, start, &mut budget)
                {
                    matched_to = start + pair.key.len();
                    matches.push(Match::new(start..matched_to, pair.id));
                }
            }
        }
    }

    #[inline(always)]
    fn longest(
        &self,
        heads: &impl Heads,
        block: Block<'_>,
        start: usize,
        budget: &mut usize,
    ) -> Option<Pair<'_>> {
        let mut max_len = MAX_KEY_LEN;
        if *budget == 0 {
            if let Some(pair) = self.longest_nested(block, start) {
                return Some(pair);
            }
            max_len = NestedKeys::MIN_LEN - 1;
        }
        for candidate in self.candidates(heads, block, start, max_len) {
            if let Some(pair) = self.keys.find(candidate) {
                return Some(pair);
            }
            if candidate.len() >= NestedKeys::MIN_LEN {
                *budget = budget.saturating_sub(LOOKUP_COST + candidate.len());
            }
        }
        None
    }

    #[inline(always)]
    fn candidates<'a>(
        &'a self,
        heads: &impl Heads,
        block: Block<'a>,
        start: usize,
        max_len: usize,
    ) -> Candidates<'a> {
        let max_len = max_len.min(block.text.len() - start);
        let group_count = self.length_groups.len().min(max_len.div_ceil(GROUP_LEN));
        Candidates {
            block,
            start,
            max_len,
            likely: heads.lengths_at(block, start),
            groups: &self.length_groups[..group_count],
            lengths: 0,
        }
    }

    #[inline(never)]
    fn longest_nested(&self, block: Block<'_>, start: usize) -> Option<Pair<'_>> {
        let pairs = self.keys.pairs();
        self.nested.get_or_init(|| NestedKeys::new(pairs)).longest(pairs, block, start)
    }
}

/// The texts at one start that may be keys, from the longest.
struct Candidates<'a> {
    block: Block<'a>,
    start: usize,
    max_len: usize,
    likely: Lengths,
    /// The groups of lengths that are still to come.
    groups: &'a [Lengths],
    /// What is left of the group after those.
    lengths: Lengths,
}

impl<'a> Iterator for Candidates<'a> {
    type Item = &'a [u8];

    #[inline(always)]
    fn next(&mut self) -> Option<&'a [u8]> {
        while self.lengths == 0 {
            let of_keys = self.groups.split_off_last()?;
            let skipped = self.groups.len() * GROUP_LEN;
            let fitting = Lengths::MAX >> GROUP_LEN.saturating_sub(self.max_len - skipped);
            let words = self.block.words;
            let inside_words = words.map_or(0, |words| words.mask_from(self.start + skipped + 1));
            self.lengths = self.likely & of_keys & fitting & !inside_words;
        }
        let bit = self.lengths.ilog2();
        self.lengths ^= 1 << bit;
        let len = self.groups.len() * GROUP_LEN + bit as usize + 1;
        Some(&self.block.text[self.start..][..len])
    }
}

/// Moves the offsets to `keep` to the front, with no branch for each that is dropped.
#[inline(always)]
fn retain(offsets: &mut [u16], keep: impl Fn(usize) -> bool) -> &mut [u16] {
    const GROUP: usize = u64::BITS as usize;
    let mut len = 0;
    for group_start in (0..offsets.len()).step_by(GROUP) {
        let group_end = offsets.len().min(group_start + GROUP);
        // The verdicts come first, so that no look-up waits for the address of a store.
        let mut kept: u64 = 0;
        for &offset in offsets[group_start..group_end].iter().rev() {
            kept = kept << 1 | u64::from(keep(offset.into()));
        }
        while kept != 0 {
            offsets[len] = offsets[group_start + kept.trailing_zeros() as usize];
            len += 1;
            kept &= kept - 1;
        }
    }
    &mut offsets[..len]
}
