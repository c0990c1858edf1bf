//! Finding the keys in a block of text, in time that is linear for any keys.
//!
//! Each step leaves fewer places for the next, which costs more.
//!
//! 1. A prefilter finds the *candidates*: the offsets at which a key may start.
//! 2. A filter of lengths says which lengths a key at a candidate may have. Mostly it is none.
//! 3. The verifier asks the dictionary for each of those, longest first.
//!
//! An automaton takes the place of the last two in a block with many candidates, if the table is
//! small.

use super::{
    automaton::{Automaton, States},
    block::{AfterBlock, Block, Edges, KeyStats, Match, WordFinder},
    dictionary::Dictionary,
    pairs::{PairId, Pairs},
    prefilter::{FixedPrefixes, KeyPrefilter, PrefilterState, WordPrefixes},
    verify::{Verifier, VerifierState},
};
use crate::{
    engine::strategy::Strategy,
    kernels::{Backend, Bitmap, Offsets},
    unicode::utf8,
};

/// The automaton is faster where more than one byte in this many is a candidate.
const NEEDS_AUTOMATON: usize = 8;

pub(super) struct Search {
    /// Whether each byte is the last of some key.
    is_last: [bool; 256],
    prefilter: KeyPrefilter,
    anchoring: Anchoring,
    verifier: Verifier,
    unfinished: Unfinished,
}

enum Anchoring {
    /// Only a small table has an automaton.
    Anywhere {
        prefixes: FixedPrefixes,
        automaton: Option<Box<Automaton>>,
    },
    Words {
        prefixes: WordPrefixes,
        word_finder: Box<WordFinder>,
    },
}

impl Search {
    /// For whole words, the keys must be UTF-8.
    pub(super) fn new(keys: Dictionary, edges: Edges) -> Search {
        let pairs = keys.pairs();
        let stats = KeyStats::of(pairs);
        let anchoring = match edges {
            Edges::Anywhere => Anchoring::Anywhere {
                prefixes: FixedPrefixes::new(pairs, &stats),
                automaton: Automaton::new(pairs, &stats).map(Box::new),
            },
            Edges::Words(strays) => Anchoring::Words {
                prefixes: WordPrefixes::new(pairs),
                word_finder: Box::new(WordFinder::new(strays)),
            },
        };
        Search {
            prefilter: KeyPrefilter::new(pairs, &stats, edges),
            anchoring,
            unfinished: Unfinished::new(pairs, &stats, edges),
            verifier: Verifier::new(keys, &stats),
            is_last: stats.is_last,
        }
    }

    /// The most bytes of a block that are left unsettled.
    pub(super) fn max_held(&self) -> usize {
        self.unfinished.max_len
    }

    /// Whether a match may still be undecided after `byte`.
    pub(super) fn is_open_after(&self, byte: u8) -> bool {
        self.unfinished.is_open_after(byte)
    }

    pub(super) fn ends_key(&self, byte: u8) -> bool {
        self.is_last[usize::from(byte)]
    }
}

/// The state of a search on one stream, and the buffers that it reuses.
#[derive(Default)]
pub(super) struct Searcher {
    is_after_word: bool,
    prefilter_state: PrefilterState,
    verifier_state: VerifierState,
    candidates: Bitmap,
    words: Bitmap,
    offsets: Offsets,
    states: States,
    pub(super) matches: Vec<Match>,
    /// Whether the last block has stray bytes that end words.
    pub(super) has_strays: bool,
}

impl Searcher {
    pub(super) fn reset(&mut self) {
        self.is_after_word = false;
    }

