//! One byte to two, by a table for each of its halves.

use fearless_simd::prelude::*;

use super::{
    backend::{Backend, vectorized},
    vector::{NibbleTable, Shuffle, lanes, load, store},
};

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
