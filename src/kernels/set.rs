//! Sets of bytes: finding their members, and removing those or their repeats in place.

use fearless_simd::prelude::*;

use super::{
    backend::{Backend, vectorized},
    vector::{
        Advance, MASK_LEN, Mask, NibbleTable, Shuffle, Vector, lanes, load, pack, preceding, splat,
        store,
    },
};

/// Any set of bytes, with the cheapest vector test for it.
#[derive(Clone, Debug)]
pub struct ByteSet {
    members: [bool; 256],
    pub(super) method: SetTest,
}

#[derive(Clone, Debug)]
pub(super) enum SetTest {
    /// The bytes from `first` to `first + span`, wrapping round after 255.
    Range { first: u8, span: u8 },
    /// Bit `h` of `low[l]` is byte `0xhl`; `high` is the same for the bytes from 128 up.
    Nibbles { low: NibbleTable, high: NibbleTable },
}

impl SetTest {
    fn cheapest_for(is_member: &[bool; 256]) -> SetTest {
        let has = |byte: u8| is_member[usize::from(byte)];
        let members = || (0..=u8::MAX).filter(|&byte| has(byte));
        let mut range_starts = members().filter(|byte| !has(byte.wrapping_sub(1)));
        if let Some(first) = range_starts.next()
            && range_starts.next().is_none()
        {
            return SetTest::Range { first, span: (members().count() - 1) as u8 };
        }
        let mut low = [0; 16];
        let mut high = [0; 16];
        for byte in members() {
            let half = if byte < 0x80 { &mut low } else { &mut high };
            half[usize::from(byte & 15)] |= 1 << (byte >> 4 & 7);
        }
        SetTest::Nibbles { low, high }
    }
}

/// A [`SetTest`] held in registers.
pub(super) trait Classifier<S: Simd>: Copy {
    fn members(self, bytes: Vector<S>) -> Mask<S>;

    /// A bit for each of the first [`MASK_LEN`] bytes of `group` that is a member.
    #[inline(always)]
    fn mask_of(self, simd: S, group: &[u8]) -> u64 {
        let mut bits = 0;
        for at in (0..MASK_LEN).step_by(lanes::<S>()) {
            bits |= self.members(load(simd, &group[at..])).to_bitmask() << at;
        }
        bits
    }
}

#[derive(Clone, Copy)]
pub(super) struct RangeClassifier<S: Simd> {
    first: Vector<S>,
    span: Vector<S>,
}

impl<S: Simd> RangeClassifier<S> {
    #[inline(always)]
    pub(super) fn new(simd: S, first: u8, span: u8) -> Self {
        RangeClassifier { first: splat(simd, first), span: splat(simd, span) }
    }
}

impl<S: Simd> Classifier<S> for RangeClassifier<S> {
    #[inline(always)]
    fn members(self, bytes: Vector<S>) -> Mask<S> {
        (bytes - self.first).simd_le(self.span)
    }
}

#[derive(Clone, Copy)]
pub(super) struct NibbleClassifier<S: Simd> {
    low: Shuffle<S>,
    high: Shuffle<S>,
    bit: Shuffle<S>,
}

impl<S: Simd> NibbleClassifier<S> {
    #[inline(always)]
    pub(super) fn new(simd: S, low: &NibbleTable, high: &NibbleTable) -> Self {
        const BIT: NibbleTable = [1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128];
        NibbleClassifier {
            low: Shuffle::new(simd, low),
            high: Shuffle::new(simd, high),
            bit: Shuffle::new(simd, &BIT),
        }
    }
}

impl<S: Simd> Classifier<S> for NibbleClassifier<S> {
    /// The low nibble picks a column of the bitmap and the high nibble a bit in it: `e` is 0x65,
    /// so it is bit 6 of `low[5]`. The shuffle of the other half gives 0.
    #[inline(always)]
    fn members(self, bytes: Vector<S>) -> Mask<S> {
        let column = self.low.get(bytes) | self.high.get(bytes ^ 0x80);
        let bit = self.bit.get(bytes >> 4);
        (column & bit).simd_eq(bit)
    }
}

/// Like [`vectorized`], with `$classifier` bound to the set's [`Classifier`] as well.
macro_rules! classifying {
    ($backend:expr, $set:expr, |$simd:ident, $classifier:ident| $body:expr) => {{
        use $crate::kernels::set::{NibbleClassifier, RangeClassifier, SetTest};
        match &$set.method {
            SetTest::Range { first, span } => vectorized!($backend, |$simd| {
                let $classifier = RangeClassifier::new($simd, *first, *span);
                $body
            }),
            SetTest::Nibbles { low, high } => vectorized!($backend, |$simd| {
                let $classifier = NibbleClassifier::new($simd, low, high);
                $body
            }),
        }
    }};
}
pub(super) use classifying;

impl ByteSet {
    /// The set of the bytes for which `is_member` holds.
    pub fn new(is_member: impl Fn(u8) -> bool) -> ByteSet {
        let members: [bool; 256] = std::array::from_fn(|byte| is_member(byte as u8));
        ByteSet { members, method: SetTest::cheapest_for(&members) }
    }

