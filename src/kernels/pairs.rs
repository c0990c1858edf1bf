//! One byte to two, and two decimal digits to one byte.

use fearless_simd::prelude::*;

use super::{
    Backend, Row,
    backend::vectorized,
    vector::{Shuffle, has_vbmi, lanes, load, store},
};

/// Writes two bytes for each input byte `0xhl`: `high[h]`, then `low[l]`.
pub fn split_nibbles(backend: Backend, high: &Row, low: &Row, input: &[u8], out: &mut [u8]) {
    let out = &mut out[..2 * input.len()];
    let done: usize = vectorized!(backend, |simd| split_vectors(simd, high, low, input, out));
    for (&byte, pair) in input[done..].iter().zip(out[2 * done..].as_chunks_mut().0) {
        *pair = [high[usize::from(byte >> 4)], low[usize::from(byte & 15)]];
    }
}

#[inline(always)]
fn split_vectors<S: Simd>(simd: S, high: &Row, low: &Row, input: &[u8], out: &mut [u8]) -> usize {
    let (high, low) = (Shuffle::new(simd, high), Shuffle::new(simd, low));
    let outputs = out.chunks_exact_mut(2 * lanes::<S>());
    for (vector, out) in input.chunks_exact(lanes::<S>()).zip(outputs) {
        let vector = load(simd, vector);
        let (first, second) = high.get(vector >> 4).interleave(low.get(vector & 15));
        store::<S>(first, out);
        store::<S>(second, &mut out[lanes::<S>()..]);
    }
    input.len() - input.len() % lanes::<S>()
}

/// What the decimal pairs `00` to `63` stand for. An entry of 0 makes its pair invalid.
#[derive(Clone, Debug)]
pub struct PairTable(pub [u8; 64]);

impl PairTable {
    /// Writes a byte for each pair up to the first invalid one, and returns how many.
    /// `out` has room for half of `input`.
    pub fn join(&self, backend: Backend, input: &[u8], out: &mut [u8]) -> usize {
        let out = &mut out[..input.len() / 2];
        let mut done: usize = vectorized!(backend, |simd| self.join_vectors(simd, input, out));
        for pair in input[2 * done..].as_chunks::<2>().0 {
            let [tens, ones] = pair.map(|digit| usize::from(digit.wrapping_sub(b'0')));
            match self.0.get(tens * 10 + ones) {
                Some(&byte) if ones <= 9 && byte != 0 => out[done] = byte,
                _ => break,
            }
            done += 1;
        }
        done
    }

    /// Separates the tens from the ones, so `3126` gives 3 2 and 1 6, and then 31 26. Each of the
    /// four rows is shuffled by those numbers, and compares pick the right one.
    #[inline(always)]
    fn join_vectors<S: Simd>(&self, simd: S, input: &[u8], out: &mut [u8]) -> usize {
        const TIMES_TEN: Row = [0, 10, 20, 30, 40, 50, 60, 70, 80, 90, 0, 0, 0, 0, 0, 0];
        let times_ten = Shuffle::new(simd, &TIMES_TEN);
        let rows = self.0.as_chunks().0;
        let (a, b) = (Shuffle::new(simd, &rows[0]), Shuffle::new(simd, &rows[1]));
        let (c, d) = (Shuffle::new(simd, &rows[2]), Shuffle::new(simd, &rows[3]));
        let mut done = 0;
        let outputs = out.chunks_exact_mut(lanes::<S>());
        for (pairs, out) in input.chunks_exact(2 * lanes::<S>()).zip(outputs) {
            let (tens, ones) = load(simd, pairs).deinterleave(load(simd, &pairs[lanes::<S>()..]));
            let (tens, ones) = (tens - b'0', ones - b'0');
            let number = times_ten.get(tens) + ones;
            let signed = number.cast_signed();
            let bytes = if has_vbmi::<S>() {
                load(simd, &self.0).swizzle_dyn(number & 63)
            } else {
                let low = signed.simd_gt(15).select(b.get(number), a.get(number));
                let high = signed.simd_gt(47).select(d.get(number), c.get(number));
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
