//! Reading and writing pairs of digits: two decimal digits to one byte, and one byte to two.

use fearless_simd::prelude::*;

use super::{
    backend::{Backend, vectorized},
    vector::{NibbleTable, Shuffle, has_vbmi, lanes, load, store},
};

/// What the decimal pairs `00` to `63` stand for. An entry of 0 makes its pair invalid.
#[derive(Clone, Debug)]
pub struct DecimalTable(pub [u8; 64]);

impl DecimalTable {
    /// Writes a byte for each pair up to the first invalid one, and returns how many.
    pub fn decode(&self, backend: Backend, input: &[u8], out: &mut [u8]) -> usize {
        debug_assert!(out.len() >= input.len() / 2);
        let out = &mut out[..input.len() / 2];
        let mut done: usize = vectorized!(backend, |simd| self.decode_vectors(simd, input, out));
        let (pairs, _) = input[2 * done..].as_chunks::<2>();
        for pair in pairs {
            let [tens, ones] = pair.map(|digit| usize::from(digit.wrapping_sub(b'0')));
            match self.0.get(tens * 10 + ones) {
                Some(&byte) if ones <= 9 && byte != 0 => out[done] = byte,
                _ => break,
            }
            done += 1;
        }
        done
    }

    /// Separates the tens from the ones, so `3126` gives 3 2 and 1 6, and then 31 26. Each quarter
    /// of the table is shuffled by those numbers, and compares pick the right quarter.
    #[inline(always)]
    fn decode_vectors<S: Simd>(&self, simd: S, input: &[u8], out: &mut [u8]) -> usize {
        const TIMES_TEN: NibbleTable = [0, 10, 20, 30, 40, 50, 60, 70, 80, 90, 0, 0, 0, 0, 0, 0];
        let times_ten = Shuffle::new(simd, &TIMES_TEN);
        let (quarters, _) = self.0.as_chunks();
        let from_0 = Shuffle::new(simd, &quarters[0]);
        let from_16 = Shuffle::new(simd, &quarters[1]);
        let from_32 = Shuffle::new(simd, &quarters[2]);
        let from_48 = Shuffle::new(simd, &quarters[3]);
        let mut done = 0;
        let outputs = out.chunks_exact_mut(lanes::<S>());
        for (pairs, out) in input.chunks_exact(2 * lanes::<S>()).zip(outputs) {
            let (tens, ones) = load(simd, pairs).deinterleave(load(simd, &pairs[lanes::<S>()..]));
            let tens = tens - b'0';
            let ones = ones - b'0';
            let number = times_ten.get(tens) + ones;
            let signed = number.cast_signed();
            let bytes = if has_vbmi::<S>() {
                load(simd, &self.0).swizzle_dyn(number & 63)
            } else {
                let low = signed.simd_gt(15).select(from_16.get(number), from_0.get(number));
                let high = signed.simd_gt(47).select(from_48.get(number), from_32.get(number));
                signed.simd_gt(31).select(high, low)
            };
            store::<S>(bytes, out);
            let invalid = tens.max(ones).simd_ge(10) | signed.simd_gt(63) | bytes.simd_eq(0);
            if invalid.any_true() {
                return done + invalid.to_bitmask().trailing_zeros() as usize;
            }
            done += lanes::<S>();
        }
        done
    }
}

/// Writes two bytes for each input byte `0xhl`: `high[h]`, then `low[l]`.
pub fn split_nibbles(
    backend: Backend,
    high: &NibbleTable,
    low: &NibbleTable,
    input: &[u8],
    out: &mut [u8],
) {
    debug_assert!(out.len() >= 2 * input.len());
    let out = &mut out[..2 * input.len()];
    let done: usize = vectorized!(backend, |simd| split_vectors(simd, high, low, input, out));
    let (pairs, _) = out[2 * done..].as_chunks_mut();
    for (&byte, pair) in input[done..].iter().zip(pairs) {
        *pair = [high[usize::from(byte >> 4)], low[usize::from(byte & 15)]];
    }
}

/// One shuffle for each half, and the two results interleaved. With both tables `0123456789`,
/// the bytes 0x31 0x26 give `32` and `16`, and so `3126`.
#[inline(always)]
fn split_vectors<S: Simd>(
    simd: S,
    high: &NibbleTable,
    low: &NibbleTable,
    input: &[u8],
    out: &mut [u8],
) -> usize {
    let high = Shuffle::new(simd, high);
    let low = Shuffle::new(simd, low);
    let outputs = out.chunks_exact_mut(2 * lanes::<S>());
    for (vector, out) in input.chunks_exact(lanes::<S>()).zip(outputs) {
        let vector = load(simd, vector);
        let (first, second) = high.get(vector >> 4).interleave(low.get(vector & 15));
        store::<S>(first, out);
        store::<S>(second, &mut out[lanes::<S>()..]);
    }
    input.len() - input.len() % lanes::<S>()
}
