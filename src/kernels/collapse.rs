//! Run-length reading: each run of one class becomes one byte, which depends on its length.

use fearless_simd::prelude::*;

use super::{
    Advance, Backend, Row,
    backend::vectorized,
    vector::{Shuffle, lanes, load, pack, splat},
};

/// What a class of input stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Run {
    /// Nothing: the valid prefix ends here.
    Invalid,
    /// It only ends the run before it.
    Silent,
    /// Each occurrence gives this byte, which is not 0.
    Each(u8),
    /// A run of `n` gives `first + n - 1`, and is invalid beyond `longest`, which is 2 to 4.
    Counted {
        /// The byte for a run of one. It is not 0.
        first: u8,
        /// The longest valid run.
        longest: u8,
    },
}

/// The meaning of the classes 0 to 15.
#[derive(Clone, Debug)]
pub struct Collapse {
    first: Row,
    longest: Row,
}

impl Collapse {
    /// Bytes of [`Collapse::PADDING`] before and after the classes, so that a look at a
    /// neighbour is a plain load.
    pub const MARGIN: usize = 4;
    /// A byte that is no class.
    pub const PADDING: u8 = 0xFF;

    /// The tables for `runs`.
    pub fn new(runs: [Run; 16]) -> Collapse {
        let entries = runs.map(|run| match run {
            Run::Invalid => (0, 0),
            Run::Silent => (0, 1),
            Run::Each(byte) => (byte, 1),
            Run::Counted { first, longest } => (first, longest),
        });
        Collapse { first: entries.map(|entry| entry.0), longest: entries.map(|entry| entry.1) }
    }

    /// Writes a byte for each run in `padded` that ends before the first invalid class, and stops
    /// there. `read` does not count the margin. `out` has room for a byte for each class.
    pub fn apply(&self, backend: Backend, padded: &[u8], out: &mut [u8]) -> Advance {
        let Advance { mut read, mut written } =
            vectorized!(backend, |simd| self.apply_vectors(simd, padded, out));
        for &[d, c, b, a, class, next] in padded[read..padded.len() - 3].array_windows() {
            let first = self.first[usize::from(class & 15)];
            let longest = self.longest[usize::from(class & 15)];
            let counted = longest > 1;
            let same = u32::from_le_bytes([a, b, c, d]) ^ u32::from_le_bytes([class; 4]);
            let earlier = (same.trailing_zeros() / 8) as u8 * u8::from(counted);
            if earlier >= longest {
                break;
            }
            out[written] = first.wrapping_add(earlier);
            written += usize::from((first != 0) & !(counted & (class == next)));
            read += 1;
        }
        Advance { read, written }
    }

    /// Every lane counts the equal lanes just before it, and only the last lane of a run is kept:
    /// `5 5 # 5 5 5` counts `0 1 0 0 1 2`, which gives `j k . j k l`, of which `k` and `l` stay.
    #[inline(always)]
    fn apply_vectors<S: Simd>(&self, simd: S, padded: &[u8], out: &mut [u8]) -> Advance {
        let (first, longest) = (Shuffle::new(simd, &self.first), Shuffle::new(simd, &self.longest));
        let Advance { mut read, mut written } = Advance::default();
        while let Some(window) = padded.get(read..read + lanes::<S>() + 2 * Collapse::MARGIN) {
            let class = load(simd, &window[Collapse::MARGIN..]);
            let (first, longest) = (first.get(class), longest.get(class).cast_signed());
            let counted = longest.simd_gt(1);
            let mut in_run = counted;
            let mut earlier = splat(simd, 0).cast_signed();
            for back in 1..=4 {
                in_run &= class.simd_eq(load(simd, &window[Collapse::MARGIN - back..]));
                earlier -= in_run.to_vector();
            }
            if !longest.simd_gt(earlier).all_true() {
                break;
            }
            let goes_on = counted & class.simd_eq(load(simd, &window[Collapse::MARGIN + 1..]));
            let keep = !(goes_on | first.simd_eq(0));
            written += pack(simd, first + earlier.cast_unsigned(), keep, &mut out[written..]);
            read += lanes::<S>();
        }
        Advance { read, written }
    }
}
