//! Which bytes of a key are its head, by which the filters of lengths know it.

use bstr::ByteSlice;

use super::{
    block::Block,
    length_filter::{HeadHash, LengthFilter, LengthFilterBuilder, Lengths},
    shape::Shape,
};
use crate::{
    engine::strings::{
        pairs::{Pair, Pairs},
        prefix::Prefix,
    },
    kernels::Marks,
    unicode::word,
};

pub(super) trait Heads {
    /// The lengths of the keys at `start`, and now and then another.
    fn lengths_at(&self, block: Block<'_>, start: usize) -> Lengths;

    /// The same for a start that likely has a key, where a filter may save less than it costs.
    #[inline(always)]
    fn lengths_at_likely(&self, block: Block<'_>, start: usize) -> Lengths {
        self.lengths_at(block, start)
    }
}

/// Each key has the longest head of a few fixed lengths that it can. So a few short keys do not
/// blunt the filter of the long ones.
pub(super) struct FixedHeads {
    /// Each with the length of its heads, from the shortest.
    filters: Vec<(usize, LengthFilter)>,
}

impl FixedHeads {
    pub(super) fn new(pairs: &Pairs, shape: &Shape) -> FixedHeads {
        let mut filters = Vec::new();
        for lengths in [1..4, 4..8, 8..HeadHash::MAX_LEN, HeadHash::MAX_LEN..usize::MAX] {
            if let Some(shortest) = shape.lengths().find(|len| lengths.contains(len)) {
                filters.push((shortest, LengthFilterBuilder::for_keys(shape.count(lengths))));
            }
        }
        for Pair { id, key, .. } in pairs.iter() {
            let fitting = filters.iter_mut().rfind(|(head_len, _)| *head_len <= key.len());
            let (head_len, filter) = fitting.expect("the shortest key has one");
            filter.add(HeadHash::of(pairs.key(id).with_len(*head_len)), key.len());
        }
        let finish = |(head_len, filter): (usize, LengthFilterBuilder)| (head_len, filter.finish());
        FixedHeads { filters: filters.into_iter().map(finish).collect() }
    }
}

impl Heads for FixedHeads {
    #[inline(always)]
    fn lengths_at(&self, block: Block<'_>, start: usize) -> Lengths {
        let mut lengths = 0;
        for (head_len, filter) in &self.filters {
            lengths |= filter.get(HeadHash::of(Prefix::new(&block.text[start..], *head_len)));
        }
        lengths
    }
}

/// A head runs from the first byte up to the next that is of no word character: `New` in
/// `New York`, and all of `@home`.
pub(super) struct WordHeads {
    /// For the keys that end there. Only one length can be right, so one bit is asked for.
    single_words: LengthFilter,
    others: Option<LengthFilter>,
    /// No head is shorter. It is kept small, since each byte of it costs a step.
    pub(super) min_len: usize,
}

impl WordHeads {
    /// [`Marks::near`] shows the end of a word up to this length.
    const MAX_WORD_LEN: usize = 56;

    pub(super) fn new(pairs: &Pairs) -> WordHeads {
        let is_single =
            |key: &[u8], word_len| word_len == key.len() && word_len <= WordHeads::MAX_WORD_LEN;
        let single_count = pairs.keys().filter(|key| is_single(key, first_word_len(key))).count();
        let other_count = pairs.len() - single_count;
        let mut single_words = LengthFilterBuilder::for_keys(single_count);
        let mut others = LengthFilterBuilder::for_keys(other_count);
        let mut min_len = 6;
        for Pair { id, key, .. } in pairs.iter() {
            let word_len = first_word_len(key);
            min_len = word_len.min(min_len);
            let filter = if is_single(key, word_len) { &mut single_words } else { &mut others };
            filter.add(HeadHash::of(pairs.key(id).with_len(word_len)), key.len());
        }
        WordHeads {
            single_words: single_words.finish(),
            others: (other_count > 0).then(|| others.finish()),
            min_len,
        }
    }

    #[inline(always)]
    fn other_lengths(&self, head: Prefix<'_>) -> Lengths {
        self.others.as_ref().map_or(0, |others| others.get(HeadHash::of(head)))
    }
}

impl Heads for WordHeads {
    #[inline(always)]
    fn lengths_at(&self, block: Block<'_>, start: usize) -> Lengths {
        let (head, word_length) = word_at(block, start);
        self.single_words.get(HeadHash::of(head)) & word_length | self.other_lengths(head)
    }

    #[inline(always)]
    fn lengths_at_likely(&self, block: Block<'_>, start: usize) -> Lengths {
        let (head, word_length) = word_at(block, start);
        word_length | self.other_lengths(head)
    }
}

/// The head at `start`, and its length as a set.
#[inline(always)]
fn word_at(block: Block<'_>, start: usize) -> (Prefix<'_>, Lengths) {
    let words: &Marks = block.words.expect("they are marked for these heads");
    let ends = !words.near(start + 1);
    let head = Prefix::new(&block.text[start..], ends.trailing_zeros() as usize + 1);
    (head, ends & ends.wrapping_neg())
}

/// `key` is UTF-8.
#[inline]
fn first_word_len(key: &[u8]) -> usize {
    let ascii_len = key[1..].iter().take_while(|&&byte| word::is_ascii_word_byte(byte)).count() + 1;
    if key.get(ascii_len).is_none_or(u8::is_ascii) {
        return ascii_len;
    }
    let first_other = key
        .char_indices()
        .find(|&(_, end, character)| end > 1 && !word::is_word_character(character));
    first_other.map_or(key.len(), |(start, ..)| start.max(1))
}
