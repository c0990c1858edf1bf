//! From the first bytes of a text to the lengths that a key there may have.

use std::hint::black_box;

use crate::engine::strings::{dictionary::BATCH, prefix::Prefix};

/// A set of lengths, each as the bit `(len - 1) % 64`.
pub(super) type Lengths = u64;

/// A filter has this many bits for each key, within the two limits below.
const BITS_PER_KEY: usize = 256;

/// The bits of a filter that stays in a second-level cache.
const CACHED_BITS: usize = 1024 * 1024;

/// A filter that cannot stay there.
const MIN_BITS_PER_KEY: usize = 16;

/// The hash of a *head*: the first bytes of a key, or of the text at a start. Its seeds are fixed,
/// as a collision costs only a look-up.
#[derive(Clone, Copy)]
pub(super) struct HeadHash(u64);

impl HeadHash {
    pub(super) const MAX_LEN: usize = Prefix::SHORT_LEN;

    #[inline(always)]
    pub(super) fn of(head: Prefix<'_>) -> HeadHash {
        HeadHash(head.short_hash([0x243F_6A88_85A3_08D3, 0x9E37_79B9_7F4A_7C15]))
    }

    #[inline(always)]
    fn rotation(self) -> u32 {
        self.0 as u32 % u64::BITS
    }
}

/// A head's hash chooses a word of the table, and how far the lengths in it are rotated. So the bits
/// of other heads in that word are spread evenly, even if all keys have one length.
pub(super) struct LengthFilter {
    table: Vec<Lengths>,
    of_all_keys: Lengths,
}

impl LengthFilter {
    /// The lengths of the keys with this head, and now and then another.
    #[inline(always)]
    pub(super) fn get(&self, head: HeadHash) -> Lengths {
        self.table[self.index_of(head)].rotate_right(head.rotation()) & self.of_all_keys
    }

    /// The top half of the hash, as a fraction of the table.
    #[inline(always)]
    fn index_of(&self, head: HeadHash) -> usize {
        (((head.0 >> 32) * self.table.len() as u64) >> 32) as usize
    }
}

/// It adds keys in batches, so that the waits for a large table's memory overlap.
pub(super) struct LengthFilterBuilder {
    filter: LengthFilter,
    batch: Vec<(HeadHash, Lengths)>,
}

impl LengthFilterBuilder {
    pub(super) fn for_keys(count: usize) -> LengthFilterBuilder {
        let bits = count.saturating_mul(BITS_PER_KEY).min(CACHED_BITS);
        let len = (bits / 64).max(count.div_ceil(64 / MIN_BITS_PER_KEY)).max(1);
        let filter = LengthFilter { table: vec![0; len], of_all_keys: 0 };
        LengthFilterBuilder { filter, batch: Vec::with_capacity(BATCH) }
    }

    #[inline]
    pub(super) fn add(&mut self, head: HeadHash, key_len: usize) {
        self.batch.push((head, 1 << ((key_len - 1) % 64)));
        if self.batch.len() == BATCH {
            self.add_batch();
        }
    }

    pub(super) fn finish(mut self) -> LengthFilter {
        self.add_batch();
        self.filter
    }

    fn add_batch(&mut self) {
        let filter = &mut self.filter;
        for &(head, _) in &self.batch {
            black_box(filter.get(head));
        }
        for (head, length) in self.batch.drain(..) {
            let index = filter.index_of(head);
            filter.table[index] |= length.rotate_left(head.rotation());
            filter.of_all_keys |= length;
        }
    }
}
