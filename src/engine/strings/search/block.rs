//! What a search is given, and what it finds.

use std::ops::Range;

use crate::{engine::strings::pairs::PairId, kernels::Marks};

/// Where a match may start and end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Edges {
    #[default]
    Anywhere,
    /// Where no word character stands just outside it.
    Words(Strays),
}

impl Edges {
    pub(crate) fn are_of_words(self) -> bool {
        self != Edges::Anywhere
    }
}

/// What the bytes that are not UTF-8 are to whole words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Strays {
    AreWordCharacters,
    /// They end a word, so that a match beside one is found and can be refused.
    AreFaultsBesideMatch,
}

/// What comes after a block.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Next {
    /// More of the chunk, so holding a few bytes too many delays nothing.
    MoreAtHand,
    /// Input that may be long in coming.
    MoreLater,
    End,
}

#[derive(Clone, Copy)]
pub(super) struct Block<'a> {
    pub(super) text: &'a [u8],
    /// The bytes of its word characters, where only whole words match.
    pub(super) words: Option<&'a Marks>,
    /// Whether one of those came just before it.
    pub(super) is_after_word: bool,
}

impl Block<'_> {
    pub(super) fn has_word_at(&self, offset: usize) -> bool {
        self.words.is_some_and(|words| words.contains(offset))
    }

    pub(super) fn has_word_before(&self, offset: usize) -> bool {
        offset.checked_sub(1).map_or(self.is_after_word, |before| self.has_word_at(before))
    }
}

/// A key in a block.
#[derive(Clone, Copy)]
pub(crate) struct Match {
    start: u16,
    end: u16,
    pub(crate) id: PairId,
}

impl Match {
    #[inline(always)]
    pub(crate) fn new(span: Range<usize>, id: PairId) -> Match {
        debug_assert!(u16::try_from(span.end).is_ok());
        Match { start: span.start as u16, end: span.end as u16, id }
    }

    #[inline(always)]
    pub(crate) fn span(self) -> Range<usize> {
        self.start.into()..self.end.into()
    }
}
