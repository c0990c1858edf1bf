//! Listing the offsets of the members of a set: all of them, or those at which none of a few
//! patterns of three bytes starts.

use fearless_simd::{prelude::*, u16x8};

use super::{
    backend::{Backend, vectorized},
    set::{ByteSet, Classifier, classifying},
    vector::{
        Advance, MASK_LEN, Mask, NibbleTable, Shuffle, has_vbmi, lanes, load, set_bit_indices,
        splat,
    },
};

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
            classifying!(backend, set, |simd, classifier| find_in_vectors(
                simd, classifier, block, list
            ));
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
    classifier: impl Classifier<S>,
    block: &[u8],
    list: &mut [u16],
) -> Advance {
    let mut read = 0;
    let mut written = 0;
    let (groups, _) = block.as_chunks::<MASK_LEN>();
    for group in groups {
        let bits = classifier.mask_of(simd, group);
        written += push_set_bits(simd, bits, read, &mut list[written..]);
        read += MASK_LEN;
    }
    Advance { read, written }
}

/// Writes `base` plus the index of each set bit to `slots`, and returns how many they are.
///
/// There is no loop over the bits. AVX-512 compresses the lanes' indices. Elsewhere, up to four are
/// taken one by one, however few there are; more come from a table, eight bits at a time. Either
/// way the surplus is written over by what follows: the mask 0b101 writes 0, 2, 64, 64, and counts
/// two.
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

/// For each of three bytes, a set of high nibbles and a set of low ones, as bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pattern(pub [[u16; 2]; 3]);

impl Pattern {
    /// The pattern of just these bytes.
    pub fn of(bytes: [u8; 3]) -> Pattern {
        Pattern(bytes.map(|byte| [1 << (byte >> 4), 1 << (byte & 15)]))
    }

    /// The bytes that it allows at `index`.
    pub fn bytes_at(self, index: usize) -> impl Iterator<Item = u8> + Clone {
        let nibbles = |bits: u16| (0..16).filter(move |nibble| bits >> nibble & 1 == 1);
        let [high, low] = self.0[index];
        nibbles(high).flat_map(move |high| nibbles(low).map(move |low| high << 4 | low))
    }
}

/// Up to eight patterns. Each has one bit, in a table for each of the six nibbles.
#[derive(Clone, Debug, Default)]
pub struct Patterns {
    tables: [[NibbleTable; 2]; 3],
}

impl Patterns {
    /// How many it holds.
    pub const LEN: usize = 8;

    /// Puts `pattern` in place of the one at `index`.
    pub fn set(&mut self, index: usize, pattern: Pattern) {
        debug_assert!(index < Patterns::LEN);
        for (table, bits) in self.tables.as_flattened_mut().iter_mut().zip(pattern.0.as_flattened())
        {
            for (nibble, entry) in table.iter_mut().enumerate() {
                let is_allowed = (bits >> nibble & 1) as u8;
                *entry = *entry & !(1 << index) | is_allowed << index;
            }
        }
    }

    /// Whether `bytes` start with one of them.
    fn is_at_start_of(&self, bytes: &[u8]) -> bool {
        let Some(bytes) = bytes.first_chunk::<3>() else { return false };
        let mut matching = u8::MAX;
        for ([high, low], byte) in self.tables.iter().zip(bytes) {
            matching &= high[usize::from(byte >> 4)] & low[usize::from(byte & 15)];
        }
        matching != 0
    }

    /// The offsets of the members of `set` in `block` at which no pattern starts, in order.
    pub fn find_others<'a>(
        &self,
        backend: Backend,
        set: &ByteSet,
        block: &[u8],
        offsets: &'a mut Offsets,
    ) -> &'a [u16] {
        debug_assert!(block.len() <= Offsets::BLOCK);
        let list = offsets.slots();
        let Advance { read, mut written } = classifying!(backend, set, |simd, classifier| self
            .find_in_vectors(simd, classifier, block, list));
        for at in read..block.len() {
            list[written] = at as u16;
            written += usize::from(set.contains(block[at]) && !self.is_at_start_of(&block[at..]));
        }
        &list[..written]
    }

    /// Each nibble looks up the patterns that allow it, and a pattern that all six allow is there.
    /// If pattern 0 is `E3 81 any`, the nibbles of `E3 81 82` all give a set bit 0, but the fourth
    /// of `E3 82 99` does not.
    #[inline(always)]
    fn find_in_vectors<S: Simd>(
        &self,
        simd: S,
        classifier: impl Classifier<S>,
        block: &[u8],
        list: &mut [u16],
    ) -> Advance {
        let mut done = Advance::default();
        while let Some(group) = block.get(done.read..done.read + MASK_LEN + 2) {
            let mut bits = 0;
            for at in (0..MASK_LEN).step_by(lanes::<S>()) {
                let mut matching = splat(simd, u8::MAX);
                for (index, [high, low]) in self.tables.iter().enumerate() {
                    let bytes = load(simd, &group[at + index..]);
                    matching &= Shuffle::new(simd, high).get(bytes >> 4);
                    matching &= Shuffle::new(simd, low).get(bytes & 15);
                }
                let members = classifier.members(load(simd, &group[at..]));
                bits |= (members & matching.simd_eq(0)).to_bitmask() << at;
            }
            done.written += push_set_bits(simd, bits, done.read, &mut list[done.written..]);
            done.read += MASK_LEN;
        }
        done
    }
}
