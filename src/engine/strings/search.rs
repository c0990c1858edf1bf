//! From the bytes that could start a key to the keys that do start there.
//!
//! A sieve drops most false starts. The automaton then visits those that are left, or, if they are
//! many, every byte of the block.

use super::{
    automaton::{Automaton, StateId},
    pairs::{Pair, PairId, Pairs},
    sieve::Sieve,
};
use crate::kernels::Offsets;

const BLOCK: usize = Offsets::BLOCK;

/// With more starts in a block, as in a transliteration, the sieve drops too few to pay.
const MAX_SIEVED_STARTS: usize = BLOCK / 3;

/// With more starts in a block, it is faster to visit every byte.
const MAX_VISITED_STARTS: usize = BLOCK / 16;

/// The stretches of a block that are walked side by side. Each step waits for a look-up, and those
/// of different stretches overlap.
const LANES: usize = 4;

pub(super) struct Search {
    pub(super) pairs: Pairs,
    /// In the order of their keys.
    sorted: Vec<PairId>,
    pub(super) max_key_len: usize,
    sieve: Sieve,
    automaton: Automaton,
}

/// The longest key at an offset of a block. An empty one marks where more input could make a key.
#[derive(Clone, Copy)]
pub(super) struct Match {
    pub(super) start: u16,
    pub(super) pair: Pair,
}

/// The buffers that a search reuses.
pub(super) struct Scratch {
    /// The automaton's state at each offset that was visited.
    states: [StateId; BLOCK],
    matches: Vec<Match>,
}

impl Scratch {
    pub(super) fn new() -> Box<Scratch> {
        Box::new(Scratch { states: [StateId::START; BLOCK], matches: Vec::with_capacity(BLOCK) })
    }
}

impl Search {
    pub(super) fn new(mut pairs: Pairs) -> Search {
        pairs.pad();
        let sorted = pairs.sorted_ids();
        Search {
            max_key_len: pairs.keys().map(<[u8]>::len).max().expect("there is a key"),
            sieve: Sieve::new(&pairs, &sorted),
            automaton: Automaton::new(&pairs),
            sorted,
            pairs,
        }
    }

    /// The matches at `starts`, which lie in the first block of `text`. They may overlap.
    pub(super) fn find<'a>(
        &self,
        text: &[u8],
        mut starts: &mut [u16],
        scratch: &'a mut Scratch,
    ) -> &'a [Match] {
        let Scratch { states, matches } = scratch;
        if starts.len() <= MAX_SIEVED_STARTS {
            starts = retain(starts, |start| self.sieve.may_start_key(&text[start..]));
        }
        if starts.len() > MAX_VISITED_STARTS && text.len() >= BLOCK {
            self.visit_all(text, states);
        } else {
            self.visit_starts(text, starts, states);
        }
        // The remainder changes nothing, but spares a bounds check.
        let key_at = |start: usize| self.automaton.longest_key(states[start % BLOCK]);
        let near_end = self.near_end(text);
        let starts = retain(starts, |start| (key_at(start) != PairId::NONE) | (start >= near_end));
        let to_match = |&start: &u16| Match { start, pair: self.pairs.get(key_at(start.into())) };
        matches.clear();
        matches.extend(starts.iter().map(to_match));
        matches
    }

    /// Fills `states` at `starts`, and jumps over the text that is too far from any to be in a key.
    #[inline(never)]
    fn visit_starts(&self, text: &[u8], starts: &[u16], states: &mut [StateId]) {
        let mut state = StateId::START;
        let mut at = text.len();
        for &start in starts.iter().rev() {
            let start = usize::from(start);
            if start + self.max_key_len < at {
                state = StateId::START;
                at = start + self.max_key_len;
            }
            state = self.automaton.walk(state, &text[start..at]);
            at = start;
            states[start] = state;
        }
    }

    /// Fills all of `states` for a whole block, with no branch that depends on the text.
    #[inline(never)]
    fn visit_all(&self, text: &[u8], states: &mut [StateId; BLOCK]) {
        const STRETCH: usize = BLOCK / LANES;
        let block = &text[..BLOCK];
        let state_at = |at: usize| {
            let end = text.len().min(at + self.max_key_len);
            self.automaton.walk(StateId::START, &text[at..end])
        };
        let mut lanes: [_; LANES] = std::array::from_fn(|lane| state_at((lane + 1) * STRETCH));
        for at in (0..STRETCH).rev() {
            for (lane, state) in lanes.iter_mut().enumerate() {
                *state = self.automaton.next(*state, block[lane * STRETCH + at]);
            }
            for (lane, state) in lanes.into_iter().enumerate() {
                states[lane * STRETCH + at] = state;
            }
        }
    }

    /// The offset from which a key could run past the end of `text`.
    pub(super) fn near_end(&self, text: &[u8]) -> usize {
        (text.len() + 1).saturating_sub(self.max_key_len)
    }

    /// Whether some key starts with `tail`, and is longer.
    #[cold]
    pub(super) fn has_longer_key(&self, tail: &[u8]) -> bool {
        let next = self.sorted.partition_point(|&id| self.pairs.key(id) <= tail);
        self.sorted.get(next).is_some_and(|&id| self.pairs.key(id).starts_with(tail))
    }
}

/// Moves the offsets to `keep` to the front, with no branch for each that is dropped.
#[inline(never)]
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
