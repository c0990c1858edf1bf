//! Compact storage for keys and values, and comparing keys with no branch on their length.

use std::{hint::black_box, iter};

use crate::unicode::normal::Form;

pub(crate) const MAX_KEY_LEN: usize = 256;
pub(crate) const MAX_VALUE_LEN: usize = 4 * 1024;

/// Another spelling of a key may be longer than the key.
pub(super) const MAX_SPELLING_LEN: usize = MAX_KEY_LEN * Form::MAX_GROWTH;

/// Where a pair is stored. A later pair has a greater one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct PairId(u32);

impl PairId {
    pub(super) const FIRST: PairId = PairId(0);
    /// The length of one in bytes.
    pub(super) const LEN: usize = size_of::<u32>();

    pub(super) fn to_bytes(self) -> [u8; PairId::LEN] {
        self.0.to_ne_bytes()
    }

    pub(crate) fn from_bytes(bytes: [u8; PairId::LEN]) -> PairId {
        PairId(u32::from_ne_bytes(bytes))
    }

    fn offset(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Pair<'a> {
    pub(crate) id: PairId,
    pub(crate) key: &'a [u8],
    pub(crate) value: &'a [u8],
}

impl Pair<'_> {
    /// The id that the value holds, in a pair that refers to another pair.
    #[inline]
    pub(super) fn value_as_id(self) -> PairId {
        PairId::from_bytes(self.value.try_into().expect("it is an id"))
    }

    /// The first bytes of the key, as a number that sorts as they do. That settles most comparisons
    /// without a visit to the keys.
    pub(crate) fn sort_prefix(self) -> u64 {
        u64::from_be_bytes(std::array::from_fn(|index| self.key.get(index).copied().unwrap_or(0)))
    }
}

/// What is stored before a key and its value.
#[derive(Clone, Copy)]
struct Header {
    key_len: usize,
    value_len: usize,
    is_removed: bool,
}

impl Header {
    const LEN: usize = 3;
    /// From the lowest, the bits of a header are the key's length, the value's length, and the
    /// flag.
    const KEY_BITS: u32 = 10;
    const VALUE_BITS: u32 = 13;

    fn new(key_len: usize, value_len: usize) -> Header {
        assert!((1..=MAX_SPELLING_LEN).contains(&key_len) && value_len <= MAX_VALUE_LEN);
        Header { key_len, value_len, is_removed: false }
    }

    #[inline(always)]
    fn from_bytes([low, middle, high]: [u8; Header::LEN]) -> Header {
        let bits = u32::from_le_bytes([low, middle, high, 0]) as usize;
        Header {
            key_len: bits % (1 << Header::KEY_BITS),
            value_len: (bits >> Header::KEY_BITS) % (1 << Header::VALUE_BITS),
            is_removed: bits >> (Header::KEY_BITS + Header::VALUE_BITS) != 0,
        }
    }

    fn to_bytes(self) -> [u8; Header::LEN] {
        let upper = usize::from(self.is_removed) << Header::VALUE_BITS | self.value_len;
        let [low, middle, high, _] =
            ((upper << Header::KEY_BITS | self.key_len) as u32).to_le_bytes();
        [low, middle, high]
    }

    /// The length of the header, the key and the value together.
    #[inline(always)]
    fn record_len(self) -> usize {
        Header::LEN + self.key_len + self.value_len
    }
}

/// All pairs in one allocation: a table may have millions. Each is a *record* of a header, the key
/// and the value, so that one visit to memory mostly brings all three.
#[derive(Clone, Debug, Default)]
pub(crate) struct Pairs {
    records: Vec<u8>,
    /// The number of pairs, without those that have been removed.
    len: usize,
}

impl Pairs {
    /// No pairs, and room for the keys of `pairs` with values of `value_len`.
    pub(super) fn with_room_for_keys(pairs: &Pairs, value_len: usize) -> Pairs {
        let lens = pairs.keys().map(|key| Header::new(key.len(), value_len).record_len());
        Pairs { records: Vec::with_capacity(lens.sum()), len: 0 }
    }

    pub(crate) fn push(&mut self, key: &[u8], value: &[u8]) -> PairId {
        let id = self.next_id();
        self.records.extend(Header::new(key.len(), value.len()).to_bytes());
        self.records.extend_from_slice(key);
        self.records.extend_from_slice(value);
        self.len += 1;
        id
    }

