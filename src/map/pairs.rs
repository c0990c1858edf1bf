//! Compact storage for keys and values.

/// Where one key and its value are in [`Pairs::bytes`].
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Pair {
    start: u32,
    key_len: u16,
    value_len: u16,
}

impl Pair {
    pub(super) fn key_len(self) -> usize {
        self.key_len.into()
    }

    pub(super) fn value_len(self) -> usize {
        self.value_len.into()
    }
}

/// The number of a pair, in the order of insertion.
pub(super) type PairId = u32;

/// All pairs in one allocation: a table may have millions. They are within the limits.
#[derive(Clone, Debug, Default)]
pub(super) struct Pairs {
    bytes: Vec<u8>,
    pairs: Vec<Pair>,
}

impl Pairs {
    pub(super) fn push(&mut self, key: &[u8], value: &[u8]) -> PairId {
        let (key_len, value_len) = (key.len() as u16, value.len() as u16);
        self.pairs.push(Pair { start: self.bytes.len() as u32, key_len, value_len });
        self.bytes.extend_from_slice(key);
        self.bytes.extend_from_slice(value);
        self.pairs.len() as PairId - 1
    }

    /// Adds bytes after the last value, so that it too can be copied at a fixed length.
    pub(super) fn pad(&mut self) {
        self.bytes.extend([0; 16]);
    }

    pub(super) fn ids(&self) -> std::ops::Range<PairId> {
        0..self.pairs.len() as PairId
    }

    pub(super) fn total_len(&self) -> usize {
        self.bytes.len()
    }

    /// An empty pair if there is no such `id`.
    #[inline]
    pub(super) fn get(&self, id: PairId) -> Pair {
        *self.pairs.get(id as usize).unwrap_or(&Pair { start: 0, key_len: 0, value_len: 0 })
    }

    pub(super) fn key(&self, id: PairId) -> &[u8] {
        let pair = self.pairs[id as usize];
        &self.bytes[pair.start as usize..][..pair.key_len()]
    }

    pub(super) fn value(&self, id: PairId) -> &[u8] {
        let pair = self.pairs[id as usize];
        &self.value_onwards(pair)[..pair.value_len()]
    }

    /// In the order of their keys.
    pub(super) fn sorted_ids(&self) -> Vec<PairId> {
        let mut ids: Vec<_> =
            self.ids().map(|id| (leading_word(self.key(id).iter()), id)).collect();
        ids.sort_unstable_by(|a, b| a.0.cmp(&b.0).then_with(|| self.key(a.1).cmp(self.key(b.1))));
        ids.iter().map(|&(_, id)| id).collect()
    }

    /// The value, and whatever is stored after it.
    #[inline]
    pub(super) fn value_onwards(&self, pair: Pair) -> &[u8] {
        &self.bytes[pair.start as usize + pair.key_len()..]
    }
}

/// The first eight of `bytes`, padded with zeros, as a number that sorts as they do.
pub(super) fn leading_word<'a>(mut bytes: impl Iterator<Item = &'a u8>) -> u64 {
    u64::from_be_bytes(std::array::from_fn(|_| bytes.next().copied().unwrap_or(0)))
}
