//! Learning which first bytes of UTF-8 a stage can skip.
//!
//! To know that no character with some first byte needs a look, up to 4,096 must be asked about.
//! Doing so for all bytes would slow the start, so it waits until a byte is common in the text.

use std::ops::RangeInclusive;

use crate::{kernels::ByteSet, unicode::utf8};

/// A block with fewer starts than this is cheap enough as it is.
const MANY_STARTS: usize = 48;

#[derive(Clone)]
pub(super) struct Leads {
    /// The bytes at which a symbol that needs a look may start.
    starts: ByteSet,
    /// Bit `n` is for the byte 0xC0 + `n`.
    surveyed: u64,
}

/// A first byte, and the characters that have it.
pub(super) struct Lead {
    pub(super) byte: u8,
    pub(super) characters: RangeInclusive<char>,
}

impl Leads {
    /// `is_start` is asked about the bytes that start no character beyond ASCII.
    pub(super) fn new(is_start: impl Fn(u8) -> bool) -> Leads {
        Leads { starts: ByteSet::new(|byte| utf8::is_lead(byte) || is_start(byte)), surveyed: 0 }
    }

    pub(super) fn starts(&self) -> &ByteSet {
        &self.starts
    }

    /// If `block` has many `starts`, the byte at the middle one. The commoner a byte is, the sooner
    /// it comes up.
    pub(super) fn sample(block: &[u8], starts: &[u16]) -> Option<u8> {
        (starts.len() >= MANY_STARTS).then(|| block[usize::from(starts[starts.len() / 2])])
    }

    /// The characters to ask about for `byte`, unless they have been given before.
    pub(super) fn take_to_survey(&mut self, byte: u8) -> Option<Lead> {
        let characters = utf8::characters_with_lead(byte)?;
        let bit = 1 << (byte - 0xC0);
        let is_new = self.surveyed & bit == 0;
        self.surveyed |= bit;
        is_new.then_some(Lead { byte, characters })
    }

    /// No character with this first byte needs a look.
    pub(super) fn skip(&mut self, lead: &Lead) {
        self.starts = ByteSet::new(|byte| byte != lead.byte && self.starts.contains(byte));
    }
}