    pub(super) fn append(&mut self, mut later: Pairs) {
        // The larger allocation stays, so that a huge table is never there twice.
        if later.records.len() > self.records.len() {
            later.records.splice(..0, self.records.iter().copied());
            self.records = later.records;
        } else {
            self.records.extend(later.records);
        }
        self.len += later.len;
    }

    /// Its record stays, so that no id changes.
    pub(super) fn remove(&mut self, id: PairId) {
        self.set_header(id, Header { is_removed: true, ..self.header(id) });
        self.len -= 1;
    }

    /// Keeps the pairs before `end`.
    pub(crate) fn truncate(&mut self, end: PairId) {
        self.len -= self.iter_from(end).count();
        self.records.truncate(end.offset());
    }

    /// Each value must be fit for a key. No id changes.
    pub(crate) fn swap_columns(&mut self) {
        let mut next = self.first_from(PairId::FIRST).map(|pair| pair.id);
        while let Some(id) = next {
            let Header { key_len, value_len, .. } = self.header(id);
            self.set_header(id, Header::new(value_len, key_len));
            self.records[id.offset() + Header::LEN..][..key_len + value_len].rotate_left(key_len);
            next = self.first_from(self.after(id)).map(|pair| pair.id);
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// Whether a pair of `len` bytes would still have an id, even with an id added to each pair.
    pub(super) fn has_room_for(&self, len: usize) -> bool {
        let needed = [self.records.len(), Header::LEN, len, (self.len + 1) * PairId::LEN];
        needed.map(|len| len as u64).iter().sum::<u64>() <= u32::MAX.into()
    }

    /// The id that the next pair will have.
    pub(crate) fn next_id(&self) -> PairId {
        PairId(self.records.len().try_into().expect("a table is below 4 GiB"))
    }

    /// How many pairs were pushed from `first` on and before `end`, with the removed ones.
    pub(crate) fn count_between(&self, first: PairId, end: PairId) -> usize {
        iter::successors(Some(first), |&id| (id < end).then(|| self.after(id))).count() - 1
    }

    #[inline(always)]
    pub(crate) fn get(&self, id: PairId) -> Pair<'_> {
        let Header { key_len, value_len, .. } = self.header(id);
        let both = &self.records[id.offset() + Header::LEN..][..key_len + value_len];
        let (key, value) = both.split_at(key_len);
        Pair { id, key, value }
    }

    #[inline(always)]
    pub(super) fn key(&self, id: PairId) -> KeyBytes<'_> {
        KeyBytes::new(&self.records[id.offset() + Header::LEN..], self.header(id).key_len)
    }

    /// Brings the start of a record into the cache. It may lie in two lines of that.
    #[inline(always)]
    pub(super) fn fetch(&self, id: PairId) {
        black_box(self.records.get(id.offset()).copied());
        black_box(self.records.get(id.offset() + 32).copied());
    }

    /// The value with whatever is stored after it, and the value's length.
    #[inline(always)]
    pub(super) fn value_onwards(&self, id: PairId) -> (&[u8], usize) {
        let Header { key_len, value_len, .. } = self.header(id);
        (&self.records[id.offset() + Header::LEN + key_len..], value_len)
    }

    pub(crate) fn iter(&self) -> PairIter<'_> {
        self.iter_from(PairId::FIRST)
    }

    pub(super) fn iter_from(&self, first: PairId) -> PairIter<'_> {
        PairIter { pairs: self, next: first }
    }

    pub(super) fn keys(&self) -> impl Iterator<Item = &[u8]> {
        self.iter().map(|pair| pair.key)
    }

    /// The most bytes of a value for each byte of its key, and at least 1.
    pub(super) fn max_growth(&self) -> usize {
        let longer = self.iter().filter(|pair| pair.value.len() > pair.key.len());
        longer.map(|pair| pair.value.len().div_ceil(pair.key.len())).max().unwrap_or(1)
    }

    /// The ids of the pairs, sorted by their keys.
    pub(super) fn sorted_ids(&self) -> Vec<PairId> {
        let mut entries: Vec<(u64, PairId)> =
            self.iter().map(|pair| (pair.sort_prefix(), pair.id)).collect();
        entries.sort_unstable_by(|&(prefix, id), &(other_prefix, other_id)| {
            prefix.cmp(&other_prefix).then_with(|| self.get(id).key.cmp(self.get(other_id).key))
        });
        entries.iter().map(|&(_, id)| id).collect()
    }

    #[inline(always)]
    fn first_from(&self, mut id: PairId) -> Option<Pair<'_>> {
        while id.offset() < self.records.len() {
            if !self.header(id).is_removed {
                return Some(self.get(id));
            }
            id = self.after(id);
        }
        None
    }

    #[inline(always)]
    pub(super) fn after(&self, id: PairId) -> PairId {
        PairId(id.0 + self.header(id).record_len() as u32)
    }

    #[inline(always)]
    fn header(&self, id: PairId) -> Header {
        Header::from_bytes(*self.records[id.offset()..].first_chunk().expect("a pair has one"))
    }

    fn set_header(&mut self, id: PairId, header: Header) {
        self.records[id.offset()..][..Header::LEN].copy_from_slice(&header.to_bytes());
    }
}

