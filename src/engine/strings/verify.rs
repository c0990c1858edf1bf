//! Finding the longest key at each candidate, by asking the dictionary for each length that a key
//! there may have.

use std::sync::OnceLock;

use super::{
    block::{Block, KeyStats, Match},
    dictionary::{BATCH, Dictionary},
    pairs::{KeyBytes, PairId, Pairs},
    prefilter::{Lengths, Prefixes},
};
use crate::{engine::strategy::Strategy, kernels::Backend, unicode::word};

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

pub(super) struct Verifier {
    pub(super) keys: Dictionary,
    /// The lengths that keys have: from 1 to 64, then from 65 to 128, up to the longest.
    length_groups: Vec<Lengths>,
    nested: OnceLock<NestedKeys>,
}

/// What a look-up keeps from block to block.
#[derive(Default)]
pub(super) struct VerifierState {
    nested_blocks_left: usize,
    fingers: Fingers,
}

impl Verifier {
    pub(super) fn new(keys: Dictionary, stats: &KeyStats) -> Verifier {
        let mut length_groups = vec![0; stats.max_len.div_ceil(GROUP_LEN)];
        for len in stats.lengths() {
            length_groups[(len - 1) / GROUP_LEN] |= 1 << ((len - 1) % GROUP_LEN);
        }
        Verifier { keys, length_groups, nested: OnceLock::new() }
    }

    /// Appends the longest key at each of `candidates` that is not inside an earlier match.
    pub(super) fn find(
        &self,
        backend: Backend,
        prefixes: &impl Prefixes,
        block: Block<'_>,
        candidates: &mut [u16],
        state: &mut VerifierState,
        matches: &mut Vec<Match>,
    ) {
        let mut candidates = backend.enable(
            #[inline(always)]
            || drop_unlikely(prefixes, block, candidates),
        );
        if state.nested_blocks_left == 0 {
            candidates = backend.enable(
                #[inline(always)]
                || self.find_within_budget(prefixes, block, candidates, matches),
            );
            if candidates.is_empty() {
                return;
            }
            state.nested_blocks_left = NESTED_BLOCKS;
        }
        state.nested_blocks_left -= 1;
        Strategy::NestedKeys.note_run();
        let pairs = self.keys.pairs();
        let nested = self.nested.get_or_init(|| NestedKeys::new(pairs));
        for start in candidates.iter().map(|&start| usize::from(start)) {
            if matches.last().is_none_or(|last| last.span().end <= start) {
                matches.extend(nested.longest(pairs, block, start, &mut state.fingers));
            }
        }
    }

    /// Verifies candidates until the budget is spent, and returns those that are left.
    #[inline(always)]
    fn find_within_budget<'a>(
        &self,
        prefixes: &impl Prefixes,
        block: Block<'_>,
        mut candidates: &'a [u16],
        matches: &mut Vec<Match>,
    ) -> &'a [u16] {
        let budget = BUDGET_PER_BYTE * block.text.len();
        let prefetches = Strategy::Prefetch.is_chosen(self.keys.pairs().len() > MAX_CACHED_KEYS);
        let mut cost = 0;
        let mut matched_to = 0;
        while !candidates.is_empty() && !Strategy::NestedKeys.is_chosen(cost > budget) {
            let batch;
            (batch, candidates) = candidates.split_at(BATCH.min(candidates.len()));
            if prefetches {
                Strategy::Prefetch.note_run();
                self.fetch(prefixes, block, batch, matched_to);
            }
            for start in batch.iter().map(|&start| usize::from(start)) {
                if start >= matched_to
                    && let Some(found) = self.longest(prefixes, block, start, &mut cost)
                {
                    matched_to = found.span().end;
                    matches.push(found);
                }
            }
        }
        candidates
    }

    /// Brings into the cache what is needed if the longest candidate at each start is a key.
    #[inline(always)]
    fn fetch(
        &self,
        prefixes: &impl Prefixes,
        block: Block<'_>,
        batch: &[u16],
        mut matched_to: usize,
    ) {
        let mut guesses = [KeyBytes::default(); BATCH];
        let mut count = 0;
        for start in batch.iter().map(|&start| usize::from(start)) {
            if start >= matched_to
                && let Some(longest) = self.key_guesses(prefixes, block, start).next()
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
        prefixes: &impl Prefixes,
        block: Block<'_>,
        start: usize,
        cost: &mut usize,
    ) -> Option<Match> {
        for candidate in self.key_guesses(prefixes, block, start) {
            if let Some(id) = self.keys.find_id(candidate) {
                return Some(Match::new(start..start + candidate.len, id));
            }
            *cost += LOOKUP_COST + candidate.len;
        }
        None
    }

    #[inline(always)]
    fn key_guesses<'a>(
        &'a self,
        prefixes: &impl Prefixes,
        block: Block<'a>,
        start: usize,
    ) -> KeyGuesses<'a> {
        let group_count =
            self.length_groups.len().min((block.text.len() - start).div_ceil(GROUP_LEN));
        KeyGuesses {
            block,
            start,
            likely: prefixes.lengths_at_likely(block, start),
            groups: &self.length_groups[..group_count],
            lengths: 0,
        }
    }
}

