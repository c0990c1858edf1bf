//! From a chunk of input to the pairs that match in it.

use std::sync::Arc;

use super::{
    dictionary::Dictionary,
    folded_keys::FoldedKeys,
    folded_text::{FoldedText, Folding},
    pairs::{Pair, Pairs},
    prefix::Prefix,
    search::{Edges, Match, Next, Search, Searcher},
};
use crate::{
    kernels::Offsets,
    stream::{Chunk, Error},
    unicode::{fold, utf8, word},
};

/// A table, and how its keys match.
pub(crate) struct Matcher {
    pub(crate) pairs: Arc<Pairs>,
    search: Search,
    edges: Edges,
    /// Where case is ignored, folded keys are searched for in folded text.
    folding: Option<Folding>,
    /// `None` where the table's own keys serve.
    folded_keys: Option<FoldedKeys>,
}

impl Matcher {
    /// For whole words, the keys must be UTF-8.
    pub(crate) fn exact(table: Dictionary, edges: Edges) -> Matcher {
        let pairs = Arc::clone(table.pairs());
        Matcher {
            pairs,
            search: Search::new(table, edges),
            edges,
            folding: None,
            folded_keys: None,
        }
    }

    /// The keys must be UTF-8. `check` gets the first and each later pair whose keys fold alike.
    pub(crate) fn ignoring_case<E>(
        table: Dictionary,
        edges: Edges,
        check: impl Fn(&Pairs, Pair<'_>, Pair<'_>) -> Result<(), E>,
    ) -> Result<Matcher, E> {
        let folding = Some(Folding::new());
        if !FoldedKeys::are_needed_for(table.pairs()) {
            return Ok(Matcher { folding, ..Matcher::exact(table, edges) });
        }
        // The table's index goes before that of the folded keys comes.
        let pairs = table.into_pairs();
        let keys = FoldedKeys::new(&pairs, check)?;
        let search = Search::new(keys.folded.clone(), edges);
        Ok(Matcher { pairs, search, edges, folding, folded_keys: Some(keys) })
    }

    /// The most bytes of a key for each byte of its match.
    pub(super) fn max_key_len_per_byte(&self) -> usize {
        if self.folded_keys.is_some() { fold::MAX_SHRINK } else { 1 }
    }

    pub(super) fn max_held(&self) -> usize {
        self.search.max_held() * if self.folding.is_some() { fold::MAX_SHRINK } else { 1 }
    }

    pub(super) fn wants_whole_characters(&self) -> bool {
        self.edges == Edges::Words || self.folding.is_some()
    }

    /// The end of a file is the end of a word.
    pub(super) fn wants_source_ends(&self) -> bool {
        self.edges == Edges::Words
    }

    /// Whether nothing is held or remembered after `byte`.
    pub(super) fn is_fence(&self, byte: u8) -> bool {
        if self.edges == Edges::Words && word::is_word_byte(byte) {
            return false;
        }
        if self.folding.is_some() && !byte.is_ascii() {
            return false;
        }
        !self.search.is_open_after(self.as_searched(byte))
    }

    /// `byte` is a fence.
    pub(super) fn may_end_match(&self, byte: u8) -> bool {
        self.search.ends_key(self.as_searched(byte))
    }

    fn as_searched(&self, byte: u8) -> u8 {
        if self.folding.is_some() { byte.to_ascii_lowercase() } else { byte }
    }
}

/// The state of a [`Matcher`] on one stream.
pub(super) struct MatchFinder {
    searcher: Searcher,
    folded: Option<FoldedText>,
}

impl MatchFinder {
    pub(super) fn new(matcher: &Matcher) -> MatchFinder {
        let folded = matcher.folding.as_ref().map(|_| FoldedText::new());
        MatchFinder { searcher: Searcher::default(), folded }
    }

    pub(super) fn reset(&mut self) {
        self.searcher.reset();
    }

    /// Hands `take` each block of `chunk` with its matches, and returns how far they reach.
    pub(super) fn find(
        &mut self,
        matcher: &Matcher,
        chunk: &Chunk<'_>,
        mut take: impl FnMut(&[u8], &[Match]) -> Result<(), Error>,
    ) -> Result<usize, Error> {
        let mut at = 0;
        loop {
            let rest = &chunk.bytes[at..];
            let block = utf8::whole_prefix(rest, Offsets::BLOCK);
            let next = match chunk.end {
                _ if block.len() < rest.len() => Next::MoreAtHand,
                None => Next::MoreLater,
                Some(_) => Next::End,
            };
            let settled = self.find_in_block(matcher, chunk, block, next);
            take(&block[..settled], &self.searcher.matches)?;
            at += settled;
            if next != Next::MoreAtHand {
                return Ok(at);
            }
        }
    }

    fn find_in_block(
        &mut self,
        matcher: &Matcher,
        chunk: &Chunk<'_>,
        block: &[u8],
        next: Next,
    ) -> usize {
        let Some((folding, folded)) = matcher.folding.as_ref().zip(self.folded.as_mut()) else {
            return self.searcher.find(&matcher.search, chunk.backend, block, next);
        };
        let text = folded.fold(folding, chunk.backend, block);
        let settled = self.searcher.find(&matcher.search, chunk.backend, text, next);
        for found in &mut self.searcher.matches {
            let span = folded.original_offset(found.span().start)
                ..folded.original_offset(found.span().end);
            let keys = matcher.folded_keys.as_ref();
            let spelling = Prefix::new(&block[span.start..], span.len());
            let id =
                keys.map_or(found.id, |keys| keys.pair_for(&matcher.pairs, spelling, found.id));
            *found = Match::new(span, id);
        }
        folded.original_offset(settled)
    }
}