/// Gives the pairs in the order in which they were pushed.
#[derive(Clone)]
pub(crate) struct PairIter<'a> {
    pairs: &'a Pairs,
    next: PairId,
}

impl<'a> Iterator for PairIter<'a> {
    type Item = Pair<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Pair<'a>> {
        let pair = self.pairs.first_from(self.next)?;
        self.next = self.pairs.after(pair.id);
        Some(pair)
    }
}

/// For each length, a mask of that many bytes.
static FIRST_BYTES: [u128; KeyBytes::SHORT_LEN + 1] = {
    let mut masks = [0; _];
    let mut len = 1;
    while len <= KeyBytes::SHORT_LEN {
        masks[len] = u128::MAX >> (8 * (KeyBytes::SHORT_LEN - len));
        len += 1;
    }
    masks
};

/// A key, or the first `len` bytes of a text that may be one. It is fastest if the text has sixteen
/// bytes, which are loaded as one number and masked.
#[derive(Clone, Copy, Default)]
pub(super) struct KeyBytes<'a> {
    text: &'a [u8],
    pub(super) len: usize,
}

impl<'a> KeyBytes<'a> {
    pub(super) const SHORT_LEN: usize = size_of::<u128>();

    #[inline(always)]
    pub(super) fn new(text: &'a [u8], len: usize) -> KeyBytes<'a> {
        KeyBytes { text, len }
    }

    pub(super) fn whole(text: &'a [u8]) -> KeyBytes<'a> {
        KeyBytes { text, len: text.len() }
    }

    #[inline(always)]
    pub(super) fn with_len(self, len: usize) -> KeyBytes<'a> {
        KeyBytes { len, ..self }
    }

    #[inline(always)]
    pub(super) fn bytes(self) -> &'a [u8] {
        &self.text[..self.len]
    }

    #[inline(always)]
    pub(super) fn is_short(self) -> bool {
        self.len <= KeyBytes::SHORT_LEN
    }

    /// A hash of its first sixteen bytes, with zeros for those that it or the text lacks.
    #[inline(always)]
    pub(super) fn short_hash(self, seeds: [u64; 2]) -> u64 {
        let number = self.as_number();
        mix(number as u64 ^ seeds[0], (number >> 64) as u64 ^ seeds[1])
    }

    #[inline(always)]
    fn as_number(self) -> u128 {
        let bytes = self.text.first_chunk().copied().unwrap_or_else(|| padded(self.text));
        u128::from_le_bytes(bytes) & FIRST_BYTES[self.len.min(KeyBytes::SHORT_LEN)]
    }
}

impl PartialEq for KeyBytes<'_> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        if self.is_short() {
            (self.len == other.len) & (self.as_number() == other.as_number())
        } else {
            self.bytes() == other.bytes()
        }
    }
}

/// The two halves of the product, one over the other. Each bit then depends on all of both factors.
#[inline(always)]
pub(super) fn mix(a: u64, b: u64) -> u64 {
    let product = u128::from(a) * u128::from(b);
    product as u64 ^ (product >> 64) as u64
}

#[inline(never)]
fn padded(text: &[u8]) -> [u8; KeyBytes::SHORT_LEN] {
    let mut bytes = [0; _];
    bytes[..text.len()].copy_from_slice(text);
    bytes
}