    /// Finds the matches in as much of `text` as is settled, and returns the length of that. The
    /// next block starts with the rest.
    pub(super) fn find(
        &mut self,
        search: &Search,
        backend: Backend,
        text: &[u8],
        next: AfterBlock,
    ) -> usize {
        let Searcher { candidates, words, offsets, verifier_state, matches, .. } = self;
        let Search { prefilter, verifier, unfinished, .. } = search;
        let pairs = verifier.keys.pairs();
        let mut block = Block { text, words: None, is_after_word: self.is_after_word };
        matches.clear();
        matches.reserve(text.len());
        prefilter.find(backend, text, candidates, &mut self.prefilter_state);
        match &search.anchoring {
            Anchoring::Words { prefixes, word_finder } => {
                self.has_strays = word_finder.find(backend, text, words, offsets);
                candidates.keep_run_starts(backend, words, block.is_after_word, prefixes.min_len);
                block.words = Some(words);
                verifier.find(
                    backend,
                    prefixes,
                    block,
                    candidates.list(backend, offsets),
                    verifier_state,
                    matches,
                );
            }
            Anchoring::Anywhere { prefixes, automaton } => {
                let candidates = candidates.list(backend, offsets);
                if Strategy::Automaton.is_chosen(candidates.len() > text.len() / NEEDS_AUTOMATON)
                    && let Some(automaton) = automaton
                {
                    Strategy::Automaton.note_run();
                    automaton.find(text, candidates, &mut self.states, matches);
                } else {
                    verifier.find(backend, prefixes, block, candidates, verifier_state, matches);
                }
            }
        }
        let settled = unfinished.settle(pairs, block, next, matches);
        self.is_after_word = next != AfterBlock::End && block.has_word_before(settled);
        settled
    }
}

/// Sorting more keys than this would cost more than all else. Without sorted keys, any run of bytes
/// that keys have is held at the end of a chunk.
const MAX_KEYS_TO_SORT: usize = 100_000;

/// Deals with the end of a block, where more input could still change what matches.
struct Unfinished {
    edges: Edges,
    /// Whether a match may still be undecided after each byte.
    is_open_after: [bool; 256],
    max_len: usize,
    starts_inside_character: bool,
    sorted: Option<Vec<PairId>>,
}

impl Unfinished {
    /// A whole word is undecided until the character after it has come.
    fn new(pairs: &Pairs, stats: &KeyStats, edges: Edges) -> Unfinished {
        let waits_at_end = edges.are_of_words();
        Unfinished {
            edges,
            is_open_after: std::array::from_fn(|byte| {
                stats.is_inner[byte] || waits_at_end && stats.is_last[byte]
            }),
            max_len: stats.max_len - 1 + usize::from(waits_at_end),
            starts_inside_character: stats.starts_inside_character,
            sorted: (pairs.len() <= MAX_KEYS_TO_SORT).then(|| pairs.sorted_ids()),
        }
    }

    fn is_open_after(&self, byte: u8) -> bool {
        self.is_open_after[usize::from(byte)]
    }

    /// `matches` are those of `block` if nothing follows it. This drops the ones that are not
    /// certain, and returns the offset up to which the block is settled.
    fn settle(
        &self,
        pairs: &Pairs,
        block: Block<'_>,
        next: AfterBlock,
        matches: &mut Vec<Match>,
    ) -> usize {
        let text = block.text;
        if next == AfterBlock::End {
            return text.len();
        }
        let open_run =
            text.iter().rev().take(self.max_len).take_while(|&&byte| self.is_open_after(byte));
        let mut at = text.len() - open_run.count();
        let mut certain = matches.partition_point(|found| found.span().start < at);
        if let Some(last) = matches[..certain].last() {
            at = at.max(last.span().end);
        }
        while at < text.len() && !self.must_wait_at(pairs, block, next, at) {
            match matches.get(certain).filter(|found| found.span().start == at) {
                Some(found) => {
                    at = found.span().end;
                    certain += 1;
                }
                None => at += 1,
            }
        }
        matches.truncate(certain);
        at
    }

    /// Whether a key could start at `at`, and go on past the block. No key starts inside a
    /// character, unless the table has such keys.
    fn must_wait_at(&self, pairs: &Pairs, block: Block<'_>, next: AfterBlock, at: usize) -> bool {
        let tail = &block.text[at..];
        let may_start = self.starts_inside_character || !utf8::is_continuation(tail[0]);
        if !may_start || block.has_word_before(at) {
            return false;
        }
        let Some(sorted) = self.sorted.as_ref().filter(|_| next == AfterBlock::MoreLater) else {
            return true;
        };
        let is_decided =
            |key: &[u8]| if self.edges.are_of_words() { key < tail } else { key <= tail };
        let first_other = sorted.partition_point(|&id| is_decided(pairs.get(id).key));
        sorted.get(first_other).is_some_and(|&id| pairs.get(id).key.starts_with(tail))
    }
}
