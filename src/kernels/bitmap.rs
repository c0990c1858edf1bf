//! One bit for each byte of a block.

use std::{iter, ops::Range};

use fearless_simd::prelude::*;

use super::{
    backend::{Backend, vectorized},
    offsets::{Offsets, push_set_bits},
    set::{ByteSet, Classifier, classifying},
    vector::MASK_LEN,
};

/// How many bytes after the one that it tests a test may look at.
pub(super) const REACH: usize = 15;

/// The bytes of one mask, and those that its tests look at.
pub(super) type Group = [u8; MASK_LEN + REACH];

/// Bits may be asked for this far past the end of the block.
const MASKS_PAST_END: usize = 5;

/// So many masks in a row are passed over at once if they are all zero.
const MASKS_PER_SKIP: usize = 16;

/// The bytes of one block that have passed some test. Unlike lists, two of these are cheap to join.
#[derive(Clone, Debug)]
pub struct Bitmap {
    /// Each is little-endian, so that the bits run on from byte to byte.
    masks: [[u8; 8]; Offsets::BLOCK / MASK_LEN + MASKS_PAST_END],
    /// The masks that the block has.
    len: usize,
}

impl Default for Bitmap {
    fn default() -> Bitmap {
        Bitmap { masks: [[0; 8]; _], len: 0 }
    }
}

impl Bitmap {
    /// Sets the bits of the members of `set` in `block`, and clears the others.
    pub fn set_members(&mut self, backend: Backend, set: &ByteSet, block: &[u8]) {
        let is_done: bool = classifying!(backend, set, |simd, classifier| {
            self.fill(
                block,
                #[inline(always)]
                |group| classifier.mask_of(simd, group),
            );
            true
        });
        if !is_done {
            self.fill_one_by_one(block, |bytes| set.contains(bytes[0]));
        }
    }

    /// Takes each mask from `test`. The test sees zeros after the block, and their bits stay clear.
    #[inline(always)]
    pub(super) fn fill(&mut self, block: &[u8], test: impl Fn(&Group) -> u64) {
        debug_assert!(block.len() <= Offsets::BLOCK);
        self.len = block.len().div_ceil(MASK_LEN);
        for (mask, at) in self.masks.iter_mut().zip((0..block.len()).step_by(MASK_LEN)) {
            let rest = &block[at..];
            let bits = match rest.first_chunk() {
                Some(group) => test(group),
                None => test(&padded(rest)) & u64::MAX >> MASK_LEN.saturating_sub(rest.len()),
            };
            *mask = bits.to_le_bytes();
        }
        self.masks[self.len..][..MASKS_PAST_END].fill([0; 8]);
    }

    /// `test` gets each byte with those in its reach.
    #[inline(always)]
    pub(super) fn fill_one_by_one(
        &mut self,
        block: &[u8],
        test: impl Fn(&[u8; REACH + 1]) -> bool,
    ) {
        self.fill(
            block,
            #[inline(always)]
            |group| {
                let mut bits = 0;
                for at in (0..MASK_LEN).rev() {
                    bits = bits << 1
                        | u64::from(test(group[at..].first_chunk().expect("it is in reach")));
                }
                bits
            },
        );
    }

    /// Sets the bits that `other` has, which is a bitmap of the same block.
    pub fn add(&mut self, other: &Bitmap) {
        let others = other.masks[..self.len].as_flattened();
        self.masks
            .as_flattened_mut()
            .iter_mut()
            .zip(others)
            .for_each(|(bits, other)| *bits |= other);
    }

    /// Keeps only the bits that may start a run of at least `min_len` bytes: the byte before is not
    /// in `runs`, and the `min_len` - 1 bytes after are. `is_after_run` says whether the byte
    /// before the block is in a run.
    pub fn keep_run_starts(
        &mut self,
        backend: Backend,
        runs: &Bitmap,
        is_after_run: bool,
        min_len: usize,
    ) {
        debug_assert!((1..=MASK_LEN).contains(&min_len));
        self.masks[0][0] &= !u8::from(is_after_run);
        let masks = &mut self.masks[..self.len];
        backend.enable(
            #[inline(always)]
            || {
                keep(&mut masks[..1.min(self.len)], &runs.masks, |this, _| !(this << 1));
                if let Some(later) = masks.get_mut(1..) {
                    keep(later, &runs.masks, |before, this| !(this << 1 | before >> 63));
                }
                for distance in 1..min_len {
                    keep(masks, &runs.masks, |this, next| {
                        this >> distance | next << (MASK_LEN - distance)
                    });
                }
            },
        );
    }