/// The texts at one start that may be keys, from the longest.
struct KeyGuesses<'a> {
    block: Block<'a>,
    start: usize,
    likely: Lengths,
    /// The groups of lengths that are still to come.
    groups: &'a [Lengths],
    /// What is left of the group after those.
    lengths: Lengths,
}

impl<'a> Iterator for KeyGuesses<'a> {
    type Item = KeyBytes<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<KeyBytes<'a>> {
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
        Some(KeyBytes::new(&self.block.text[self.start..], len))
    }
}

/// Drops the candidates at which no key has a length, with no branch for each. It gives up if it
/// would keep most of the first ones.
#[inline(always)]
fn drop_unlikely<'a>(
    prefixes: &impl Prefixes,
    block: Block<'_>,
    candidates: &'a mut [u16],
) -> &'a [u16] {
    const GROUP: usize = u64::BITS as usize;
    let mut len = 0;
    for group_start in (0..candidates.len()).step_by(GROUP) {
        let group_end = candidates.len().min(group_start + GROUP);
        // The verdicts come first, so that no look-up waits for the address of a store.
        let mut kept: u64 = 0;
        for &start in candidates[group_start..group_end].iter().rev() {
            kept = kept << 1 | u64::from(prefixes.lengths_at(block, start.into()) != 0);
        }
        if group_start == 0 {
            if !Strategy::DropUnlikely.is_chosen(kept.count_ones() as usize <= GROUP * 3 / 4) {
                return candidates;
            }
            Strategy::DropUnlikely.note_run();
        }
        while kept != 0 {
            candidates[len] = candidates[group_start + kept.trailing_zeros() as usize];
            len += 1;
            kept &= kept - 1;
        }
    }
    &candidates[..len]
}

/// A place in [`NestedKeys::keys`].
#[derive(Clone, Copy, PartialEq, Eq)]
struct Rank(u32);

impl Rank {
    /// Stands for no key, where an `Option` would take twice the memory.
    const NONE: Rank = Rank(u32::MAX);
}

struct NestedKey {
    id: PairId,
    /// The longest key that it starts with.
    parent: Rank,
    /// The longest of those that no word character follows in it.
    word_parent: Rank,
}

/// A rank, and in the lowest bit whether its range closes here.
#[derive(Clone, Copy)]
struct Bound(u32);

impl Bound {
    fn opening(rank: Rank) -> Bound {
        Bound(rank.0 << 1)
    }

    fn closing(rank: Rank) -> Bound {
        Bound(rank.0 << 1 | 1)
    }

    fn rank(self) -> Rank {
        Rank(self.0 >> 1)
    }

    fn closes(self) -> bool {
        self.0 & 1 == 1
    }
}

