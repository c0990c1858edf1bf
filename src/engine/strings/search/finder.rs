//! Choosing the way to search, for a table and then for each block.

use std::sync::OnceLock;

use super::{
    automaton::{Automaton, States},
    block::{Block, Edges, Match, Next},
    heads::{FixedHeads, WordHeads},
    lookup::Lookup,
    shape::Shape,
    sieve::Sieve,
    unfinished::Unfinished,
    words::WordMarker,
};
use crate::{
    engine::strings::dictionary::Dictionary,
    kernels::{Backend, Marks, Offsets},
};

/// The automaton is faster where more than one byte in this many is a start.
const NEEDS_AUTOMATON: usize = 8;

/// It is not worth making for a shorter block.
const MIN_AUTOMATON_BLOCK: usize = 1024;

/// Keys of more bytes rarely fit an automaton.
const MAX_AUTOMATON_KEYS_LEN: usize = 256 * 1024;

pub(in crate::engine::strings) struct Search {
    shape: Shape,
    sieve: Sieve,
    way: Way,
    lookup: Lookup,
    unfinished: Unfinished,
}

enum Way {
    Anywhere { heads: FixedHeads, automaton: OnceLock<Option<Automaton>> },
    Words { heads: WordHeads, marker: WordMarker },
}

impl Search {
    /// For whole words, the keys must be UTF-8.
    pub(in crate::engine::strings) fn new(keys: Dictionary, edges: Edges) -> Search {
        let pairs = keys.pairs();
        let shape = Shape::of(pairs);
        let sieve = match edges {
            Edges::Anywhere => Sieve::fine(pairs, &shape),
            Edges::Words => Sieve::coarse(pairs, &shape),
        };
        let way = match edges {
            Edges::Anywhere => {
                Way::Anywhere { heads: FixedHeads::new(pairs, &shape), automaton: OnceLock::new() }
            }
            Edges::Words => Way::Words { heads: WordHeads::new(pairs), marker: WordMarker::new() },
        };
        Search {
            sieve,
            way,
            unfinished: Unfinished::new(&shape, edges),
            lookup: Lookup::new(keys, &shape),
            shape,
        }
    }

    /// The most bytes of a block that are left unsettled.
    pub(in crate::engine::strings) fn max_held(&self) -> usize {
        self.unfinished.max_len
    }

    /// Whether a match may still be undecided after `byte`.
    pub(in crate::engine::strings) fn is_open_after(&self, byte: u8) -> bool {
        self.unfinished.is_open_after(byte)
    }

    pub(in crate::engine::strings) fn ends_key(&self, byte: u8) -> bool {
        self.shape.is_last[usize::from(byte)]
    }

    fn new_automaton(&self) -> Option<Automaton> {
        if self.shape.total_len() > MAX_AUTOMATON_KEYS_LEN {
            return None;
        }
        Automaton::new(self.lookup.keys.pairs(), &self.shape)
    }
}

/// The state of a search on one stream, and the buffers that it reuses.
pub(in crate::engine::strings) struct Searcher {
    is_after_word: bool,
    blocks_of_grams: usize,
    starts: Marks,
    /// The words of the block, or else what the sieve needs.
    other_marks: Marks,
    offsets: Offsets,
    states: Option<Box<States>>,
    pub(in crate::engine::strings) matches: Vec<Match>,
}

impl Searcher {
    pub(in crate::engine::strings) fn new() -> Searcher {
        Searcher {
            is_after_word: false,
            blocks_of_grams: 0,
            starts: Marks::default(),
            other_marks: Marks::default(),
            offsets: Offsets::default(),
            states: None,
            matches: Vec::with_capacity(Offsets::BLOCK),
        }
    }

    pub(in crate::engine::strings) fn reset(&mut self) {
        self.is_after_word = false;
    }

    /// Finds the matches in as much of `text` as is settled, and returns the length of that. The
    /// next block starts with the rest.
    pub(in crate::engine::strings) fn find(
        &mut self,
        search: &Search,
        backend: Backend,
        text: &[u8],
        next: Next,
    ) -> usize {
        let Searcher { starts, other_marks, offsets, states, matches, .. } = self;
        let Search { sieve, lookup, unfinished, .. } = search;
        let mut block = Block { text, words: None, is_after_word: self.is_after_word };
        matches.clear();
        sieve.mark(backend, text, starts, other_marks, &mut self.blocks_of_grams);
        match &search.way {
            Way::Words { heads, marker } => {
                marker.mark(backend, text, other_marks, offsets);
                starts.keep_run_starts(backend, other_marks, block.is_after_word, heads.min_len);
                block.words = Some(other_marks);
                let starts = starts.list(backend, offsets);
                lookup.find(backend, heads, block, starts, matches);
            }
            Way::Anywhere { heads, automaton } => {
                let starts = starts.list(backend, offsets);
                if starts.len() > text.len() / NEEDS_AUTOMATON
                    && text.len() >= MIN_AUTOMATON_BLOCK
                    && let Some(automaton) = automaton.get_or_init(|| search.new_automaton())
                {
                    let states = states.get_or_insert_with(|| Box::new([Default::default(); _]));
                    automaton.find(text, starts, states, matches);
                } else {
                    lookup.find(backend, heads, block, starts, matches);
                }
            }
        }
        let settled = unfinished.settle(lookup.keys.pairs(), block, next, matches);
        self.is_after_word = next != Next::End && block.has_word_before(settled);
        settled
    }
}
