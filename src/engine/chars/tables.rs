//! Sharing the work between the byte kernels and the look-up of single symbols.

use super::{entry::Entry, rules::Rules};
use crate::{
    engine::bytes::BytePlan,
    kernels::{ByteMap, ByteSet},
    unicode::{
        symbol::{self, ASCII, STRAYS},
        utf8,
    },
};

pub(super) struct Tables {
    pub(super) rules: Rules,
    /// The entry of each byte, as a symbol by itself.
    pub(super) single_bytes: [Entry; 256],
    /// The first bytes of the symbols that are looked up one by one.
    pub(super) starts: ByteSet,
    /// For the other ASCII, before those symbols are replaced: their results are not mapped again.
    pub(super) map_ascii: ByteMap,
    /// Deletes and squeezes ASCII afterwards: sooner, it could join stray bytes into a character.
    pub(super) compact_ascii: BytePlan,
    pub(super) squeezes_beyond_ascii: bool,
}

impl Tables {
    pub(super) fn new(rules: Rules) -> Tables {
        let single_bytes: [Entry; 256] =
            std::array::from_fn(|byte| Entry::of(symbol::from_byte(byte as u8), &rules));
        let starts = starts(&rules);
        // The entry of a byte that is left to the byte kernels.
        let kernel_entry = |byte: u8| {
            let is_for_kernels = byte.is_ascii() && !starts.contains(byte);
            is_for_kernels.then(|| single_bytes[usize::from(byte)])
        };
        let map_ascii = ByteMap::new(|byte| match kernel_entry(byte) {
            Some(entry) if !entry.is_deleted() => entry.padded_result()[0],
            _ => byte,
        });
        let delete_ascii = BytePlan::new(|byte| match kernel_entry(byte) {
            Some(entry) if entry.is_deleted() => None,
            _ => Some(byte),
        });
        let compact_ascii =
            delete_ascii.squeezing(|byte| byte.is_ascii() && rules.squeeze.contains(&byte.into()));
        let squeezes_beyond_ascii = squeezes_beyond_ascii(&rules);
        Tables { rules, single_bytes, starts, map_ascii, compact_ascii, squeezes_beyond_ascii }
    }

    /// Whether a start may lie inside a character, where it must be stepped over.
    pub(super) fn has_continuation_starts(&self) -> bool {
        self.starts.contains(0x80)
    }
}

fn squeezes_beyond_ascii(rules: &Rules) -> bool {
    rules.squeeze.iter().any(|range| !ASCII.contains(range.end()))
}

fn starts(rules: &Rules) -> ByteSet {
    let mut is_start = [false; 256];
    // A deleted symbol does not part the repeats around it, so the look-up must see it.
    let must_see_deleted = squeezes_beyond_ascii(rules);
    for symbol in ASCII {
        is_start[symbol as usize] = match rules.apply(symbol) {
            Some(result) => !ASCII.contains(&result),
            None => must_see_deleted,
        };
    }
    for range in rules.named_beyond_ascii() {
        let first = symbol::first_byte(*range.start());
        let last = symbol::first_byte(*range.end());
        if STRAYS.contains(range.start()) && utf8::is_continuation(first) {
            // To know that a continuation byte is stray, every character must be stepped over.
            is_start[0x80..].fill(true);
        } else {
            is_start[usize::from(first)..=usize::from(last)].fill(true);
        }
    }
    ByteSet::new(|byte| is_start[usize::from(byte)])
}
