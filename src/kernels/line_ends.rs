//! Making every line end an LF, in place.

use fearless_simd::prelude::*;

use super::{
    advance::Advance,
    backend::{Backend, vectorized},
    vector::{lanes, load, pack, preceding, splat},
};

/// Turns each CR into an LF, removes each LF that follows a CR, and returns the new length.
/// `before` is the byte that came before `bytes`.
pub fn unify_line_ends(backend: Backend, before: u8, bytes: &mut [u8]) -> usize {
    let mut before = before;
    let Advance { read, mut written } =
        vectorized!(backend, |simd| unify_vectors(simd, &mut before, bytes));
    for at in read..bytes.len() {
        let byte = bytes[at];
        bytes[written] = if byte == b'\r' { b'\n' } else { byte };
        written += usize::from(!(before == b'\r' && byte == b'\n'));
        before = byte;
    }
    written
}

/// `a CR LF b CR c` is `a LF LF b LF c` once each CR is replaced, and the second LF is left out.
#[inline(always)]
fn unify_vectors<S: Simd>(simd: S, before: &mut u8, bytes: &mut [u8]) -> Advance {
    let mut earlier = splat(simd, *before);
    let mut read = 0;
    let mut written = 0;
    while let Some(vector) = bytes.get(read..read + lanes::<S>()) {
        let vector = load(simd, vector);
        let is_second_half = vector.simd_eq(b'\n') & preceding::<S>(earlier, vector).simd_eq(b'\r');
        let replaced = vector.simd_eq(b'\r').select(splat(simd, b'\n'), vector);
        written += pack(simd, replaced, !is_second_half, &mut bytes[written..]);
        earlier = vector;
        read += lanes::<S>();
    }
    *before = earlier.as_slice()[lanes::<S>() - 1];
    Advance { read, written }
}