    /// Whether `byte` is a member.
    #[inline]
    pub fn contains(&self, byte: u8) -> bool {
        self.members[usize::from(byte)]
    }

    /// Whether there are no members.
    pub fn is_empty(&self) -> bool {
        matches!(self.method, SetTest::Nibbles { low, high } if low == [0; 16] && high == [0; 16])
    }

    /// The length of the longest prefix of `bytes` that holds no member.
    pub fn skip(&self, backend: Backend, bytes: &[u8]) -> usize {
        let done: usize =
            classifying!(backend, self, |simd, classifier| skip(simd, classifier, bytes));
        done + bytes[done..].iter().take_while(|&&byte| !self.contains(byte)).count()
    }

    /// The number of members in `bytes`.
    pub fn count(&self, backend: Backend, bytes: &[u8]) -> usize {
        let Count { read, members } =
            classifying!(backend, self, |simd, classifier| count(simd, classifier, bytes));
        members + bytes[read..].iter().filter(|&&byte| self.contains(byte)).count()
    }
}

#[inline(always)]
fn skip<S: Simd>(simd: S, classifier: impl Classifier<S>, bytes: &[u8]) -> usize {
    let mut done = 0;
    for pair in bytes.chunks_exact(2 * lanes::<S>()) {
        let first = classifier.members(load(simd, pair));
        let second = classifier.members(load(simd, &pair[lanes::<S>()..]));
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
fn count<S: Simd>(simd: S, classifier: impl Classifier<S>, bytes: &[u8]) -> Count {
    let mut members = 0;
    for vector in bytes.chunks_exact(lanes::<S>()) {
        members += classifier.members(load(simd, vector)).to_bitmask().count_ones() as usize;
    }
    Count { read: bytes.len() - bytes.len() % lanes::<S>(), members }
}

/// Removes the members of `set` from `bytes`, and returns the new length.
pub fn delete(backend: Backend, set: &ByteSet, bytes: &mut [u8]) -> usize {
    let Advance { read, mut written } = classifying!(backend, set, |simd, classifier| remove(
        simd,
        classifier,
        Removal::Members,
        bytes
    ));
    for at in read..bytes.len() {
        let byte = bytes[at];
        bytes[written] = byte;
        written += usize::from(!set.contains(byte));
    }
    written
}

/// Removes each member of `set` that equals the byte before it, and returns the new length.
/// `before` is the byte that came before `bytes`.
pub fn squeeze(backend: Backend, set: &ByteSet, before: Option<u8>, bytes: &mut [u8]) -> usize {
    let Some(&first) = bytes.first() else { return 0 };
    // At the start of a stream, any byte that differs from the first will do.
    let before = before.unwrap_or(!first);
    let Advance { read, mut written } = classifying!(backend, set, |simd, classifier| {
        remove(simd, classifier, Removal::Repeats { before }, bytes)
    });
    let mut before = bytes[..written].last().copied().unwrap_or(before);
    for at in read..bytes.len() {
        let byte = bytes[at];
        let is_repeat = set.contains(byte) & (byte == before);
        bytes[written] = byte;
        written += usize::from(!is_repeat);
        before = byte;
    }
    written
}

#[derive(Clone, Copy)]
enum Removal {
    Members,
    /// Only the members that equal the byte before them. `before` precedes the first byte.
    Repeats {
        before: u8,
    },
}

/// Works on whole groups of vectors.
///
/// A group with nothing to remove is only moved. It is long enough that the branch is predictable
/// when there is a match on every line, and that a wrong guess costs less than the group does.
#[inline(always)]
fn remove<S: Simd>(
    simd: S,
    classifier: impl Classifier<S>,
    removal: Removal,
    bytes: &mut [u8],
) -> Advance {
    const GROUP: usize = 4;
    let group_len = GROUP * lanes::<S>();
    let no_lanes = Mask::<S>::splat(simd, false);
    let mut earlier = match removal {
        Removal::Members => splat(simd, 0),
        Removal::Repeats { before } => splat(simd, before),
    };
    let mut read = 0;
    let mut written = 0;
    while let Some(group) = bytes.get(read..read + group_len) {
        let mut vectors = [(earlier, no_lanes); GROUP];
        let mut any_removed = no_lanes;
        for (i, (vector, removed)) in vectors.iter_mut().enumerate() {
            *vector = load(simd, &group[i * lanes::<S>()..]);
            *removed = classifier.members(*vector);
            if let Removal::Repeats { .. } = removal {
                *removed &= vector.simd_eq(preceding::<S>(earlier, *vector));
            }
            earlier = *vector;
            any_removed |= *removed;
        }
        let out = &mut bytes[written..written + group_len];
        let mut len = 0;
        if any_removed.any_true() {
            for (vector, removed) in vectors {
                len += pack(simd, vector, !removed, &mut out[len..]);
            }
        } else {
            for (vector, _) in vectors {
                store::<S>(vector, &mut out[len..]);
                len += lanes::<S>();
            }
        }
        read += group_len;
        written += len;
    }
    Advance { read, written }
}
