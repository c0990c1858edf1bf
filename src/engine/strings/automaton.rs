//! Finding the longest key that starts at a position, in constant time for each input byte.
//!
//! This is an Aho-Corasick automaton of the *reversed* keys, run backwards over the text. Its state
//! at a position then knows the longest key that starts there. A forward search must look ahead
//! again after each match: with the keys `a` and `aaa…ab`, 256 steps for every `a`.
//!
//! The `aho-corasick` crate lists every match in every state, which for nested keys takes up to
//! 256 times the memory. Here a state has 13 bytes, and there is at most one for each key byte.

use std::ops::Range;

use super::pairs::{PairId, Pairs, leading_word};

/// The most entries in the table of ready transitions.
const DENSE_ENTRIES: usize = 1 << 19;

/// States are numbered breadth first, so the children of one are consecutive, and the shallow
/// states, where the search spends its time, come first.
#[derive(Clone, Copy, Debug)]
pub(super) struct StateId(u32);

impl StateId {
    pub(super) const START: StateId = StateId(0);

    fn new(index: usize) -> StateId {
        debug_assert!(u32::try_from(index).is_ok());
        StateId(index as u32)
    }

    fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Debug)]
pub(super) struct Automaton {
    /// The byte that leads to each state from its parent.
    labels: Vec<u8>,
    /// The children of a state end where those of the next one start.
    first_children: Vec<StateId>,
    /// The state of the longest proper suffix of each state's path.
    fallbacks: Vec<StateId>,
    longest_keys: Vec<PairId>,
    /// For the first states, a row of next states, indexed by the byte's class.
    dense: Vec<StateId>,
    /// The bytes that are in no key share class 0. Each other byte has its own.
    classes: [u16; 256],
    class_count: usize,
}

/// A key during the build. It carries its next eight labels, so that a large table is visited at
/// random, and sorted, only at every eighth level.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct PendingKey {
    /// The first in the top byte, and zeros after the last.
    labels: u64,
    len: u16,
    id: PairId,
}

impl Automaton {
    pub(super) fn new(pairs: &Pairs) -> Automaton {
        let mut automaton = Automaton {
            labels: vec![0],
            first_children: vec![StateId::new(1)],
            fallbacks: vec![StateId::START],
            longest_keys: vec![PairId::NONE],
            dense: Vec::new(),
            classes: [0; 256],
            class_count: 1,
        };
        automaton.assign_classes(pairs);
        let pending = |id| PendingKey { labels: 0, len: pairs.key(id).len() as u16, id };
        let mut keys: Vec<PendingKey> = pairs.ids().map(pending).collect();
        // For each state at one depth, the keys that go on below it, as a slice of `keys`.
        let mut level = vec![&mut keys[..]];
        let mut depth = 0;
        while !level.is_empty() {
            let mut next_level = Vec::new();
            for keys_below in level {
                automaton.add_children(pairs, keys_below, depth, &mut next_level);
            }
            level = next_level;
            depth += 1;
        }
        automaton
    }

    fn assign_classes(&mut self, pairs: &Pairs) {
        for &byte in pairs.keys().flatten() {
            let class = &mut self.classes[usize::from(byte)];
            if *class == 0 {
                *class = self.class_count as u16;
                self.class_count += 1;
            }
        }
    }

    /// Gives the next state without children its own. All states before it are complete.
    fn add_children<'a>(
        &mut self,
        pairs: &Pairs,
        keys_below: &'a mut [PendingKey],
        depth: usize,
        next_level: &mut Vec<&'a mut [PendingKey]>,
    ) {
        let parent = StateId::new(self.first_children.len() - 1);
        if depth.is_multiple_of(8) {
            for key in keys_below.iter_mut() {
                key.labels = leading_word(pairs.key(key.id).iter().rev().skip(depth));
            }
            keys_below.sort_unstable();
        }
        let label_of = |key: &PendingKey| key.labels.to_be_bytes()[depth % 8];
        for keys in keys_below.chunk_by_mut(|a, b| label_of(a) == label_of(b)) {
            let label = label_of(&keys[0]);
            let fallback = if depth == 0 {
                StateId::START
            } else {
                self.next(self.fallbacks[parent.index()], label)
            };
            self.labels.push(label);
            self.fallbacks.push(fallback);
            // A key that ends here sorts before those that go on.
            if usize::from(keys[0].len) == depth + 1 {
                self.longest_keys.push(keys[0].id);
                next_level.push(&mut keys[1..]);
            } else {
                self.longest_keys.push(self.longest_key(fallback));
                next_level.push(keys);
            }
        }
        self.first_children.push(StateId::new(self.labels.len()));
        self.add_dense_row(parent);
    }

    /// The row is that of the state's fallback, with the state's own children put in.
    fn add_dense_row(&mut self, state: StateId) {
        let row = state.index() * self.class_count;
        if row + self.class_count > DENSE_ENTRIES {
            return;
        }
        let fallback_row = self.fallbacks[state.index()].index() * self.class_count;
        self.dense.resize(row + self.class_count, StateId::START);
        self.dense.copy_within(fallback_row..fallback_row + self.class_count, row);
        for child in self.children(state) {
            let class = self.classes[usize::from(self.labels[child])];
            self.dense[row + usize::from(class)] = StateId::new(child);
        }
    }

    /// The indices of the children of `state`, which are in the order of their labels.
    fn children(&self, state: StateId) -> Range<usize> {
        self.first_children[state.index()].index()..self.first_children[state.index() + 1].index()
    }

    /// The state for the position before `state`'s, which holds `byte`.
    #[inline]
    pub(super) fn next(&self, state: StateId, byte: u8) -> StateId {
        self.next_in_dense(state, byte).unwrap_or_else(|| self.next_by_search(state, byte))
    }

    #[inline]
    fn next_in_dense(&self, state: StateId, byte: u8) -> Option<StateId> {
        let row = u64::from(state.0) * self.class_count as u64;
        let index = row + u64::from(self.classes[usize::from(byte)]);
        self.dense.get(usize::try_from(index).ok()?).copied()
    }

    /// For a state that has no row of ready transitions.
    #[cold]
    fn next_by_search(&self, mut state: StateId, byte: u8) -> StateId {
        loop {
            let children = self.children(state);
            if let Ok(nth) = self.labels[children.clone()].binary_search(&byte) {
                return StateId::new(children.start + nth);
            }
            state = self.fallbacks[state.index()];
            if let Some(next) = self.next_in_dense(state, byte) {
                return next;
            }
        }
    }

    /// The state for the start of `bytes`, if `state` is that for their end.
    #[inline]
    pub(super) fn walk(&self, state: StateId, bytes: &[u8]) -> StateId {
        bytes.iter().rfold(state, |state, &byte| self.next(state, byte))
    }

    /// The longest key that starts at the position of `state`, or [`PairId::NONE`].
    #[inline]
    pub(super) fn longest_key(&self, state: StateId) -> PairId {
        self.longest_keys[state.index()]
    }
}
