//! The result of one symbol, in one word.

use std::num::NonZeroU64;

use crate::unicode::symbol::Encoded;

/// Up to seven bytes of a result, and above them a byte with their number and the flags. So one
/// store writes the result, and one shift gives its length. For a longer result, it has the place
/// of that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Entry(pub(super) u64);

const IS_SHORT: u64 = 1 << 63;
const IS_SQUEEZED: u64 = 1 << 62;
const IS_LONG: u64 = 1 << 61;
const IS_ONE_BYTE: u64 = 1 << 60;
const LEN_SHIFT: u32 = 56;

/// Where a long result is kept.
pub(super) struct LongPlace {
    /// The index of its first word.
    pub(super) start: usize,
    pub(super) len: usize,
}

impl Entry {
    /// The longest *short* result, which is one that an entry holds.
    const MAX_LEN: usize = 7;

    /// The bytes that a store of an entry overwrites.
    pub(super) const PADDED_LEN: usize = 8;

    /// For a fault, and for a result that there is no room for.
    pub(super) const NOT_KEPT: Entry = Entry(1);

    pub(super) fn short(result: &[u8]) -> Option<Entry> {
        if result.len() > Entry::MAX_LEN {
            return None;
        }
        let mut bytes = [0; Entry::PADDED_LEN];
        bytes[..result.len()].copy_from_slice(result);
        let flags = if result.len() == 1 { IS_SHORT | IS_ONE_BYTE } else { IS_SHORT };
        Some(Entry(u64::from_le_bytes(bytes) | (result.len() as u64) << LEN_SHIFT | flags))
    }

    pub(super) fn long(place: LongPlace) -> Entry {
        Entry(IS_LONG | (place.start as u64) << 8 | place.len as u64)
    }

    #[inline(always)]
    pub(super) fn long_place(self) -> Option<LongPlace> {
        let place =
            LongPlace { start: self.0 as u32 as usize >> 8, len: usize::from(self.0 as u8) };
        (self.0 & IS_LONG != 0).then_some(place)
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
    pub(super) fn is_one_byte(self) -> bool {
        self.0 & IS_ONE_BYTE != 0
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

    /// The result, if it is no longer than a character can be.
    pub(super) fn tiny_result(self) -> Option<Encoded> {
        let fits = self.is_short() && self.len() <= char::MAX_LEN_UTF8;
        fits.then_some(Encoded { padded: (self.0 as u32).to_le_bytes(), len: self.len() })
    }

    /// The result, if it has just `N` bytes and is not squeezed.
    pub(super) fn plain_result<const N: usize>(self) -> Option<[u8; N]> {
        let is_plain = self.is_short() && !self.is_squeezed() && self.len() == N;
        is_plain.then(|| std::array::from_fn(|index| self.padded()[index]))
    }
}
