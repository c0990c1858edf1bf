//! Sets of bytes, and searching for their members.

use fearless_simd::prelude::*;

use super::{
    Backend, Row,
    backend::vectorized,
    vector::{Mask, Shuffle, V, lanes, load, splat},
};

/// Any set of bytes, with the cheapest vector test for it.
#[derive(Clone, Debug)]
pub struct ByteSet {
    members: [bool; 256],
    pub(super) test: Test,
}

#[derive(Clone, Debug)]
pub(super) enum Test {
    /// The bytes from `first` to `first + span`, wrapping round after 255.
    Range { first: u8, span: u8 },
    /// Bit `h` of `low[l]` is byte `0xhl`; `high` is the same for the bytes from 128 up.
    Bitmap { low: Row, high: Row },
}

/// A [`Test`] held in registers.
pub(super) trait Probe<S: Simd>: Copy {
    fn members(self, bytes: V<S>) -> Mask<S>;
}

#[derive(Clone, Copy)]
pub(super) struct RangeProbe<S: Simd> {
    first: V<S>,
    span: V<S>,
}

impl<S: Simd> RangeProbe<S> {
    #[inline(always)]
    pub(super) fn new(simd: S, first: u8, span: u8) -> Self {
        RangeProbe { first: splat(simd, first), span: splat(simd, span) }
    }
}

impl<S: Simd> Probe<S> for RangeProbe<S> {
    #[inline(always)]
    fn members(self, bytes: V<S>) -> Mask<S> {
        (bytes - self.first).simd_le(self.span)
    }
}

#[derive(Clone, Copy)]
pub(super) struct BitmapProbe<S: Simd> {
    low: Shuffle<S>,
    high: Shuffle<S>,
    bit: Shuffle<S>,
}

impl<S: Simd> BitmapProbe<S> {
    #[inline(always)]
    pub(super) fn new(simd: S, low: &Row, high: &Row) -> Self {
        const BIT: Row = [1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128];
        BitmapProbe {
            low: Shuffle::new(simd, low),
            high: Shuffle::new(simd, high),
            bit: Shuffle::new(simd, &BIT),
        }
    }
}

impl<S: Simd> Probe<S> for BitmapProbe<S> {
    /// The low nibble picks a column of the bitmap and the high nibble a bit in it: `e` is 0x65,
    /// so it is bit 6 of `low[5]`. The shuffle of the other half gives 0.
    #[inline(always)]
    fn members(self, bytes: V<S>) -> Mask<S> {
        let column = self.low.get(bytes) | self.high.get(bytes ^ 0x80);
        let bit = self.bit.get(bytes >> 4);
        (column & bit).simd_eq(bit)
    }
}

/// Like [`vectorized`], with `$probe` bound to the set's [`Probe`] as well.
macro_rules! probing {
    ($backend:expr, $set:expr, |$simd:ident, $probe:ident| $body:expr) => {{
        use $crate::kernels::set::{BitmapProbe, RangeProbe, Test};
        match &$set.test {
            Test::Range { first, span } => vectorized!($backend, |$simd| {
                let $probe = RangeProbe::new($simd, *first, *span);
                $body
            }),
            Test::Bitmap { low, high } => vectorized!($backend, |$simd| {
                let $probe = BitmapProbe::new($simd, low, high);
                $body
            }),
        }
    }};
}
pub(super) use probing;

impl ByteSet {
    /// The set of the bytes for which `is_member` holds.
    pub fn new(is_member: impl Fn(u8) -> bool) -> ByteSet {
        let members: [bool; 256] = std::array::from_fn(|byte| is_member(byte as u8));
        let has = |byte: u8| members[usize::from(byte)];
        let all = || (0..=u8::MAX).filter(|&byte| has(byte));
        let mut range_starts = all().filter(|byte| !has(byte.wrapping_sub(1)));
        let test = if let (Some(first), None) = (range_starts.next(), range_starts.next()) {
            Test::Range { first, span: (all().count() - 1) as u8 }
        } else {
            let mut halves = [[0; 16]; 2];
            for byte in all().map(usize::from) {
                halves[byte >> 7][byte & 15] |= 1 << (byte >> 4 & 7);
            }
            Test::Bitmap { low: halves[0], high: halves[1] }
        };
        ByteSet { members, test }
    }

    /// Whether `byte` is a member.
    #[inline]
    pub fn contains(&self, byte: u8) -> bool {
        self.members[usize::from(byte)]
    }

    /// Whether there are no members.
    pub fn is_empty(&self) -> bool {
        !self.members.contains(&true)
    }

    /// The length of the longest prefix of `bytes` that holds no member.
    pub fn skip(&self, backend: Backend, bytes: &[u8]) -> usize {
        let done: usize = probing!(backend, self, |simd, probe| skip(simd, probe, bytes));
        done + bytes[done..].iter().take_while(|&&byte| !self.contains(byte)).count()
    }

    /// The number of members in `bytes`.
    pub fn count(&self, backend: Backend, bytes: &[u8]) -> usize {
        let (done, found): (usize, usize) =
            probing!(backend, self, |simd, probe| count(simd, probe, bytes));
        found + bytes[done..].iter().filter(|&&byte| self.contains(byte)).count()
    }
}

#[inline(always)]
fn skip<S: Simd>(simd: S, probe: impl Probe<S>, bytes: &[u8]) -> usize {
    let mut done = 0;
    for pair in bytes.chunks_exact(2 * lanes::<S>()) {
        let first = probe.members(load(simd, pair));
        let second = probe.members(load(simd, &pair[lanes::<S>()..]));
        if (first | second).any_true() {
            break;
        }
        done += pair.len();
    }
    done
}

#[inline(always)]
fn count<S: Simd>(simd: S, probe: impl Probe<S>, bytes: &[u8]) -> (usize, usize) {
    let mut found = 0;
    for vector in bytes.chunks_exact(lanes::<S>()) {
        found += probe.members(load(simd, vector)).to_bitmask().count_ones() as usize;
    }
    (bytes.len() - bytes.len() % lanes::<S>(), found)
}
