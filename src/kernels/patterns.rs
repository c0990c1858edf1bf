//! Listing the members of a set, but not where one of a few patterns of three bytes starts.

use fearless_simd::prelude::*;

use super::{
    advance::Advance,
    backend::{Backend, vectorized},
    offsets::{MASK_LEN, Offsets, push_set_bits},
    set::{ByteSet, Probe, probing},
    vector::{NibbleTable, Shuffle, lanes, load, splat},
};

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
        let Advance { read, mut written } =
            probing!(backend, set, |simd, probe| self.find_in_vectors(simd, probe, block, list));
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
        probe: impl Probe<S>,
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
                let members = probe.members(load(simd, &group[at..]));
                bits |= (members & matching.simd_eq(0)).to_bitmask() << at;
            }
            done.written += push_set_bits(simd, bits, done.read, &mut list[done.written..]);
            done.read += MASK_LEN;
        }
        done
    }
}
