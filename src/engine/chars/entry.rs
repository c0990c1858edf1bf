//! The result of one symbol, in one word.

use std::num::NonZeroU64;

/// Up to seven bytes of a result, and above them a byte with their number and two flags. So one
/// store writes the result, and one shift gives its length.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Entry(pub(super) u64);

const IS_SHORT: u64 = 1 << 63;
const IS_SQUEEZED: u64 = 1 << 62;
const LEN_SHIFT: u32 = 56;

impl Entry {
    /// The longest *short* result, which is one that an entry holds.
    pub(super) const MAX_LEN: usize = 7;

    /// The bytes that a store of an entry overwrites.
    pub(super) const PADDED_LEN: usize = 8;

    /// For a result that is too long, for a fault, and for a symbol that has not been met.
    pub(super) const NOT_SHORT: Entry = Entry(1);

    /// That of any other result of one byte differs only in that byte.
    pub(super) const ONE_NUL: Entry = Entry(IS_SHORT | 1 << LEN_SHIFT);

    pub(super) fn of(result: &[u8]) -> Entry {
        if result.len() > Entry::MAX_LEN {
            return Entry::NOT_SHORT;
        }
        let mut bytes = [0; Entry::PADDED_LEN];
        bytes[..result.len()].copy_from_slice(result);
        Entry(u64::from_le_bytes(bytes) | (result.len() as u64) << LEN_SHIFT | IS_SHORT)
    }

    /// This result, to be left out where it repeats the one before.
    pub(super) fn squeezed(self) -> Entry {
        Entry(self.0 | IS_SQUEEZED)
    }

    pub(super) fn to_word(self) -> NonZeroU64 {
        NonZeroU64::new(self.0).expect("an entry has a flag")
    }

    #[inline(always)]
    pub(super) fn is_short(self) -> bool {
        self.0 & IS_SHORT != 0
    }

    #[inline(always)]
    pub(super) fn is_squeezed(self) -> bool {
        self.0 & IS_SQUEEZED != 0
    }

    #[inline(always)]
    pub(super) fn len(self) -> usize {
        (self.0 >> LEN_SHIFT) as usize & Entry::MAX_LEN
    }

    /// The first [`len`](Entry::len) of these are the result.
    #[inline(always)]
    pub(super) fn padded(self) -> [u8; Entry::PADDED_LEN] {
        self.0.to_le_bytes()
    }

    /// The result, if it has just `N` bytes and is not squeezed.
    pub(super) fn plain_result<const N: usize>(self) -> Option<[u8; N]> {
        let is_plain = self.is_short() && !self.is_squeezed() && self.len() == N;
        is_plain.then(|| std::array::from_fn(|index| self.padded()[index]))
    }
}
