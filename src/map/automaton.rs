//! Finding the longest key that starts at a position, in constant time for each input byte.
//!
//! This is an Aho-Corasick automaton of the *reversed* keys, run backwards over the text. Its state
//! at a position then knows the longest key that starts there. A forward search must look ahead
//! again after each match: with the keys `a` and `aaa…ab`, 256 steps for every `a`.
//!
//! The `aho-corasick` crate lists every match in every state, which for nested keys takes up to
//! 256 times the memory. Here a state has 13 bytes, and there is at most one for each key byte.

use super::pairs::{PairId, Pairs, leading_word};

pub(super) type State = u32;

pub(super) const START: State = 0;

/// What [`Automaton::longest`] gives where no key starts.
pub(super) const NO_PAIR: PairId = PairId::MAX;

/// The most entries in the table of ready transitions.
const DENSE_ENTRIES: usize = 1 << 19;

/// States are numbered breadth first, so the children of one are consecutive, and the shallow
/// states, where the search spends its time, come first.
#[derive(Debug)]
pub(super) struct Automaton {
    /// The byte that leads to each state from its parent.
    labels: Vec<u8>,
    /// The children of `s` are `children[s]..children[s + 1]`.
    children: Vec<State>,
    /// The state of the longest proper suffix of each state's path.
    fallbacks: Vec<State>,
    longest: Vec<PairId>,
    /// For the first states, a row of `width` next states, indexed by the byte's class.
    dense: Vec<State>,
    classes: [u16; 256],
    width: usize,
}

/// A key during the build. It carries its next eight labels, so that a large table is visited at
/// random, and sorted, only at every eighth level.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Key {
    /// The first in the top byte, and zeros after the last.
    labels: u64,
    len: u16,
    id: PairId,
}

impl Automaton {
    pub(super) fn new(pairs: &Pairs) -> Automaton {
        let (mut classes, mut width) = ([0; 256], 1);
        for &byte in pairs.ids().flat_map(|id| pairs.key(id)) {
            if classes[usize::from(byte)] == 0 {
                classes[usize::from(byte)] = width as u16;
                width += 1;
            }
        }
        let mut automaton = Automaton {
            labels: vec![0],
            children: vec![1],
            fallbacks: vec![START],
            longest: vec![NO_PAIR],
            dense: Vec::new(),
            classes,
            width,
        };
        // Each state of a level has the keys that go on below it, as a slice of `keys`.
        let key = |id| Key { labels: 0, len: pairs.key(id).len() as u16, id };
        let mut keys: Vec<Key> = pairs.ids().map(key).collect();
        let (mut level, mut depth) = (vec![&mut keys[..]], 0);
        while !level.is_empty() {
            let mut next_level = Vec::new();
            for below in level {
                automaton.add_children(pairs, below, depth, &mut next_level);
            }
            (level, depth) = (next_level, depth + 1);
        }
        automaton
    }

    /// Gives the next state without children its own. All states before it are complete.
    fn add_children<'a>(
        &mut self,
        pairs: &Pairs,
        below: &'a mut [Key],
        depth: usize,
        next_level: &mut Vec<&'a mut [Key]>,
    ) {
        let state = self.children.len() - 1;
        if depth.is_multiple_of(8) {
            for key in below.iter_mut() {
                key.labels = leading_word(pairs.key(key.id).iter().rev().skip(depth));
            }
            below.sort_unstable();
        }
        let label = |key: &Key| key.labels.to_be_bytes()[depth % 8];
        for keys in below.chunk_by_mut(|a, b| label(a) == label(b)) {
            // A key that ends here sorts before those that go on.
            let (label, ends_here) = (label(&keys[0]), usize::from(keys[0].len) == depth + 1);
            let fallback = if depth == 0 { START } else { self.next(self.fallbacks[state], label) };
            self.labels.push(label);
            self.fallbacks.push(fallback);
            self.longest.push(if ends_here { keys[0].id } else { self.longest(fallback) });
            next_level.push(&mut keys[usize::from(ends_here)..]);
        }
        self.children.push(self.labels.len() as State);

        let row = state * self.width;
        if row + self.width <= DENSE_ENTRIES {
            let inherited = self.fallbacks[state] as usize * self.width;
            self.dense.resize(row + self.width, START);
            self.dense.copy_within(inherited..inherited + self.width, row);
            for child in self.children[state]..self.children[state + 1] {
                let class = self.classes[usize::from(self.labels[child as usize])];
                self.dense[row + usize::from(class)] = child;
            }
        }
    }

    /// The state for the position before `state`'s, which holds `byte`.
    #[inline]
    pub(super) fn next(&self, state: State, byte: u8) -> State {
        self.ready(state, byte).unwrap_or_else(|| self.search(state, byte))
    }

    #[inline]
    fn ready(&self, state: State, byte: u8) -> Option<State> {
        let at = u64::from(state) * self.width as u64 + u64::from(self.classes[usize::from(byte)]);
        self.dense.get(usize::try_from(at).ok()?).copied()
    }

    /// For a state that has no row of ready transitions.
    #[cold]
    fn search(&self, mut state: State, byte: u8) -> State {
        loop {
            let at = state as usize;
            let (first, end) = (self.children[at], self.children[at + 1]);
            match self.labels[first as usize..end as usize].binary_search(&byte) {
                Ok(child) => return first + child as State,
                Err(_) => state = self.fallbacks[at],
            }
            if let Some(next) = self.ready(state, byte) {
                return next;
            }
        }
    }

    /// The state for the start of `bytes`, if `state` is that for their end.
    #[inline]
    pub(super) fn walk(&self, state: State, bytes: &[u8]) -> State {
        bytes.iter().rfold(state, |state, &byte| self.next(state, byte))
    }

    #[inline]
    pub(super) fn longest(&self, state: State) -> PairId {
        self.longest[state as usize]
    }
}
