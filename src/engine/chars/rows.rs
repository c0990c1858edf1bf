//! Choosing the two rows of two-byte characters that the kernel replaces.

use memchr::memchr_iter;

use super::table::Lookup;
use crate::kernels::TwoByteRow;

/// The bytes of a block in which rows are counted.
const SAMPLE_LEN: usize = 1024;

/// The kernel pays if more than one byte in this many starts a character of its rows.
const COMMON: usize = 16;

/// After so many blocks the kernel is left off, until a block shows that it still pays.
const BLOCKS_IN_USE: usize = 256;

#[derive(Clone, Default)]
pub(super) struct Rows {
    /// Those that have been met, and suit the kernel.
    known: Vec<TwoByteRow>,
    /// The commonest of them of late.
    chosen: [TwoByteRow; 2],
    blocks_left: usize,
}

impl Rows {
    /// The rows for the next block, if the kernel is worth running.
    pub(super) fn for_next_block(&mut self) -> Option<&[TwoByteRow; 2]> {
        self.blocks_left = self.blocks_left.checked_sub(1)?;
        Some(&self.chosen)
    }

    /// Makes the row of `lead`, if the kernel can replace most of its characters.
    pub(super) fn add(&mut self, lookup: &mut Lookup, lead: u8) {
        let (Some(row_start), _) = bstr::decode_utf8([lead, 0x80]) else { return };
        let mut results = [None; 64];
        for (result, character) in results.iter_mut().zip(row_start..) {
            let bytes = lookup.entry(character.into()).plain_result::<2>();
            let first = bytes.and_then(|bytes| bstr::decode_utf8(bytes).0);
            *result = first.filter(|&first| TwoByteRow::can_replace(character, first));
        }
        if results.iter().flatten().count() > results.len() / 2 {
            self.known.push(TwoByteRow::new(row_start, results));
        }
    }

    /// `block` has needed many look-ups, and one was for `lead`. Takes up its row if that would
    /// pay, and says whether the next block will go otherwise.
    pub(super) fn consider(&mut self, lead: u8, block: &[u8]) -> bool {
        let Some(row) = self.known.iter().find(|row| row.lead() == lead) else { return false };
        let sample = &block[..block.len().min(SAMPLE_LEN)];
        let count = |row: &TwoByteRow| {
            let is_vacant = row.lead().is_ascii();
            if is_vacant { 0 } else { memchr_iter(row.lead(), sample).count() }
        };
        let is_chosen = self.chosen.iter().any(|chosen| chosen.lead() == lead);
        let rarer = self.chosen.iter_mut().min_by_key(|row| count(row)).expect("there are two");
        let is_swapped = !is_chosen && count(row) > 2 * count(rarer);
        if is_swapped {
            *rarer = *row;
        }
        if self.blocks_left > 0 {
            return is_swapped;
        }
        let pays = self.chosen.iter().map(count).sum::<usize>() > sample.len() / COMMON;
        self.blocks_left = if pays { BLOCKS_IN_USE } else { 0 };
        pays
    }
}
