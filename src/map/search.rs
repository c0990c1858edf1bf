//! From the bytes that could start a key to the keys that do start there.
//!
//! A sieve drops most false starts. The automaton then hops between those that are left, or, if
//! they are many, sweeps the whole block.

use super::{
    automaton::{Automaton, NO_PAIR, START, State},
    pairs::{Pair, PairId, Pairs},
};
use crate::kernels::{ByteSet, Positions};

const BLOCK: usize = Positions::BLOCK;

/// How many bytes of a key the sieve looks at.
const SIEVED: usize = 3;

/// The stretches of a block that a sweep walks side by side. Each step waits for a look-up, and
/// those of different stretches overlap.
const LANES: usize = 4;

pub(super) struct Search {
    automaton: Automaton,
    sorted: Vec<PairId>,
    longest: usize,
    /// The keys are dealt into 64 groups. For each place and byte, those with a key that fits.
    sieve: [[u64; 256]; SIEVED],
    /// The bytes after which some key goes on.
    pub(super) unfinished: ByteSet,
}

/// The longest key at an offset of a block. An empty one marks where more input could make a key.
#[derive(Clone, Copy, Default)]
pub(super) struct Match {
    pub(super) start: u16,
    pub(super) pair: Pair,
}

/// The buffers that a search reuses.
pub(super) struct Scratch {
    /// The automaton's state at each offset that was asked about.
    states: [State; BLOCK],
    matches: Vec<Match>,
}

impl Scratch {
    pub(super) fn new() -> Box<Scratch> {
        Box::new(Scratch { states: [START; BLOCK], matches: Vec::with_capacity(BLOCK) })
    }
}

impl Search {
    pub(super) fn new(pairs: &Pairs, longest: usize) -> Search {
        let sorted = pairs.sorted_ids();
        let (mut sieve, mut unfinished) = ([[0; 256]; SIEVED], [false; 256]);
        // Neighbours in this order share their first bytes, so a group lets little else through.
        for (group, ids) in sorted.chunks(sorted.len().div_ceil(64)).enumerate() {
            for (place, groups) in sieve.iter_mut().enumerate() {
                for &id in ids {
                    let Some(&byte) = pairs.key(id).get(place) else {
                        groups.iter_mut().for_each(|groups| *groups |= 1 << group);
                        break;
                    };
                    groups[usize::from(byte)] |= 1 << group;
                }
            }
        }
        for &byte in pairs.ids().flat_map(|id| pairs.key(id).iter().rev().skip(1)) {
            unfinished[usize::from(byte)] = true;
        }
        let unfinished = ByteSet::new(|byte| unfinished[usize::from(byte)]);
        Search { automaton: Automaton::new(pairs), sorted, longest, sieve, unfinished }
    }

    /// The matches at `starts`, which lie in the first block of `text`. They may overlap.
    pub(super) fn find<'a>(
        &self,
        pairs: &Pairs,
        text: &[u8],
        mut starts: &mut [u16],
        scratch: &'a mut Scratch,
    ) -> &'a [Match] {
        let Scratch { states, matches } = scratch;
        // Where nearly every character starts a key, as in a transliteration, a sieve drops none.
        if starts.len() <= BLOCK / 3 {
            starts = retain(starts, |start| self.may_start_key(&text[start..]));
        }
        if starts.len() > BLOCK / 16 && text.len() >= BLOCK {
            self.sweep(text, states);
        } else {
            self.hop(text, starts, states);
        }
        let id = |start: usize| self.automaton.longest(states[start % BLOCK]);
        let unsettled = self.unsettled(text);
        let starts = retain(starts, |start| (id(start) != NO_PAIR) | (start >= unsettled));
        matches.clear();
        matches
            .extend(starts.iter().map(|&start| Match { start, pair: pairs.get(id(start.into())) }));
        matches
    }

    #[inline]
    fn may_start_key(&self, tail: &[u8]) -> bool {
        tail.first_chunk::<SIEVED>().is_none_or(|bytes| {
            let groups = self.sieve.iter().zip(bytes).map(|(all, &byte)| all[usize::from(byte)]);
            groups.fold(!0, |a, b| a & b) != 0
        })
    }

    /// For few starts: jumps over the text that is too far from any to be part of a key.
    #[inline(never)]
    fn hop(&self, text: &[u8], starts: &[u16], states: &mut [State]) {
        let (mut state, mut at) = (START, text.len());
        for start in starts.iter().rev().map(|&start| usize::from(start)) {
            if start + self.longest < at {
                (state, at) = (START, start + self.longest);
            }
            (state, at) = (self.automaton.walk(state, &text[start..at]), start);
            states[start] = state;
        }
    }

    /// For many starts in a whole block: fills all of `states`, with no branch that depends on the text.
    #[inline(never)]
    fn sweep(&self, text: &[u8], states: &mut [State; BLOCK]) {
        let state_at =
            |at: usize| self.automaton.walk(START, &text[at..text.len().min(at + self.longest)]);
        const STRETCH: usize = BLOCK / LANES;
        let block = &text[..BLOCK];
        let mut lanes: [_; LANES] = std::array::from_fn(|lane| state_at((lane + 1) * STRETCH));
        for step in (0..STRETCH).rev() {
            for (lane, state) in lanes.iter_mut().enumerate() {
                *state = self.automaton.next(*state, block[lane * STRETCH + step]);
            }
            for (lane, state) in lanes.into_iter().enumerate() {
                states[lane * STRETCH + step] = state;
            }
        }
    }

    /// The offset from which a key could run past the end of `text`.
    pub(super) fn unsettled(&self, text: &[u8]) -> usize {
        (text.len() + 1).saturating_sub(self.longest)
    }

    /// Whether more input could make `tail` a longer key.
    #[cold]
    pub(super) fn may_grow(&self, pairs: &Pairs, tail: &[u8]) -> bool {
        let next = self.sorted.partition_point(|&id| pairs.key(id) <= tail);
        self.sorted.get(next).is_some_and(|&id| pairs.key(id).starts_with(tail))
    }
}

/// Moves the offsets to `keep` to the front, with no branch for each that is dropped.
#[inline(never)]
fn retain(offsets: &mut [u16], keep: impl Fn(usize) -> bool) -> &mut [u16] {
    let mut len = 0;
    for at in (0..offsets.len()).step_by(64) {
        // The verdicts come first, so that no look-up waits for the address of a store.
        let group = offsets[at..].iter().take(64).rev();
        let mut kept =
            group.fold(0, |kept: u64, &offset| kept << 1 | u64::from(keep(offset.into())));
        while kept != 0 {
            offsets[len] = offsets[at + kept.trailing_zeros() as usize];
            (len, kept) = (len + 1, kept & (kept - 1));
        }
    }
    &mut offsets[..len]
}
