//! Listing where the members of a set stand.

use fearless_simd::{prelude::*, u16x8};

use super::{
    advance::Advance,
    backend::{Backend, vectorized},
    set::{ByteSet, Probe, probing},
    vector::{Mask, has_vbmi, lanes, load, set_bit_indices},
};

/// The bytes that one bit mask covers.
pub(super) const MASK_LEN: usize = 64;

static LANE_INDICES: [u8; MASK_LEN] = {
    let mut indices = [0; MASK_LEN];
    let mut lane = 0;
    while lane < MASK_LEN {
        indices[lane] = lane as u8;
        lane += 1;
    }
    indices
};

/// A reused list of the offsets of a set's members in one block.
///
/// A list, and not a search for the next member, so that the loop over it has no branch that
/// depends on the distance between members.
#[derive(Clone, Debug)]
pub struct Offsets(Vec<u16>);

impl Offsets {
    /// The longest block.
    pub const BLOCK: usize = 8 * 1024;

    /// The offsets of the members of `set` in `block`, in order.
    pub fn find(&mut self, backend: Backend, set: &ByteSet, block: &[u8]) -> &mut [u16] {
        debug_assert!(block.len() <= Offsets::BLOCK);
        let list = self.slots();
        let Advance { read, mut written } =
            probing!(backend, set, |simd, probe| find_in_vectors(simd, probe, block, list));
        for (at, &byte) in (read..).zip(&block[read..]) {
            list[written] = at as u16;
            written += usize::from(set.contains(byte));
        }
        &mut list[..written]
    }

    /// The first `count` of the offsets that were found last.
    pub fn first(&self, count: usize) -> &[u16] {
        &self.0[..count]
    }

    /// The list's memory, for another kernel to fill.
    pub(super) fn slots(&mut self) -> &mut [u16] {
        &mut self.0
    }
}

impl Default for Offsets {
    fn default() -> Offsets {
        Offsets(vec![0; Offsets::BLOCK + MASK_LEN])
    }
}

#[inline(always)]
fn find_in_vectors<S: Simd>(
    simd: S,
    probe: impl Probe<S>,
    block: &[u8],
    list: &mut [u16],
) -> Advance {
    let mut read = 0;
    let mut written = 0;
    let (groups, _) = block.as_chunks::<MASK_LEN>();
    for group in groups {
        let mut bits = 0;
        for at in (0..MASK_LEN).step_by(lanes::<S>()) {
            bits |= probe.members(load(simd, &group[at..])).to_bitmask() << at;
        }
        written += push_set_bits(simd, bits, read, &mut list[written..]);
        read += MASK_LEN;
    }
    Advance { read, written }
}

/// Writes `base` plus the index of each set bit to `slots`, and returns how many they are.
///
/// There is no loop over the bits. AVX-512 compresses the lanes' indices. Elsewhere, up to four are taken one by one, however few there are; more
/// come from a table, eight bits at a time. Either way the surplus is written over by what follows:
/// the mask 0b101 writes 0, 2, 64, 64, and counts two.
#[inline(always)]
pub(super) fn push_set_bits<S: Simd>(
    simd: S,
    mut bits: u64,
    base: usize,
    slots: &mut [u16],
) -> usize {
    let slots = &mut slots[..MASK_LEN];
    let count = bits.count_ones() as usize;
    if has_vbmi::<S>() {
        let indices = load(simd, &LANE_INDICES).compress(Mask::<S>::from_bitmask(simd, bits));
        let (front, back) = indices.widen();
        (front + base as u16).store_slice(&mut slots[..MASK_LEN / 2]);
        if count > MASK_LEN / 2 {
            (back + base as u16).store_slice(&mut slots[MASK_LEN / 2..]);
        }
    } else if count <= 4 {
        for slot in &mut slots[..4] {
            *slot = base as u16 + bits.trailing_zeros() as u16;
            bits &= bits.wrapping_sub(1);
        }
    } else {
        let mut base = u16x8::splat(simd, base as u16);
        let mut len = 0;
        for mask in bits.to_le_bytes() {
            let (indices, _) = set_bit_indices(simd, 0, mask).widen();
            (indices + base).store_slice(&mut slots[len..len + 8]);
            base += 8;
            len += mask.count_ones() as usize;
        }
    }
    count
}
