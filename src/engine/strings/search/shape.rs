//! The facts about a table's keys from which its search is chosen.

use std::ops::RangeBounds;

use crate::{
    engine::strings::pairs::{MAX_SPELLING_LEN, Pairs},
    unicode::utf8,
};

pub(super) struct Shape {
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

impl Shape {
    pub(super) fn of(pairs: &Pairs) -> Shape {
        let mut shape = Shape {
            counts: [0; _],
            max_len: 1,
            is_inner: [false; _],
            is_last: [false; _],
            starts_inside_character: false,
        };
        for key in pairs.keys() {
            shape.counts[key.len()] += 1;
            shape.max_len = shape.max_len.max(key.len());
            shape.starts_inside_character |= utf8::is_continuation(key[0]);
            let (&last, inner) = key.split_last().expect("no key is empty");
            shape.is_last[usize::from(last)] = true;
            inner.iter().for_each(|&byte| shape.is_inner[usize::from(byte)] = true);
        }
        shape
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
