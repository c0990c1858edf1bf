//! The end of a block, where more input could still change what matches.

use super::{
    block::{Block, Edges, Match, Next},
    shape::Shape,
};
use crate::{
    engine::strings::pairs::{PairId, Pairs},
    unicode::utf8,
};

/// With more keys, sorting them would cost more than all else. Any run of their bytes is then held.
const MAX_SORTED_KEYS: usize = 100_000;

pub(super) struct Unfinished {
    edges: Edges,
    /// Whether a match may still be undecided after each byte.
    is_open_after: [bool; 256],
    pub(super) max_len: usize,
    starts_inside_character: bool,
    sorted: Option<Vec<PairId>>,
}

impl Unfinished {
    /// A whole word is undecided until the character after it has come.
    pub(super) fn new(pairs: &Pairs, shape: &Shape, edges: Edges) -> Unfinished {
        let waits_at_end = edges.are_of_words();
        Unfinished {
            edges,
            is_open_after: std::array::from_fn(|byte| {
                shape.is_inner[byte] || waits_at_end && shape.is_last[byte]
            }),
            max_len: shape.max_len - 1 + usize::from(waits_at_end),
            starts_inside_character: shape.starts_inside_character,
            sorted: (pairs.len() <= MAX_SORTED_KEYS).then(|| pairs.sorted_ids()),
        }
    }

    pub(super) fn is_open_after(&self, byte: u8) -> bool {
        self.is_open_after[usize::from(byte)]
    }

    /// `matches` are those of `block` if nothing follows it. This drops the ones that are not
    /// certain, and returns the offset up to which the block is settled.
    pub(super) fn settle(
        &self,
        pairs: &Pairs,
        block: Block<'_>,
        next: Next,
        matches: &mut Vec<Match>,
    ) -> usize {
        let text = block.text;
        if next == Next::End {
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

    /// It never waits inside a character, unless a key starts there.
    fn must_wait_at(&self, pairs: &Pairs, block: Block<'_>, next: Next, at: usize) -> bool {
        let tail = &block.text[at..];
        let may_start = self.starts_inside_character || !utf8::is_continuation(tail[0]);
        if !may_start || block.has_word_before(at) {
            return false;
        }
        let Some(sorted) = self.sorted.as_ref().filter(|_| next == Next::MoreLater) else {
            return true;
        };
        let is_decided =
            |key: &[u8]| if self.edges.are_of_words() { key < tail } else { key <= tail };
        let first_other = sorted.partition_point(|&id| is_decided(pairs.get(id).key));
        sorted.get(first_other).is_some_and(|&id| pairs.get(id).key.starts_with(tail))
    }
}
