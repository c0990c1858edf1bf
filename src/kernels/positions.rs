//! For filters that replace some bytes and copy the rest: finding the former, copying the latter.

use fearless_simd::{prelude::*, u8x16, u16x8};

use super::{
    Backend, ByteSet,
    backend::vectorized,
    set::{Probe, probing},
    vector::{SET_BITS, lanes, load},
};

/// A reused list of the offsets of a set's members in one block.
///
/// A list, and not a search for the next member, so that the loop over it has no branch that
/// depends on the distance between members.
#[derive(Clone, Debug)]
pub struct Positions(Vec<u16>);

impl Positions {
    /// The longest block.
    pub const BLOCK: usize = 8 * 1024;

    /// An empty list.
    #[expect(clippy::new_without_default)]
    pub fn new() -> Positions {
        Positions(vec![0; Positions::BLOCK + 64])
    }

    /// The offsets of the members of `set` in `block`, in order.
    pub fn find(&mut self, backend: Backend, set: &ByteSet, block: &[u8]) -> &mut [u16] {
        let list = &mut self.0[..];
        let (done, mut found): (usize, usize) =
            probing!(backend, set, |simd, probe| fill_vectors(simd, probe, block, list));
        for (at, &byte) in block.iter().enumerate().skip(done) {
            list[found] = at as u16;
            found += usize::from(set.contains(byte));
        }
        &mut list[..found]
    }
}

/// Turns each 64-bit mask into offsets without a loop over its bits. Up to four are taken one by
/// one, however few there are; more come from a table, eight bits at a time. Either way the surplus
/// is written over by what follows.
#[inline(always)]
fn fill_vectors<S: Simd>(
    simd: S,
    probe: impl Probe<S>,
    block: &[u8],
    list: &mut [u16],
) -> (usize, usize) {
    let (mut done, mut found) = (0, 0);
    for bytes in block.as_chunks::<64>().0 {
        let mut bits = 0;
        for at in (0..64).step_by(lanes::<S>()) {
            bits |= probe.members(load(simd, &bytes[at..])).to_bitmask() << at;
        }
        let slots = &mut list[found..found + 64];
        let count = bits.count_ones() as usize;
        if count <= 4 {
            for slot in &mut slots[..4] {
                *slot = done as u16 + bits.trailing_zeros() as u16;
                bits &= bits.wrapping_sub(1);
            }
        } else {
            let (mut base, mut len) = (u16x8::splat(simd, done as u16), 0);
            for mask in bits.to_le_bytes() {
                let (offsets, _) =
                    u8x16::from_slice(simd, &SET_BITS[0][usize::from(mask) * 8..][..16]).widen();
                (offsets + base).store_slice(&mut slots[len..len + 8]);
                (base, len) = (base + 8, len + mask.count_ones() as usize);
            }
        }
        found += count;
        done += 64;
    }
    (done, found)
}

/// Copies the first `len` bytes of `source` to `out`. A span of up to `SHORT` bytes is copied at
/// that length, which needs no call and no branch on its size, and leaves rubbish after it.
#[inline(always)]
pub fn copy_span<const SHORT: usize>(source: &[u8], len: usize, out: &mut [u8]) {
    /// Were this inlined, the compiler would join both copies into one call.
    #[inline(never)]
    fn copy_exactly(source: &[u8], len: usize, out: &mut [u8]) {
        out[..len].copy_from_slice(&source[..len]);
    }
    match (source.first_chunk::<SHORT>(), out.first_chunk_mut::<SHORT>()) {
        (Some(source), Some(out)) if len <= SHORT => *out = *source,
        _ => copy_exactly(source, len, out),
    }
}
