//! Sets of bytes, and searching for their members.

use fearless_simd::prelude::*;

use super::{
    backend::{Backend, vectorized},
    vector::{Mask, NibbleTable, Shuffle, Vector, lanes, load, splat},
};

/// Any set of bytes, with the cheapest vector test for it.
#[derive(Clone, Debug)]
pub struct ByteSet {
    members: [bool; 256],
    pub(super) method: Method,
}

#[derive(Clone, Debug)]
pub(super) enum Method {
    /// The bytes from `first` to `first + span`, wrapping round after 255.
    Range { first: u8, span: u8 },
    /// Bit `h` of `low[l]` is byte `0xhl`; `high` is the same for the bytes from 128 up.
    Bitmap { low: NibbleTable, high: NibbleTable },
}

impl Method {
    fn cheapest_for(is_member: &[bool; 256]) -> Method {
        let has = |byte: u8| is_member[usize::from(byte)];
        let members = || (0..=u8::MAX).filter(|&byte| has(byte));
        let mut range_starts = members().filter(|byte| !has(byte.wrapping_sub(1)));
        if let Some(first) = range_starts.next()
            && range_starts.next().is_none()
        {
            return Method::Range { first, span: (members().count() - 1) as u8 };
        }
        let mut low = [0; 16];
        let mut high = [0; 16];
        for byte in members() {
            let half = if byte < 0x80 { &mut low } else { &mut high };
            half[usize::from(byte & 15)] |= 1 << (byte >> 4 & 7);
        }
        Method::Bitmap { low, high }
    }
}

/// A [`Method`] held in registers.
pub(super) trait Probe<S: Simd>: Copy {
    fn members(self, bytes: Vector<S>) -> Mask<S>;
}

#[derive(Clone, Copy)]
pub(super) struct RangeProbe<S: Simd> {
    first: Vector<S>,
    span: Vector<S>,
}

impl<S: Simd> RangeProbe<S> {
    #[inline(always)]
    pub(super) fn new(simd: S, first: u8, span: u8) -> Self {
        RangeProbe { first: splat(simd, first), span: splat(simd, span) }
    }
}

impl<S: Simd> Probe<S> for RangeProbe<S> {
    #[inline(always)]
    fn members(self, bytes: Vector<S>) -> Mask<S> {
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
    pub(super) fn new(simd: S, low: &NibbleTable, high: &NibbleTable) -> Self {
        const BIT: NibbleTable = [1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128];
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
    fn members(self, bytes: Vector<S>) -> Mask<S> {
        let column = self.low.get(bytes) | self.high.get(bytes ^ 0x80);
        let bit = self.bit.get(bytes >> 4);
        (column & bit).simd_eq(bit)
    }
}

/// Like [`vectorized`], with `$probe` bound to the set's [`Probe`] as well.
macro_rules! probing {
    ($backend:expr, $set:expr, |$simd:ident, $probe:ident| $body:expr) => {{
        use $crate::kernels::set::{BitmapProbe, Method, RangeProbe};
        match &$set.method {
            Method::Range { first, span } => vectorized!($backend, |$simd| {
                let $probe = RangeProbe::new($simd, *first, *span);
                $body
            }),
            Method::Bitmap { low, high } => vectorized!($backend, |$simd| {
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
        ByteSet { members, method: Method::cheapest_for(&members) }
    }

    /// Whether `byte` is a member.
    #[inline]
    pub fn contains(&self, byte: u8) -> bool {
        self.members[usize::from(byte)]
    }

    /// Whether there are no members.
    pub fn is_empty(&self) -> bool {
        matches!(self.method, Method::Bitmap { low, high } if low == [0; 16] && high == [0; 16])
    }

    /// The length of the longest prefix of `bytes` that holds no member.
    pub fn skip(&self, backend: Backend, bytes: &[u8]) -> usize {
        let done: usize = probing!(backend, self, |simd, probe| skip(simd, probe, bytes));
        done + bytes[done..].iter().take_while(|&&byte| !self.contains(byte)).count()
    }

    /// The number of members in `bytes`.
    pub fn count(&self, backend: Backend, bytes: &[u8]) -> usize {
        let Count { read, members } =
            probing!(backend, self, |simd, probe| count(simd, probe, bytes));
        members + bytes[read..].iter().filter(|&&byte| self.contains(byte)).count()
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

/// How many members there are in the first `read` bytes.
#[derive(Default)]
struct Count {
    read: usize,
    members: usize,
}

#[inline(always)]
fn count<S: Simd>(simd: S, probe: impl Probe<S>, bytes: &[u8]) -> Count {
    let mut members = 0;
    for vector in bytes.chunks_exact(lanes::<S>()) {
        members += probe.members(load(simd, vector)).to_bitmask().count_ones() as usize;
    }
    Count { read: bytes.len() - bytes.len() % lanes::<S>(), members }
}
