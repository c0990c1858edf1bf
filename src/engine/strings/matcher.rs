//! From a chunk of input to the pairs that match in it.

use std::sync::Arc;

use super::{
    block::{AfterBlock, Edges, Match, Strays},
    dictionary::Dictionary,
    pairs::{KeyBytes, Pair, Pairs},
    search::{Search, Searcher},
    spellings::{Aliases, FoldedKeys, FoldedText, Folding},
};
use crate::{
    kernels::Offsets,
    stream::{Chunk, DataErrorKind, Error, Problem},
    unicode::{case, utf8, word},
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
        aliases: &Aliases,
        edges: Edges,
        check: impl Fn(&Pairs, Pair<'_>, Pair<'_>) -> Result<(), E>,
    ) -> Result<Matcher, E> {
        let folding = Some(Folding::new());
        if !FoldedKeys::are_needed_for(table.pairs()) {
            return Ok(Matcher { folding, ..Matcher::exact(table, edges) });
        }
        // The table's index goes before that of the folded keys comes.
        let pairs = table.into_pairs();
        let keys = FoldedKeys::new(&pairs, aliases, check)?;
        let search = Search::new(keys.folded.clone(), edges);
        Ok(Matcher { pairs, search, edges, folding, folded_keys: Some(keys) })
    }

    /// The most bytes of a key for each byte of its match.
    pub(super) fn max_key_len_per_byte(&self) -> usize {
        if self.folded_keys.is_some() { case::MAX_SHRINK } else { 1 }
    }

    pub(super) fn max_held(&self) -> usize {
        self.search.max_held() * if self.folding.is_some() { case::MAX_SHRINK } else { 1 }
    }

    pub(super) fn wants_whole_characters(&self) -> bool {
        self.edges.are_of_words() || self.folding.is_some()
    }

    /// The end of a file is the end of a word.
    pub(super) fn wants_source_ends(&self) -> bool {
        self.edges.are_of_words()
    }

    /// Whether a stray byte can be a fault.
    pub(super) fn can_fail(&self) -> bool {
        self.edges == Edges::Words(Strays::AreFaultsBesideMatch)
    }

    /// Whether nothing is held or remembered after `byte`.
    pub(super) fn is_fence(&self, byte: u8) -> bool {
        if self.edges.are_of_words() && word::is_word_byte(byte) {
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
pub(super) struct MatcherState {
    searcher: Searcher,
    folded: Option<FoldedText>,
    /// The last byte before the next block, if that is a stray byte and can be a fault.
    stray_before: Option<u8>,
}

/// How far a chunk has been searched.
pub(super) struct Found {
    pub(super) len: usize,
    /// What has ended the search there.
    pub(super) fault: Option<Problem>,
}

impl MatcherState {
    pub(super) fn new(matcher: &Matcher) -> MatcherState {
        let folded = matcher.folding.as_ref().map(|_| FoldedText::new());
        MatcherState { searcher: Searcher::default(), folded, stray_before: None }
    }

    pub(super) fn reset(&mut self) {
        self.searcher.reset();
        self.stray_before = None;
    }

    /// Hands `take` each block of `chunk` with its matches.
    pub(super) fn find(
        &mut self,
        matcher: &Matcher,
        chunk: &Chunk<'_>,
        mut take: impl FnMut(&[u8], &[Match]) -> Result<(), Error>,
    ) -> Result<Found, Error> {
        let mut at = 0;
        loop {
            let rest = &chunk.bytes[at..];
            let block = utf8::whole_prefix(rest, Offsets::BLOCK);
            let next = match chunk.end {
                _ if block.len() < rest.len() => AfterBlock::MoreAtHand,
                None => AfterBlock::MoreLater,
                Some(_) => AfterBlock::End,
            };
            let settled = self.find_in_block(matcher, chunk, block, next);
            let matches = &self.searcher.matches[..];
            if matcher.can_fail() {
                let has_strays = self.searcher.has_strays || self.stray_before.is_some();
                if has_strays && let Some((index, stray)) = self.first_beside_stray(block) {
                    let start = matches[index].span().start;
                    take(&block[..start], &matches[..index])?;
                    return Ok(Found { len: at + start, fault: Some(hidden_edge(stray)) });
                }
                self.stray_before =
                    self.stray_at_end_of(&block[..settled]).filter(|_| next != AfterBlock::End);
            }
            take(&block[..settled], matches)?;
            at += settled;
            if next != AfterBlock::MoreAtHand {
                return Ok(Found { len: at, fault: None });
            }
        }
    }

    /// The index of the first match in `block` that a stray byte touches, and that byte.
    fn first_beside_stray(&self, block: &[u8]) -> Option<(usize, u8)> {
        self.searcher.matches.iter().enumerate().find_map(|(index, found)| {
            let after = &block[found.span().end..];
            let stray_after = after.first().copied().filter(|_| utf8::decode(after).is_none());
            Some((index, self.stray_at_end_of(&block[..found.span().start]).or(stray_after)?))
        })
    }

    /// `text` starts the current block.
    fn stray_at_end_of(&self, text: &[u8]) -> Option<u8> {
        let Some(&last) = text.last() else { return self.stray_before };
        bstr::decode_last_utf8(text).0.is_none().then_some(last)
    }

    fn find_in_block(
        &mut self,
        matcher: &Matcher,
        chunk: &Chunk<'_>,
        block: &[u8],
        next: AfterBlock,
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
            let spelling = KeyBytes::new(&block[span.start..], span.len());
            let id =
                keys.map_or(found.id, |keys| keys.pair_for(&matcher.pairs, spelling, found.id));
            *found = Match::new(span, id);
        }
        folded.original_offset(settled)
    }
}

fn hidden_edge(stray: u8) -> Problem {
    let message = format!(
        "the byte {stray:#04X} beside this key is not valid UTF-8, so it may or may not be a letter"
    );
    Problem::new(DataErrorKind::Encoding, message)
}
