//! Writing up to two bytes for each lane of a vector.

use fearless_simd::{prelude::*, u8x16};

use super::vector::{Mask, Vector, has_vbmi, lanes, store};

/// For 0 or 1 bytes kept of an unselected pair, and for each selection of eight pairs: the indices
/// of the bytes that are written.
static INDICES: [[[u8; 16]; 256]; 2] = [indices(0), indices(1)];

const fn indices(kept: usize) -> [[u8; 16]; 256] {
    let mut table = [[0; 16]; 256];
    let mut selection = 0;
    while selection < 256 {
        let mut len = 0;
        let mut index = 0;
        while index < 16 {
            let is_selected = selection >> (index / 2) & 1 == 1;
            if is_selected || index % 2 < kept {
                table[selection][len] = index as u8;
                len += 1;
            }
            index += 1;
        }
        selection += 1;
    }
    table
}

/// Lane by lane, writes the pair of `first` and `second` if its bit in `selected` is set, and
/// otherwise only `KEPT` bytes of it. Returns the length. Two vectors of `out` are overwritten.
///
/// With `abc`, `xyz` and the bits 0b101, that is `axcz` if `KEPT` is 0, and `axbcz` if it is 1.
#[inline(always)]
pub(super) fn write_pairs<S: Simd, const KEPT: usize>(
    simd: S,
    [first, second]: [Vector<S>; 2],
    selected: u64,
    out: &mut [u8],
) -> usize {
    let out = &mut out[..2 * lanes::<S>()];
    // Where whole pairs go, both vectors lose the same lanes, and can do so before they are woven.
    if has_vbmi::<S>() && KEPT == 0 {
        let keep = Mask::<S>::from_bitmask(simd, selected);
        let (front, back) = first.compress(keep).interleave(second.compress(keep));
        store::<S>(front, out);
        store::<S>(back, &mut out[lanes::<S>()..]);
        return 2 * selected.count_ones() as usize;
    }
    let halves: [Vector<S>; 2] = first.interleave(second).into();
    let mut written = 0;
    let blocks_in_half = lanes::<S>() / 16;
    for index in 0..2 * blocks_in_half {
        let half = halves[index / blocks_in_half];
        let block = u8x16::from_slice(simd, &half.as_slice()[index % blocks_in_half * 16..][..16]);
        let selection = usize::from((selected >> (8 * index)) as u8);
        let shuffle = u8x16::from_slice(simd, &INDICES[KEPT][selection]);
        block.swizzle_dyn_within_blocks(shuffle).store_slice(&mut out[written..written + 16]);
        written += 8 * KEPT + (2 - KEPT) * selection.count_ones() as usize;
    }
    written
}
