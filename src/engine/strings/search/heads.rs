//! Which bytes of a key are its head, by which the filters of lengths know it.

use super::{
    block::Block,
    length_filter::{HeadHash, LengthFilter, Lengths},
    shape::Shape,
};
use crate::{
    engine::strings::pairs::Pairs,
    kernels::Marks,
    unicode::{utf8, word},
};

pub(super) trait Heads {
    /// The lengths of the keys at `start`, and now and then another.
    fn lengths_at(&self, block: Block<'_>, start: usize) -> Lengths;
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
                filters.push((shortest, LengthFilter::for_keys(shape.count(lengths))));
            }
        }
        for key in pairs.keys() {
            let fitting = filters.iter_mut().rfind(|(head_len, _)| *head_len <= key.len());
            let (head_len, filter) = fitting.expect("the shortest key has one");
            filter.add(HeadHash::of(key, *head_len), key.len());
        }
        FixedHeads { filters }
    }
}

impl Heads for FixedHeads {
    #[inline(always)]
    fn lengths_at(&self, block: Block<'_>, start: usize) -> Lengths {
        let mut lengths = 0;
        for (head_len, filter) in &self.filters {
            lengths |= filter.get(HeadHash::of(&block.text[start..], *head_len));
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
}

impl WordHeads {
    /// [`Marks::near`] shows the end of a word up to this length.
    const MAX_WORD_LEN: usize = 56;

    pub(super) fn new(pairs: &Pairs) -> WordHeads {
        let is_single =
            |key: &[u8], word_len| word_len == key.len() && word_len <= WordHeads::MAX_WORD_LEN;
        let single_count = pairs.keys().filter(|key| is_single(key, first_word_len(key))).count();
        let other_count = pairs.len() - single_count;
        let mut single_words = LengthFilter::for_keys(single_count);
        let mut others = LengthFilter::for_keys(other_count);
        for key in pairs.keys() {
            let word_len = first_word_len(key);
            let filter = if is_single(key, word_len) { &mut single_words } else { &mut others };
            filter.add(HeadHash::of(key, word_len), key.len());
        }
        WordHeads { single_words, others: (other_count > 0).then_some(others) }
    }
}

impl Heads for WordHeads {
    #[inline(always)]
    fn lengths_at(&self, block: Block<'_>, start: usize) -> Lengths {
        let words: &Marks = block.words.expect("they are marked for these heads");
        let ends = !words.near(start + 1);
        let word_len = ends.trailing_zeros() as usize + 1;
        let head = HeadHash::of(&block.text[start..], word_len);
        let first_end = ends & ends.wrapping_neg();
        let of_others = self.others.as_ref().map_or(0, |others| others.get(head));
        self.single_words.get(head) & first_end | of_others
    }
}

/// `key` is UTF-8.
#[inline]
fn first_word_len(key: &[u8]) -> usize {
    if key[0] >= 0x80 && !word::starts_with_word(key) {
        // Its second byte is of no word character either.
        return 1;
    }
    let is_end =
        |&at: &usize| !utf8::is_continuation(key[at]) && !word::starts_with_word(&key[at..]);
    (1..key.len()).find(is_end).unwrap_or(key.len())
}
