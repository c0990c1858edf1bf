//! Choosing the way to search, for a table and then for each block.

use super::{
    automaton::{Automaton, States},
    block::{Block, Edges, Match, Next},
    heads::{FixedHeads, WordHeads},
    lookup::{Lookup, LookupState},
    shape::Shape,
    sieve::{Sieve, SieveState},
    unfinished::Unfinished,
    words::WordMarker,
};
use crate::{
    engine::strings::dictionary::Dictionary,
    kernels::{Backend, Marks, Offsets},
};

/// The automaton is faster where more than one byte in this many is a start.
const NEEDS_AUTOMATON: usize = 8;

pub(crate) struct Search {
    /// Whether each byte is the last of some key.
    is_last: [bool; 256],
    sieve: Sieve,
    way: Way,
    lookup: Lookup,
    unfinished: Unfinished,
}

enum Way {
    /// Only a small table has an automaton.
    Anywhere {
        heads: FixedHeads,
        automaton: Option<Box<Automaton>>,
    },
    Words {
        heads: WordHeads,
        marker: Box<WordMarker>,
    },
}

impl Search {
    /// For whole words, the keys must be UTF-8.
    pub(crate) fn new(keys: Dictionary, edges: Edges) -> Search {
        let pairs = keys.pairs();
        let shape = Shape::of(pairs);
        let way = match edges {
            Edges::Anywhere => Way::Anywhere {
                heads: FixedHeads::new(pairs, &shape),
                automaton: Automaton::new(pairs, &shape).map(Box::new),
            },
            Edges::Words(strays) => Way::Words {
                heads: WordHeads::new(pairs),
                marker: Box::new(WordMarker::new(strays)),
            },
        };
        Search {
            sieve: Sieve::new(pairs, &shape, edges),
            way,
            unfinished: Unfinished::new(pairs, &shape, edges),
            lookup: Lookup::new(keys, &shape),
            is_last: shape.is_last,
        }
    }

    /// The most bytes of a block that are left unsettled.
    pub(crate) fn max_held(&self) -> usize {
        self.unfinished.max_len
    }

    /// Whether a match may still be undecided after `byte`.
    pub(crate) fn is_open_after(&self, byte: u8) -> bool {
        self.unfinished.is_open_after(byte)
    }

    pub(crate) fn ends_key(&self, byte: u8) -> bool {
        self.is_last[usize::from(byte)]
    }
}

/// The state of a search on one stream, and the buffers that it reuses.
#[derive(Default)]
pub(crate) struct Searcher {
    is_after_word: bool,
    sieve_state: SieveState,
    lookup_state: LookupState,
    starts: Marks,
    words: Marks,
    offsets: Offsets,
    states: States,
    pub(crate) matches: Vec<Match>,
    /// Whether the last block has stray bytes that end words.
    pub(crate) has_strays: bool,
}

impl Searcher {
    pub(crate) fn reset(&mut self) {
        self.is_after_word = false;
    }

    /// Finds the matches in as much of `text` as is settled, and returns the length of that. The
    /// next block starts with the rest.
    pub(crate) fn find(
        &mut self,
        search: &Search,
        backend: Backend,
        text: &[u8],
        next: Next,
    ) -> usize {
        let Searcher { starts, words, offsets, lookup_state, matches, .. } = self;
        let Search { sieve, lookup, unfinished, .. } = search;
        let pairs = lookup.keys.pairs();
        let mut block = Block { text, words: None, is_after_word: self.is_after_word };
        matches.clear();
        matches.reserve(text.len());
        sieve.mark(backend, text, starts, &mut self.sieve_state);
        match &search.way {
            Way::Words { heads, marker } => {
                self.has_strays = marker.mark(backend, text, words, offsets);
                starts.keep_run_starts(backend, words, block.is_after_word, heads.min_len);
                block.words = Some(words);
                lookup.find(
                    backend,
                    heads,
                    block,
                    starts.list(backend, offsets),
                    lookup_state,
                    matches,
                );
            }
            Way::Anywhere { heads, automaton } => {
                let starts = starts.list(backend, offsets);
                if starts.len() > text.len() / NEEDS_AUTOMATON
                    && let Some(automaton) = automaton
                {
                    automaton.find(text, starts, &mut self.states, matches);
                } else {
                    lookup.find(backend, heads, block, starts, lookup_state, matches);
                }
            }
        }
        let settled = unfinished.settle(pairs, block, next, matches);
        self.is_after_word = next != Next::End && block.has_word_before(settled);
        settled
    }
}
