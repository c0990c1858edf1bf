//! What a search is given and what it finds: the block, the bytes of its words, facts about the
//! keys, and the matches.

use std::ops::{Range, RangeBounds};

use super::pairs::{MAX_SPELLING_LEN, PairId, Pairs};
use crate::{
    kernels::{self, Backend, Bitmap, ByteSet, Offsets},
    unicode::{utf8, word},
};

/// Where a match may start and end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Edges {
    #[default]
    Anywhere,
    /// Where no word character stands just outside it.
    Words(Strays),
}

impl Edges {
    pub(super) fn are_of_words(self) -> bool {
        self != Edges::Anywhere
    }
}

/// What the bytes that are not UTF-8 are to whole words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Strays {
    AreWordCharacters,
    /// Stray bytes end a word, so that a match beside one is found and can be refused.
    AreFaultsBesideMatch,
}

/// What comes after a block.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum AfterBlock {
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
    pub(super) words: Option<&'a Bitmap>,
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
pub(super) struct Match {
    start: u16,
    end: u16,
    pub(super) id: PairId,
}

impl Match {
    #[inline(always)]
    pub(super) fn new(span: Range<usize>, id: PairId) -> Match {
        debug_assert!(u16::try_from(span.end).is_ok());
        Match { start: span.start as u16, end: span.end as u16, id }
    }

    #[inline(always)]
    pub(super) fn span(self) -> Range<usize> {
        self.start.into()..self.end.into()
    }
}

/// The facts about a table's keys from which its search is chosen.
pub(super) struct KeyStats {
    /// The number of keys of each length.
    counts: [usize; MAX_SPELLING_LEN + 1],
    pub(super) max_len: usize,
    /// Whether each byte is in some key before its end.
    pub(super) is_inner: [bool; 256],
    /// Whether each byte is the last of some key.
    pub(super) is_last: [bool; 256],
    /// Whether some key starts with a byte that continues a character.
    pub(super) starts_inside_character: bool,
}

impl KeyStats {
    pub(super) fn of(pairs: &Pairs) -> KeyStats {
        let mut stats = KeyStats {
            counts: [0; _],
            max_len: 1,
            is_inner: [false; _],
            is_last: [false; _],
            starts_inside_character: false,
        };
        for key in pairs.keys() {
            stats.counts[key.len()] += 1;
            stats.max_len = stats.max_len.max(key.len());
            stats.starts_inside_character |= utf8::is_continuation(key[0]);
            let (&last, inner) = key.split_last().expect("no key is empty");
            stats.is_last[usize::from(last)] = true;
            inner.iter().for_each(|&byte| stats.is_inner[usize::from(byte)] = true);
        }
        stats
    }

    /// The lengths that keys have, from the shortest.
    pub(super) fn lengths(&self) -> impl Iterator<Item = usize> {
        (1..=self.max_len).filter(|&len| self.counts[len] > 0)
    }

    /// The number of keys with one of these `lengths`.
    pub(super) fn count(&self, lengths: impl RangeBounds<usize>) -> usize {
        self.lengths().filter(|len| lengths.contains(len)).map(|len| self.counts[len]).sum()
    }
}

pub(super) struct WordFinder {
    likely_words: ByteSet,
    /// The first bytes of the characters for which that is wrong. Most scripts have few or none.
    leads_of_others: ByteSet,
    strays: Strays,
}

impl WordFinder {
    pub(super) fn new(strays: Strays) -> WordFinder {
        let leads = word::leads_of_others();
        WordFinder {
            likely_words: ByteSet::new(word::is_word_byte),
            leads_of_others: ByteSet::new(|byte| leads[usize::from(byte)]),
            strays,
        }
    }

    /// Sets the bits of the bytes of `block` that are part of words. `block` must cut no character,
    /// and `offsets` are overwritten. It returns whether any stray byte has
    /// been left out of the words.
    pub(super) fn find(
        &self,
        backend: Backend,
        block: &[u8],
        words: &mut Bitmap,
        offsets: &mut Offsets,
    ) -> bool {
        words.set_members(backend, &self.likely_words, block);
        if block.is_ascii() {
            return false;
        }
        for &start in &*offsets.find(backend, &self.leads_of_others, block) {
            let start = usize::from(start);
            if let Some(character) = utf8::decode(&block[start..])
                && !word::is_word_character(character)
            {
                words.remove(start..start + character.len_utf8());
            }
        }
        if self.strays == Strays::AreWordCharacters || kernels::is_utf8(backend, block) {
            return false;
        }
        for &stray in kernels::find_strays(backend, block, offsets) {
            words.remove(usize::from(stray)..usize::from(stray) + 1);
        }
        true
    }
}
