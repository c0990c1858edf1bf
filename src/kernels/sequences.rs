//! Finding what looks like UTF-8 in bytes that may be in any encoding.

use fearless_simd::prelude::*;

use super::{
    backend::{Backend, vectorized},
    from_utf8::is_continuation,
    vector::{Mask, Vector, lanes, load},
};

/// Which places [`find_sequence`] stops at. Either test lets all that is valid through.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sequences {
    /// A first byte of UTF-8, and then one continuation byte, or two if it needs more.
    Any,
    /// The same at the start of a run of bytes beyond ASCII, if the run may go on as UTF-8 does.
    /// In Ukrainian or Chinese legacy text, these are far fewer.
    StartingRuns,
}

/// The bytes that one test reads: the one before a place, and four from it on.
const WINDOW: usize = 5;

/// The first place in `bytes` at which one of the `sequences` starts. There is ASCII around them.
pub fn find_sequence(backend: Backend, sequences: Sequences, bytes: &[u8]) -> Option<usize> {
    let is_start = |&at: &usize| {
        let byte = |index: usize| bytes.get((at + index).wrapping_sub(1)).copied().unwrap_or(0);
        starts_sequence(sequences, std::array::from_fn(byte))
    };
    if is_start(&0) {
        return Some(0);
    }
    let skipped: usize = vectorized!(backend, |simd| match sequences {
        Sequences::Any => skip(simd, Sequences::Any, bytes),
        Sequences::StartingRuns => skip(simd, Sequences::StartingRuns, bytes),
    });
    (skipped + 1..bytes.len()).find(is_start)
}

fn starts_sequence(sequences: Sequences, window: [u8; WINDOW]) -> bool {
    let [before, first, second, third, fourth] = window;
    let is_continuation = |byte: u8| matches!(byte, 0x80..=0xBF);
    let may_follow = third < 0x80 || third >= 0xC2 && is_continuation(fourth);
    first >= 0xC2
        && is_continuation(second)
        && (first < 0xE0 || is_continuation(third))
        && (sequences == Sequences::Any || before < 0x80 && (first >= 0xE0 || may_follow))
}

/// How many places after the first start no sequence.
///
/// Five loads, each a byte further on, put a place's whole window into one lane. In Windows-1251,
/// ` Він` is 20 C2 B3 ED. That starts as `³` does in UTF-8, but ED is not followed by a
/// continuation byte, so it does not start a run.
#[inline(always)]
fn skip<S: Simd>(simd: S, sequences: Sequences, bytes: &[u8]) -> usize {
    let mut done = 0;
    while let Some(window) = bytes.get(done..done + lanes::<S>() + WINDOW - 1) {
        let first = load(simd, &window[1..]);
        let third = load(simd, &window[3..]);
        let is_long = first.simd_ge(0xE0);
        let mut starts = first.simd_ge(0xC2)
            & is_continuation::<S>(load(simd, &window[2..]))
            & (!is_long | is_continuation::<S>(third));
        if sequences == Sequences::StartingRuns {
            let goes_on = third.simd_ge(0xC2) & is_continuation::<S>(load(simd, &window[4..]));
            starts &=
                is_ascii::<S>(load(simd, window)) & (is_long | is_ascii::<S>(third) | goes_on);
        }
        if starts.any_true() {
            return done + starts.to_bitmask().trailing_zeros() as usize;
        }
        done += lanes::<S>();
    }
    done
}

#[inline(always)]
fn is_ascii<S: Simd>(bytes: Vector<S>) -> Mask<S> {
    bytes.cast_signed().simd_gt(-1)
}
