//! Choosing the two rows of two-byte characters that the kernel replaces.

use std::ops::RangeInclusive;

use memchr::memchr_iter;

use super::table::Lookup;
use crate::kernels::TwoByteRow;

/// The bytes of a block in which rows are counted.
const SAMPLE_LEN: usize = 1024;

#[derive(Clone, Default)]
pub(super) struct Rows {
    /// Those that have been met, and suit the kernel.
    known: Vec<TwoByteRow>,
    /// The commonest of them of late.
    chosen: [TwoByteRow; 2],
}

impl Rows {
    pub(super) fn chosen(&self) -> Option<&[TwoByteRow; 2]> {
        (!self.known.is_empty()).then_some(&self.chosen)
    }

    /// Makes a row of `characters`, if the kernel can replace most of them.
    pub(super) fn add(&mut self, lookup: &mut Lookup, characters: RangeInclusive<char>) {
        let mut results = [None; 64];
        for (result, character) in results.iter_mut().zip(characters.clone()) {
            let bytes = lookup.entry(character.into()).plain_result::<2>();
            let first = bytes.and_then(|bytes| bstr::decode_utf8(bytes).0);
            *result = first.filter(|&first| TwoByteRow::can_replace(character, first));
        }
        if results.iter().flatten().count() > results.len() / 2 {
            self.known.push(TwoByteRow::new(*characters.start(), results));
        }
    }

    /// Chooses the row of `lead` if `block` has far more of it than of a chosen one, and says
    /// whether it has.
    pub(super) fn consider(&mut self, lead: u8, block: &[u8]) -> bool {
        let is_chosen = self.chosen.iter().any(|row| row.lead() == lead);
        let Some(row) = self.known.iter().find(|row| row.lead() == lead && !is_chosen) else {
            return false;
        };
        let sample = &block[..block.len().min(SAMPLE_LEN)];
        let count = |row: &TwoByteRow| {
            let is_vacant = row.lead().is_ascii();
            if is_vacant { 0 } else { memchr_iter(row.lead(), sample).count() }
        };
        let rarer = self.chosen.iter_mut().min_by_key(|row| count(row)).expect("there are two");
        let is_commoner = count(row) > 2 * count(rarer);
        if is_commoner {
            *rarer = *row;
        }
        is_commoner
    }
}