    /// `offsets` are at most eight.
    #[inline]
    pub fn remove(&mut self, offsets: Range<usize>) {
        debug_assert!(offsets.len() <= 8);
        let bits: u16 = ((1 << offsets.len()) - 1) << (offsets.start % 8);
        let bytes = &mut self.masks.as_flattened_mut()[offsets.start / 8..][..2];
        bytes[0] &= !bits as u8;
        bytes[1] &= !(bits >> 8) as u8;
    }

    /// Whether the bit of the byte at `offset` is set.
    #[inline(always)]
    pub fn contains(&self, offset: usize) -> bool {
        self.near(offset) & 1 == 1
    }

    /// The bits of at least 57 bytes from `offset` on. The first is the lowest.
    #[inline(always)]
    pub fn near(&self, offset: usize) -> u64 {
        let bytes = self.masks.as_flattened()[offset / 8..].first_chunk().expect("it is in reach");
        u64::from_le_bytes(*bytes) >> (offset % 8)
    }

    /// The bits of the 64 bytes from `offset` on, which must end at most 256 bytes past the block.
    #[inline(always)]
    pub fn mask_from(&self, offset: usize) -> u64 {
        self.near(offset) | self.near(offset + 32) << 32
    }

    /// The number of bits that are set.
    pub fn count(&self, backend: Backend) -> usize {
        let count = |mask: &[u8; 8]| u64::from_le_bytes(*mask).count_ones() as usize;
        backend.enable(
            #[inline(always)]
            || self.masks[..self.len].iter().map(count).sum(),
        )
    }

    /// The first offset from `start` on whose bit is set.
    #[inline]
    pub fn first_from(&self, start: usize) -> Option<usize> {
        let mut wanted = u64::MAX << (start % MASK_LEN);
        for (index, &mask) in self.masks[..self.len].iter().enumerate().skip(start / MASK_LEN) {
            let bits = u64::from_le_bytes(mask) & std::mem::replace(&mut wanted, u64::MAX);
            if bits != 0 {
                return Some(index * MASK_LEN + bits.trailing_zeros() as usize);
            }
        }
        None
    }

    /// The offsets of the bits that are set, in order. Where few are, this is faster than a list.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        // The masks that have a bit are found first, so that no branch depends on the gaps.
        let masks = self.masks[..self.len].chunks(u64::BITS as usize);
        (0..).step_by(u64::BITS as usize).zip(masks).flat_map(|(first, masks)| {
            let is_occupied = |mask: &[u8; 8]| u64::from(*mask != [0; 8]);
            let occupied = masks.iter().rev().fold(0, |bits, mask| bits << 1 | is_occupied(mask));
            set_bits(occupied).flat_map(move |index| {
                let bits = set_bits(u64::from_le_bytes(masks[index]));
                bits.map(move |bit| (first + index) * MASK_LEN + bit)
            })
        })
    }

    /// The offsets of the bits that are set, in order.
    pub fn list<'a>(&self, backend: Backend, offsets: &'a mut Offsets) -> &'a mut [u16] {
        let list = offsets.slots();
        let len: Option<usize> =
            vectorized!(backend, |simd| Some(self.list_in_vectors(simd, list)));
        let len = len.unwrap_or_else(|| {
            list.iter_mut().zip(self.iter()).map(|(slot, offset)| *slot = offset as u16).count()
        });
        &mut list[..len]
    }

    #[inline(always)]
    fn list_in_vectors<S: Simd>(&self, simd: S, list: &mut [u16]) -> usize {
        let mut len = 0;
        for (index, masks) in self.masks[..self.len].chunks(MASKS_PER_SKIP).enumerate() {
            let masks = masks.iter().map(|&mask| u64::from_le_bytes(mask));
            if masks.clone().fold(0, |all, mask| all | mask) == 0 {
                continue;
            }
            for (index, mask) in (index * MASKS_PER_SKIP..).zip(masks) {
                len += push_set_bits(simd, mask, index * MASK_LEN, &mut list[len..]);
            }
        }
        len
    }
}

#[inline(always)]
fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

/// Keeps the bits of each mask that `kept` gives for the one of `others` at its index, and the
/// next.
#[inline(always)]
fn keep(masks: &mut [[u8; 8]], others: &[[u8; 8]], kept: impl Fn(u64, u64) -> u64) {
    for ((mask, &first), &second) in masks.iter_mut().zip(others).zip(&others[1..]) {
        let kept = kept(u64::from_le_bytes(first), u64::from_le_bytes(second));
        *mask = (u64::from_le_bytes(*mask) & kept).to_le_bytes();
    }
}

fn padded(bytes: &[u8]) -> Group {
    let mut group = [0; _];
    group[..bytes.len()].copy_from_slice(bytes);
    group
}
