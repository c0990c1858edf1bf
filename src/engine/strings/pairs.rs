//! Compact storage for keys and values.

pub(crate) const MAX_KEY_LEN: usize = 256;
pub(crate) const MAX_VALUE_LEN: usize = 4 * 1024;

/// The number of a pair, in the order of insertion.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct PairId(u32);

impl PairId {
    /// Stands for no pair, in a table too large to spend an `Option` on each entry.
    pub(super) const NONE: PairId = PairId(u32::MAX);

    pub(crate) fn new(index: usize) -> PairId {
        debug_assert!(index < PairId::NONE.index());
        PairId(index as u32)
    }

    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

/// Where one key and its value are in [`Pairs::bytes`].
#[derive(Clone, Copy, Debug)]
pub(super) struct Pair {
    start: u32,
    key_len: u16,
    value_len: u16,
}

impl Pair {
    const EMPTY: Pair = Pair { start: 0, key_len: 0, value_len: 0 };

    pub(super) fn key_len(self) -> usize {
        self.key_len.into()
    }

    pub(super) fn value_len(self) -> usize {
        self.value_len.into()
    }
}

/// All pairs in one allocation: a table may have millions. No two have the same key.
#[derive(Clone, Debug, Default)]
pub(crate) struct Pairs {
    bytes: Vec<u8>,
    pairs: Vec<Pair>,
}

impl Pairs {
    pub(crate) fn push(&mut self, key: &[u8], value: &[u8]) -> PairId {
        assert!((1..=MAX_KEY_LEN).contains(&key.len()) && value.len() <= MAX_VALUE_LEN);
        let id = PairId::new(self.len());
        let start = self.bytes.len().try_into().expect("a table is below 4 GiB");
        self.pairs.push(Pair { start, key_len: key.len() as u16, value_len: value.len() as u16 });
        self.bytes.extend_from_slice(key);
        self.bytes.extend_from_slice(value);
        id
    }

    /// Keeps the first `len` pairs.
    pub(crate) fn truncate(&mut self, len: usize) {
        if let Some(first_dropped) = self.pairs.get(len) {
            self.bytes.truncate(first_dropped.start as usize);
            self.pairs.truncate(len);
        }
    }

    /// Adds bytes after the last value, so that it too can be copied at a fixed length.
    pub(super) fn pad(&mut self) {
        self.bytes.extend([0; 16]);
    }

    pub(crate) fn len(&self) -> usize {
        self.pairs.len()
    }

    /// The bytes of all keys and values together.
    pub(crate) fn byte_len(&self) -> usize {
        self.bytes.len()
    }

    pub(crate) fn ids(&self) -> impl Iterator<Item = PairId> + use<> {
        (0..self.len()).map(PairId::new)
    }

    pub(super) fn keys(&self) -> impl Iterator<Item = &[u8]> {
        self.ids().map(|id| self.key(id))
    }

    /// The most bytes of a value for each byte of its key, and at least 1.
    pub(super) fn max_growth(&self) -> usize {
        let growth = |id| self.value(id).len().div_ceil(self.key(id).len());
        self.ids().map(growth).fold(1, usize::max)
    }

    /// An empty pair for [`PairId::NONE`].
    #[inline]
    pub(super) fn get(&self, id: PairId) -> Pair {
        *self.pairs.get(id.index()).unwrap_or(&Pair::EMPTY)
    }

    pub(crate) fn key(&self, id: PairId) -> &[u8] {
        let pair = self.pairs[id.index()];
        &self.bytes[pair.start as usize..][..pair.key_len()]
    }

    pub(crate) fn value(&self, id: PairId) -> &[u8] {
        let pair = self.pairs[id.index()];
        &self.value_onwards(pair)[..pair.value_len()]
    }

    /// The value, and whatever is stored after it.
    #[inline]
    pub(super) fn value_onwards(&self, pair: Pair) -> &[u8] {
        &self.bytes[pair.start as usize + pair.key_len()..]
    }

    /// In the order of their keys.
    pub(super) fn sorted_ids(&self) -> Vec<PairId> {
        // Most comparisons are settled by the leading words, without a visit to the keys.
        let mut entries: Vec<(u64, PairId)> =
            self.ids().map(|id| (leading_word(self.key(id).iter()), id)).collect();
        entries.sort_unstable_by(|(word, id), (other_word, other_id)| {
            word.cmp(other_word).then_with(|| self.key(*id).cmp(self.key(*other_id)))
        });
        entries.iter().map(|&(_, id)| id).collect()
    }
}

/// The first eight of `bytes`, padded with zeros, as a number that sorts as they do.
pub(super) fn leading_word<'a>(mut bytes: impl Iterator<Item = &'a u8>) -> u64 {
    u64::from_be_bytes(std::array::from_fn(|_| bytes.next().copied().unwrap_or(0)))
}
