//! Finding the symbols of a block that must be looked up one by one, and making them fewer.

use super::{rows::Rows, table::Lookup};
use crate::{
    engine::sieve::Sieve,
    kernels::{self, Backend, ByteSet, Offsets},
    unicode::symbol::STRAYS,
};

#[derive(Clone)]
pub(super) struct Finder {
    rows: Rows,
    sieve: Sieve,
    /// If stray bytes need a look, the set for [`Way::EverySymbol`].
    starts_with_strays: Option<ByteSet>,
}

/// How the starts of a block were found.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Way {
    Sieve,
    /// The kernel for rows has replaced characters, and listed the others.
    Rows,
    /// The block has stray bytes that need a look. All bytes beyond ASCII are listed, since only
    /// stepping over the characters shows which are stray.
    EverySymbol,
}

impl Finder {
    /// `is_start` says which ASCII needs a look.
    pub(super) fn new(lookup: &mut Lookup, is_start: impl Fn(u8) -> bool) -> Finder {
        let touches_strays = STRAYS.into_iter().any(|stray| !lookup.is_untouched(stray));
        let every_symbol = || ByteSet::new(|byte| !byte.is_ascii() || is_start(byte));
        Finder {
            rows: Rows::default(),
            starts_with_strays: touches_strays.then(every_symbol),
            sieve: Sieve::new(is_start),
        }
    }

    /// Copies `block` to `copy`, and lists the offsets at which a symbol to look up may start.
    pub(super) fn copy_and_find<'a>(
        &mut self,
        backend: Backend,
        block: &[u8],
        copy: &mut [u8],
        offsets: &'a mut Offsets,
    ) -> (Way, &'a [u16]) {
        if let Some(set) = &self.starts_with_strays
            && !kernels::is_utf8(backend, block)
        {
            copy.copy_from_slice(block);
            return (Way::EverySymbol, offsets.find(backend, set, block));
        }
        if let Some(rows) = self.rows.for_next_block() {
            let set = self.sieve.first_bytes();
            return (
                Way::Rows,
                kernels::replace_two_bytes(backend, rows, set, block, copy, offsets),
            );
        }
        copy.copy_from_slice(block);
        (Way::Sieve, self.sieve.find(backend, block, offsets))
    }

    /// Learns from a sample of `starts`, and says whether the next such block may have fewer.
    pub(super) fn learn(
        &mut self,
        lookup: &mut Lookup,
        way: Way,
        block: &[u8],
        starts: &[u16],
    ) -> bool {
        let Some(&[lead, ..]) = Sieve::sample(block, starts) else { return false };
        let is_new = self.sieve.survey(lead, |character| lookup.is_untouched(character.into()));
        if is_new && self.sieve.first_bytes().contains(lead) {
            self.rows.add(lookup, lead);
        }
        let has_new_rows = self.rows.consider(lead, block);
        if is_new || has_new_rows {
            return true;
        }
        // Only the sieve's own scan has patterns.
        let is_plain = |character: char| lookup.is_untouched(character.into());
        way == Way::Sieve && self.sieve.add_pattern(block, starts, is_plain)
    }
}
