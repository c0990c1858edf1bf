//! Run-length reading: each run of one class becomes one byte, which depends on its length.

use fearless_simd::prelude::*;

use super::{
    advance::Advance,
    backend::{Backend, vectorized},
    vector::{NibbleTable, Shuffle, lanes, load, pack, splat},
};

/// What a run of one class stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RunRule {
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

impl RunRule {
    /// The byte for a run of one, or 0 for none.
    fn first(self) -> u8 {
        match self {
            RunRule::Invalid | RunRule::Silent => 0,
            RunRule::Each(first) | RunRule::Counted { first, .. } => {
                assert_ne!(first, 0, "0 stands for no output");
                first
            }
        }
    }

    /// The longest valid run. Where runs are not counted, each occurrence is a run of one.
    fn longest(self) -> u8 {
        match self {
            RunRule::Invalid => 0,
            RunRule::Silent | RunRule::Each(_) => 1,
            RunRule::Counted { longest, .. } => {
                assert!((2..=4).contains(&longest), "the kernel looks back four classes");
                longest
            }
        }
    }
}

/// The rules of the classes 0 to 15.
#[derive(Clone, Debug)]
pub struct Collapse {
    first: NibbleTable,
    longest: NibbleTable,
}

impl Collapse {
    /// Bytes of [`Collapse::PADDING`] before and after the classes, so that a look at a
    /// neighbour is a plain load.
    pub const MARGIN: usize = 4;
    /// A byte that is no class.
    pub const PADDING: u8 = 0xFF;

    /// The tables for `rules`.
    pub fn new(rules: [RunRule; 16]) -> Collapse {
        Collapse { first: rules.map(RunRule::first), longest: rules.map(RunRule::longest) }
    }

    /// Writes a byte for each run in `padded` that ends before the first invalid class, and stops
    /// there. `read` does not count the margin. `out` has room for a byte for each class.
    pub fn apply(&self, backend: Backend, padded: &[u8], out: &mut [u8]) -> Advance {
        debug_assert!(padded.starts_with(&[Collapse::PADDING; Collapse::MARGIN]));
        debug_assert!(padded.ends_with(&[Collapse::PADDING; Collapse::MARGIN]));
        debug_assert!(out.len() + 2 * Collapse::MARGIN >= padded.len());
        let Advance { mut read, mut written } =
            vectorized!(backend, |simd| self.apply_vectors(simd, padded, out));
        // A window has a class, the four before it and the one after it.
        let windows = padded[read..=padded.len() - Collapse::MARGIN].array_windows();
        for &[back4, back3, back2, back1, class, next] in windows {
            let first = self.first[usize::from(class & 15)];
            let longest = self.longest[usize::from(class & 15)];
            let is_counted = longest > 1;
            // This has a zero byte for each earlier class that is the same, the nearest lowest.
            let differences =
                u32::from_le_bytes([back1, back2, back3, back4]) ^ u32::from_le_bytes([class; 4]);
            let earlier = (differences.trailing_zeros() / 8) as u8 * u8::from(is_counted);
            if earlier >= longest {
                break;
            }
            let run_goes_on = is_counted & (class == next);
            out[written] = first.wrapping_add(earlier);
            written += usize::from((first != 0) & !run_goes_on);
            read += 1;
        }
        Advance { read, written }
    }

    /// Every lane counts the equal lanes just before it, and only the last lane of a run is kept:
    /// `5 5 # 5 5 5` counts `0 1 0 0 1 2`, which gives `j k . j k l`, of which `k` and `l` stay.
    #[inline(always)]
    fn apply_vectors<S: Simd>(&self, simd: S, padded: &[u8], out: &mut [u8]) -> Advance {
        let first_of = Shuffle::new(simd, &self.first);
        let longest_of = Shuffle::new(simd, &self.longest);
        let mut read = 0;
        let mut written = 0;
        while let Some(window) = padded.get(read..read + lanes::<S>() + 2 * Collapse::MARGIN) {
            let class = load(simd, &window[Collapse::MARGIN..]);
            let first = first_of.get(class);
            let longest = longest_of.get(class).cast_signed();
            let is_counted = longest.simd_gt(1);
            let mut in_run = is_counted;
            let mut earlier = splat(simd, 0).cast_signed();
            for back in 1..=4 {
                in_run &= class.simd_eq(load(simd, &window[Collapse::MARGIN - back..]));
                // A true lane is -1, so this counts up.
                earlier -= in_run.to_vector();
            }
            if !longest.simd_gt(earlier).all_true() {
                break;
            }
            let next = load(simd, &window[Collapse::MARGIN + 1..]);
            let run_goes_on = is_counted & class.simd_eq(next);
            let keep = !(run_goes_on | first.simd_eq(0));
            written += pack(simd, first + earlier.cast_unsigned(), keep, &mut out[written..]);
            read += lanes::<S>();
        }
        Advance { read, written }
    }
}