/// For each first byte, where in the bounds the latest search for a text with that byte ended. Keys
/// can match far at many candidates only where the text repeats itself, and then the next search
/// ends nearby.
struct Fingers([u32; 256]);

impl Default for Fingers {
    fn default() -> Fingers {
        Fingers([0; _])
    }
}

/// Finds the longest key at a candidate by one binary search, however many lengths keys there could
/// have. It takes over where the look-ups exceed their budget.
///
/// In sorted order, the texts that start with a key are one range, and two such ranges are apart or
/// one inside the other. So their bounds cut all texts into stretches that each have one answer.
/// The keys `a` and `ab` give four bounds: `a` opens, `ab` opens, `ab` closes, `a` closes. The text
/// `ac` sorts between the last two, where the innermost range is that of `a`.
struct NestedKeys {
    /// The keys in sorted order.
    keys: Vec<NestedKey>,
    bounds: Vec<Bound>,
}

impl NestedKeys {
    fn new(pairs: &Pairs) -> NestedKeys {
        let ids = pairs.sorted_ids();
        let mut nested = NestedKeys {
            keys: Vec::with_capacity(ids.len()),
            bounds: Vec::with_capacity(2 * ids.len()),
        };
        let mut innermost = Rank::NONE;
        for id in ids {
            let key = pairs.get(id).key;
            let parent = nested.close_from(innermost, |open| !key.starts_with(pairs.get(open).key));
            let word_parent = match nested.key(parent) {
                Some(open) if word::starts_with_word(&key[pairs.get(open.id).key.len()..]) => {
                    open.word_parent
                }
                _ => parent,
            };
            innermost = Rank(nested.keys.len() as u32);
            nested.keys.push(NestedKey { id, parent, word_parent });
            nested.bounds.push(Bound::opening(innermost));
        }
        nested.close_from(innermost, |_| true);
        nested
    }

    /// Closes the open ranges from `innermost` outwards, and returns the first that stays open.
    fn close_from(&mut self, mut innermost: Rank, is_over: impl Fn(PairId) -> bool) -> Rank {
        while let Some(&NestedKey { id, parent, .. }) = self.key(innermost)
            && is_over(id)
        {
            self.bounds.push(Bound::closing(innermost));
            innermost = parent;
        }
        innermost
    }

    fn longest(
        &self,
        pairs: &Pairs,
        block: Block<'_>,
        start: usize,
        fingers: &mut Fingers,
    ) -> Option<Match> {
        let text = &block.text[start..];
        let finger = &mut fingers.0[usize::from(text[0])];
        let passed = partition_point_near(&self.bounds, *finger as usize, |bound| {
            let key = pairs.get(self.keys[bound.rank().0 as usize].id).key;
            let order = key.cmp(&text[..key.len().min(text.len())]);
            if bound.closes() { order.is_lt() } else { order.is_le() }
        });
        *finger = passed as u32;
        let bound = self.bounds[passed.checked_sub(1)?];
        let mut key = self.key(bound.rank())?;
        if bound.closes() {
            key = self.key(key.parent)?;
        }
        if block.has_word_at(start + pairs.get(key.id).key.len()) {
            key = self.key(key.word_parent)?;
        }
        Some(Match::new(start..start + pairs.get(key.id).key.len(), key.id))
    }

    fn key(&self, rank: Rank) -> Option<&NestedKey> {
        self.keys.get(rank.0 as usize)
    }
}

/// The partition point of `bounds`, found by steps that grow from `guess`.
#[inline]
fn partition_point_near(
    bounds: &[Bound],
    guess: usize,
    is_passed: impl Fn(&Bound) -> bool,
) -> usize {
    let mut low = guess;
    let mut high = guess;
    let mut step = 1;
    while low > 0 && !is_passed(&bounds[low - 1]) {
        high = low - 1;
        low = low.saturating_sub(step);
        step *= 8;
    }
    while high < bounds.len() && is_passed(&bounds[high]) {
        low = high + 1;
        high = bounds.len().min(high + step);
        step *= 8;
    }
    low + bounds[low..high].partition_point(is_passed)
}
