//! Finding the longest key at every offset, with one look-up for each byte.
//!
//! This is an Aho-Corasick automaton of the *reversed* keys, run backwards over the text. Its state
//! at an offset then knows the longest key that starts there. A forward search, such as that of the
//! `aho-corasick` crate, must look ahead again after each match: with the keys `a` and `aaa…ab`,
//! 256 steps for every `a`.

use std::collections::VecDeque;

use super::{
    block::{KeyStats, Match},
    pairs::{Pair, PairId, Pairs},
};

/// A larger table of transitions would take too long to make, and too much of the caches.
const MAX_TRANSITIONS: usize = 2 * 1024 * 1024;

/// The stretches of a block that are walked side by side. Each step waits for a look-up, and those
/// of different stretches overlap.
const LANES: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
struct StateId(u16);

impl StateId {
    const START: StateId = StateId(0);

    fn index(self) -> usize {
        self.0.into()
    }
}

/// Room for the state at each offset of a block.
#[derive(Default)]
pub(super) struct States(Vec<StateId>);

#[derive(Clone, Copy)]
struct LongestKey {
    /// The key's length, or 0 if no key starts here.
    len: u16,
    id: PairId,
}

impl LongestKey {
    const NONE: LongestKey = LongestKey { len: 0, id: PairId::FIRST };
}

pub(super) struct Automaton {
    /// For each state, a row of next states, indexed by the byte's class.
    transitions: Vec<StateId>,
    longest_keys: Vec<LongestKey>,
    /// The bytes that are in no key share class 0. Each other byte has its own.
    classes: [u16; 256],
    class_count: usize,
    max_key_len: usize,
}

impl Automaton {
    /// `None` if the table is too large.
    pub(super) fn new(pairs: &Pairs, stats: &KeyStats) -> Option<Automaton> {
        let mut automaton = Automaton {
            transitions: Vec::new(),
            longest_keys: Vec::new(),
            classes: [0; 256],
            class_count: 1,
            max_key_len: stats.max_len,
        };
        for byte in (0..256).filter(|&byte| stats.is_inner[byte] || stats.is_last[byte]) {
            automaton.classes[byte] = automaton.class_count as u16;
            automaton.class_count += 1;
        }
        automaton.add_state()?;
        pairs.iter().try_for_each(|pair| automaton.add_key(pair))?;
        automaton.add_fallbacks();
        Some(automaton)
    }

    fn add_state(&mut self) -> Option<StateId> {
        let state = StateId(self.longest_keys.len().try_into().ok()?);
        let len = Some(self.transitions.len() + self.class_count)
            .filter(|&len| len <= MAX_TRANSITIONS)?;
        self.transitions.resize(len, StateId::START);
        self.longest_keys.push(LongestKey::NONE);
        Some(state)
    }

    /// Until the fallbacks are added, the transitions are a tree, and the start stands for none.
    fn add_key(&mut self, pair: Pair<'_>) -> Option<()> {
        let mut state = StateId::START;
        for &byte in pair.key.iter().rev() {
            let transition = self.transition(state, byte);
            if self.transitions[transition] == StateId::START {
                self.transitions[transition] = self.add_state()?;
            }
            state = self.transitions[transition];
        }
        self.longest_keys[state.index()] = LongestKey { len: pair.key.len() as u16, id: pair.id };
        Some(())
    }

    /// A state's *fallback* is that of the longest proper suffix of its path. The state takes what
    /// it lacks from there. That is nearer the start, so going breadth first finds it complete.
    fn add_fallbacks(&mut self) {
        let first_row = self.transitions[..self.class_count].iter().copied();
        let children = first_row.filter(|&child| child != StateId::START);
        let mut queue: VecDeque<_> = children.map(|child| (child, StateId::START)).collect();
        while let Some((state, fallback)) = queue.pop_front() {
            if self.longest_keys[state.index()].len == 0 {
                self.longest_keys[state.index()] = self.longest_keys[fallback.index()];
            }
            for class in 0..self.class_count {
                let after_fallback = self.transitions[fallback.index() * self.class_count + class];
                match &mut self.transitions[state.index() * self.class_count + class] {
                    none @ &mut StateId::START => *none = after_fallback,
                    child => queue.push_back((*child, after_fallback)),
                }
            }
        }
    }

    /// Appends the longest key at each of `candidates` that is not inside an earlier match.
    #[inline(never)]
    pub(super) fn find(
        &self,
        text: &[u8],
        candidates: &[u16],
        states: &mut States,
        matches: &mut Vec<Match>,
    ) {
        let States(states) = states;
        states.resize(text.len(), StateId::START);
        self.visit(text, states);
        // Each start is written, and counted only if it is a match. So no branch depends on the
        // text.
        matches.resize(candidates.len(), Match::new(0..0, PairId::FIRST));
        let mut count = 0;
        let mut matched_to = 0;
        for start in candidates.iter().map(|&start| usize::from(start)) {
            let key = self.longest_keys[states[start].index()];
            let end = start + usize::from(key.len);
            let is_match = (start >= matched_to) & (key.len > 0);
            matches[count] = Match::new(start..end, key.id);
            count += usize::from(is_match);
            matched_to = std::hint::select_unpredictable(is_match, end, matched_to);
        }
        matches.truncate(count);
    }

    /// Fills `states` for all of `text`.
    #[inline(never)]
    fn visit(&self, text: &[u8], states: &mut [StateId]) {
        let stretch = text.len() / LANES;
        let mut state = StateId::START;
        for at in (LANES * stretch..text.len()).rev() {
            state = self.next(state, text[at]);
            states[at] = state;
        }
        let state_at = |at: usize| {
            let ahead = &text[at..text.len().min(at + self.max_key_len)];
            ahead.iter().rfold(StateId::START, |state, &byte| self.next(state, byte))
        };
        let mut lanes: [_; LANES] = std::array::from_fn(|lane| state_at((lane + 1) * stretch));
        for at in (0..stretch).rev() {
            for (lane, state) in lanes.iter_mut().enumerate() {
                *state = self.next(*state, text[lane * stretch + at]);
                states[lane * stretch + at] = *state;
            }
        }
    }

    /// The state for the offset before `state`'s, which holds `byte`.
    #[inline(always)]
    fn next(&self, state: StateId, byte: u8) -> StateId {
        self.transitions[self.transition(state, byte)]
    }

    #[inline(always)]
    fn transition(&self, state: StateId, byte: u8) -> usize {
        state.index() * self.class_count + usize::from(self.classes[usize::from(byte)])
    }
}
