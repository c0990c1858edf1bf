//! The vector operations that the kernels share, at the back end's own width.

use fearless_simd::{prelude::*, u8x16};

/// The table of one byte shuffle: what each of the indices 0 to 15 becomes.
pub type NibbleTable = [u8; 16];

/// No UTF-8 has this byte, so it marks a lane that is to be dropped.
pub(super) const NO_UTF8: u8 = 0xFF;

/// The bytes that one bit mask covers.
pub(super) const MASK_LEN: usize = 64;

/// A vector of 16, 32 or 64 bytes.
#[cfg(not(xlat_wide))]
pub(super) type Vector<S> = <S as Simd>::u8s;

/// With `--cfg xlat_wide`, every back end emulates the widest vector, so that any machine can test
/// the code that only AVX-512 runs.
#[cfg(xlat_wide)]
pub(super) type Vector<S> = fearless_simd::u8x64<S>;

pub(super) type Mask<S> = <Vector<S> as SimdBase<S>>::Mask;

#[inline(always)]
pub(super) const fn lanes<S: Simd>() -> usize {
    Vector::<S>::LEN
}

/// Whether this is AVX-512, where one instruction permutes or compresses a whole vector.
#[inline(always)]
pub(super) const fn has_vbmi<S: Simd>() -> bool {
    lanes::<S>() == 64
}

/// Loads the first vector of `bytes`.
#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, bytes: &[u8]) -> Vector<S> {
    Vector::<S>::from_slice(simd, &bytes[..lanes::<S>()])
}

/// Overwrites the first vector of `bytes`.
#[inline(always)]
pub(super) fn store<S: Simd>(vector: Vector<S>, bytes: &mut [u8]) {
    vector.store_slice(&mut bytes[..lanes::<S>()]);
}

#[inline(always)]
pub(super) fn splat<S: Simd>(simd: S, byte: u8) -> Vector<S> {
    Vector::<S>::splat(simd, byte)
}

/// The lanes of `current`, each replaced by the one before it; the first comes from `earlier`.
#[inline(always)]
pub(super) fn preceding<S: Simd>(earlier: Vector<S>, current: Vector<S>) -> Vector<S> {
    match lanes::<S>() {
        16 => earlier.slide::<15>(current),
        32 => earlier.slide::<31>(current),
        _ => earlier.slide::<63>(current),
    }
}

/// A [`NibbleTable`] held in a register.
#[derive(Clone, Copy)]
pub(super) struct Shuffle<S: Simd>(Vector<S>);

impl<S: Simd> Shuffle<S> {
    #[inline(always)]
    pub(super) fn new(simd: S, table: &NibbleTable) -> Self {
        Shuffle(Vector::<S>::block_splat(u8x16::from_slice(simd, table)))
    }

    /// Looks up the low nibble of each lane. A lane of 128 or more gives 0.
    ///
    /// That is what x86's instruction does. `fearless_simd` does not promise it, so `Cargo.toml`
    /// holds that crate to one minor version, and a test tries every index on every back end.
    #[inline(always)]
    pub(super) fn get(self, index: Vector<S>) -> Vector<S> {
        // NEON gives 0 from 16 up, so the three bits in between are cleared.
        let index = if cfg!(target_arch = "aarch64") { index & 0x8F } else { index };
        self.0.swizzle_dyn_within_blocks(index)
    }
}

/// For each half of a 16-byte block and each 8-bit mask, eight bytes that start with the indices of
/// the set bits. One more entry lets the last be loaded as a whole block.
static SET_BITS: [[u8; 257 * 8]; 2] = {
    let mut table = [[0; 257 * 8]; 2];
    let mut mask: usize = 0;
    while mask < 256 {
        let mut bits = mask;
        let mut at = mask * 8;
        while bits != 0 {
            table[0][at] = bits.trailing_zeros() as u8;
            table[1][at] = bits.trailing_zeros() as u8 + 8;
            bits &= bits - 1;
            at += 1;
        }
        mask += 1;
    }
    table
};

/// A block that starts with the indices of the set bits of `mask`. They are from 0 to 7 if `half`
/// is 0, and from 8 to 15 if it is 1.
#[inline(always)]
pub(super) fn set_bit_indices<S: Simd>(simd: S, half: usize, mask: u8) -> u8x16<S> {
    u8x16::from_slice(simd, &SET_BITS[half][usize::from(mask) * 8..][..16])
}

/// Writes the lanes that `keep` selects to the start of `out`, and returns how many they are.
/// The rest of `out`'s first vector is overwritten with bytes that mean nothing.
///
/// Without a compress instruction, each eight lanes are packed by a shuffle from a table, and
/// stored over the unused end of the eight before. If lanes 0, 2 and 9 stay, `abcdefgh` is stored
/// at 0 as `ac......`, and then `ijklmnop` at 2 as `j.......`. There is no branch, so the speed is
/// the same at every density. Joining the halves for one wider store measures no faster.
#[inline(always)]
pub(super) fn pack<S: Simd>(simd: S, vector: Vector<S>, keep: Mask<S>, out: &mut [u8]) -> usize {
    let out = &mut out[..lanes::<S>()];
    let bits = keep.to_bitmask();
    if has_vbmi::<S>() {
        store::<S>(vector.compress(keep), out);
        return bits.count_ones() as usize;
    }
    let mut written = 0;
    for group in 0..lanes::<S>() / 8 {
        let mask = (bits >> (8 * group)) as u8;
        let shuffle = set_bit_indices(simd, group % 2, mask);
        let block = u8x16::from_slice(simd, &vector.as_slice()[group / 2 * 16..][..16]);
        let packed = block.swizzle_dyn_within_blocks(shuffle);
        out[written..written + 8].copy_from_slice(&packed.as_slice()[..8]);
        written += usize::from(mask).count_ones() as usize;
    }
    written
}

/// Writes the four bytes of each lane, one from each of `places`, but none that is `no_byte`.
/// Returns the length. Four vectors of `out` may be overwritten.
#[inline(always)]
pub(super) fn pack_four<S: Simd>(
    simd: S,
    [first, second, third, fourth]: [Vector<S>; 4],
    no_byte: u8,
    out: &mut [u8],
) -> usize {
    let odd_places: [Vector<S>; 2] = first.interleave(third).into();
    let even_places: [Vector<S>; 2] = second.interleave(fourth).into();
    let mut written = 0;
    for (odd, even) in odd_places.into_iter().zip(even_places) {
        let quarters: [Vector<S>; 2] = odd.interleave(even).into();
        for bytes in quarters {
            written += pack(simd, bytes, !bytes.simd_eq(no_byte), &mut out[written..]);
        }
    }
    written
}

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

/// Lane by lane, writes `first`, and then `second` unless the lane `is_single`. Both are bytes of
/// UTF-8. Returns the length. Two vectors of `out` are overwritten.
#[inline(always)]
pub(super) fn write_one_or_two<S: Simd>(
    simd: S,
    [first, second]: [Vector<S>; 2],
    is_single: Mask<S>,
    out: &mut [u8],
) -> usize {
    if !has_vbmi::<S>() {
        return write_pairs::<S, 1>(simd, [first, second], !is_single.to_bitmask(), out);
    }
    let (front, back) = first.interleave(is_single.select(splat(simd, NO_UTF8), second));
    let written = pack(simd, front, !front.simd_eq(NO_UTF8), out);
    written + pack(simd, back, !back.simd_eq(NO_UTF8), &mut out[written..])
}

/// How far a kernel came in its input and its output.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Advance {
    /// Input bytes consumed.
    pub read: usize,
    /// Output bytes produced.
    pub written: usize,
}
