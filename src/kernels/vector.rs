//! The few vector operations that the kernels share, at the back end's own width.

use fearless_simd::{prelude::*, u8x16};

use super::Row;

/// A vector of 16, 32 or 64 bytes.
#[cfg(not(xlat_wide))]
pub(super) type V<S> = <S as Simd>::u8s;

/// With `--cfg xlat_wide`, every back end emulates the widest vector, so that any machine can test
/// the code that only AVX-512 runs.
#[cfg(xlat_wide)]
pub(super) type V<S> = fearless_simd::u8x64<S>;

pub(super) type Mask<S> = <V<S> as SimdBase<S>>::Mask;

#[inline(always)]
pub(super) const fn lanes<S: Simd>() -> usize {
    V::<S>::LEN
}

/// Whether this is AVX-512, where one instruction permutes or compresses a whole vector.
#[inline(always)]
pub(super) const fn has_vbmi<S: Simd>() -> bool {
    lanes::<S>() == 64
}

/// Loads the first vector of `bytes`.
#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, bytes: &[u8]) -> V<S> {
    V::<S>::from_slice(simd, &bytes[..lanes::<S>()])
}

/// Overwrites the first vector of `bytes`.
#[inline(always)]
pub(super) fn store<S: Simd>(vector: V<S>, bytes: &mut [u8]) {
    vector.store_slice(&mut bytes[..lanes::<S>()]);
}

#[inline(always)]
pub(super) fn splat<S: Simd>(simd: S, byte: u8) -> V<S> {
    V::<S>::splat(simd, byte)
}

/// The lanes of `current`, each replaced by the one before it; the first comes from `earlier`.
#[inline(always)]
pub(super) fn preceding<S: Simd>(earlier: V<S>, current: V<S>) -> V<S> {
    match lanes::<S>() {
        16 => earlier.slide::<15>(current),
        32 => earlier.slide::<31>(current),
        _ => earlier.slide::<63>(current),
    }
}

/// A [`Row`] held in a register.
#[derive(Clone, Copy)]
pub(super) struct Shuffle<S: Simd>(V<S>);

impl<S: Simd> Shuffle<S> {
    #[inline(always)]
    pub(super) fn new(simd: S, row: &Row) -> Self {
        Shuffle(V::<S>::block_splat(u8x16::from_slice(simd, row)))
    }

    /// Looks up the low nibble of each lane. A lane of 128 or more gives 0.
    #[inline(always)]
    pub(super) fn get(self, index: V<S>) -> V<S> {
        // That is what x86 does. NEON gives 0 from 16 up, so the bits between must go.
        let index = if cfg!(target_arch = "aarch64") { index & 0x8F } else { index };
        self.0.swizzle_dyn_within_blocks(index)
    }
}

/// For each half of a 16-byte block and each 8-bit mask, eight bytes that start with the indices of
/// the set bits. One more entry lets the last be loaded as a whole block.
pub(super) static SET_BITS: [[u8; 257 * 8]; 2] = {
    let mut table = [[0; 257 * 8]; 2];
    let mut mask: usize = 0;
    while mask < 256 {
        let (mut bits, mut at) = (mask, mask * 8);
        while bits != 0 {
            table[0][at] = bits.trailing_zeros() as u8;
            table[1][at] = bits.trailing_zeros() as u8 + 8;
            (bits, at) = (bits & (bits - 1), at + 1);
        }
        mask += 1;
    }
    table
};

/// Writes the lanes that `keep` selects to the start of `out`, and returns how many they are.
/// The rest of `out`'s first vector is left as rubbish.
///
/// Without a compress instruction, each eight lanes are packed by a shuffle from a table, and
/// stored over the rubbish of the eight before. If lanes 0, 2 and 9 stay, `abcdefgh` is stored at 0
/// as `ac......`, and then `ijklmnop` at 2 as `j.......`. There is no branch, so the speed is the
/// same at every density. Joining the halves for one wider store measures no faster.
#[inline(always)]
pub(super) fn pack<S: Simd>(simd: S, vector: V<S>, keep: Mask<S>, out: &mut [u8]) -> usize {
    let out = &mut out[..lanes::<S>()];
    let bits = keep.to_bitmask();
    if has_vbmi::<S>() {
        store::<S>(vector.compress(keep), out);
        return bits.count_ones() as usize;
    }
    let mut written = 0;
    for eighth in 0..lanes::<S>() / 8 {
        let mask = usize::from((bits >> (8 * eighth)) as u8);
        let shuffle = u8x16::from_slice(simd, &SET_BITS[eighth % 2][mask * 8..][..16]);
        let block = u8x16::from_slice(simd, &vector.as_slice()[eighth / 2 * 16..][..16]);
        let packed = block.swizzle_dyn_within_blocks(shuffle);
        out[written..written + 8].copy_from_slice(&packed.as_slice()[..8]);
        written += mask.count_ones() as usize;
    }
    written
}
