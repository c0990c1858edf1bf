//! Counting lines and their ends, and making each end an LF.

use fearless_simd::prelude::*;

use super::{
    backend::{Backend, vectorized},
    vector::{Advance, MASK_LEN, Vector, lanes, load, pack, preceding, splat},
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

/// How often some bytes have each of these. A CRLF counts for all three.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LineEndBytes {
    /// The byte LF.
    pub lf: usize,
    /// The byte CR.
    pub cr: usize,
    /// A CR with an LF after it.
    pub crlf: usize,
}

/// Counts the LFs, the CRs and the CRLFs of `bytes`.
pub fn count_line_ends(backend: Backend, bytes: &[u8]) -> LineEndBytes {
    let mut counts = LineEndBytes::default();
    let read: usize = vectorized!(backend, |simd| count_in_vectors(simd, bytes, &mut counts));
    for at in read..bytes.len() {
        counts.lf += usize::from(bytes[at] == b'\n');
        counts.cr += usize::from(bytes[at] == b'\r');
        counts.crlf += usize::from(bytes[at..].starts_with(b"\r\n"));
    }
    counts
}

/// A second load, one byte on, puts each byte's successor in its lane. For `a CR LF b` it gives
/// `CR LF b ?`, so the second lane has both a CR and an LF.
///
/// Each lane has its own counts, of one byte each. They are added up before they can overflow.
#[inline(always)]
fn count_in_vectors<S: Simd>(simd: S, bytes: &[u8], total: &mut LineEndBytes) -> usize {
    let mut read = 0;
    while bytes.len() - read > lanes::<S>() {
        let len = (bytes.len() - read - 1).min(usize::from(u8::MAX) * lanes::<S>());
        let vectors = bytes[read..read + len].chunks_exact(lanes::<S>());
        let successors = bytes[read + 1..=read + len].chunks_exact(lanes::<S>());
        read += vectors.len() * lanes::<S>();
        let [mut lfs, mut crs, mut crlfs] = [splat(simd, 0); 3];
        for (vector, successor) in vectors.zip(successors) {
            let vector = load(simd, vector);
            let is_cr = vector.simd_eq(b'\r');
            let is_before_lf = load(simd, successor).simd_eq(b'\n');
            lfs = vector.simd_eq(b'\n').select(lfs + 1, lfs);
            crs = is_cr.select(crs + 1, crs);
            crlfs = (is_cr & is_before_lf).select(crlfs + 1, crlfs);
        }
        total.lf += sum::<S>(lfs);
        total.cr += sum::<S>(crs);
        total.crlf += sum::<S>(crlfs);
    }
    read
}

#[inline(always)]
fn sum<S: Simd>(counts: Vector<S>) -> usize {
    counts.as_slice().iter().map(|&count| usize::from(count)).sum()
}

/// Counts the lines whose first byte beyond ASCII is in `bytes`. `has_one` says whether the
/// unfinished line has had such a byte: before `bytes` on entry, and after them on return.
pub fn count_lines_beyond_ascii(backend: Backend, bytes: &[u8], has_one: &mut bool) -> usize {
    let had_one = *has_one;
    let (read, mut ended): (usize, usize) =
        vectorized!(backend, |simd| count_ended_beyond_ascii(simd, bytes, has_one));
    for &byte in &bytes[read..] {
        ended += usize::from(*has_one && byte == b'\n');
        *has_one = byte != b'\n' && (*has_one || !byte.is_ascii());
    }
    ended + usize::from(*has_one) - usize::from(had_one)
}

/// Returns the bytes read, and how many LFs among them end a line with a byte beyond ASCII.
///
/// The mask of all bytes but LF has a run of ones for each line. Adding the mask of the bytes
/// beyond ASCII sends a carry along that run, into the bit of the line's LF. For `aéb LF c LF`,
/// lowest bit first, 1111 0 1 0 plus 0110 0 0 0 is 1010 1 1 0.
#[inline(always)]
fn count_ended_beyond_ascii<S: Simd>(simd: S, bytes: &[u8], has_one: &mut bool) -> (usize, usize) {
    let (groups, _) = bytes.as_chunks::<MASK_LEN>();
    let (mut carry, mut ended) = (*has_one, 0);
    for group in groups {
        let (mut lfs, mut beyond_ascii) = (0_u64, 0_u64);
        for at in (0..MASK_LEN).step_by(lanes::<S>()) {
            let vector = load(simd, &group[at..]);
            lfs |= vector.simd_eq(b'\n').to_bitmask() << at;
            beyond_ascii |= vector.cast_signed().simd_lt(0).to_bitmask() << at;
        }
        let sum;
        (sum, carry) = beyond_ascii.carrying_add(!lfs, carry);
        ended += (sum & lfs).count_ones() as usize;
    }
    *has_one = carry;
    (groups.len() * MASK_LEN, ended)
}
