//! Marking where one of many keys may start, by a hash of its first bytes.

use super::{backend::Backend, marks::Marks};

/// The table is then as large as a first-level cache.
const INDEX_BITS: u32 = 12;

/// An odd number whose bits are well mixed.
const MULTIPLIER: u64 = 0x9E37_79B9_7F4A_7C15;

/// A *gram* is the first bytes of a key, the same number for each. It sets one bit of a table.
#[derive(Clone, Debug)]
pub struct Grams {
    table: Box<[u64; 1 << INDEX_BITS]>,
    multiplier: u64,
}

impl Grams {
    /// The most bytes of a gram.
    pub const MAX_LEN: usize = 8;
    /// With more keys, the table lets too much through.
    pub const MAX_KEYS: usize = 8 << INDEX_BITS;

    /// For grams of `len` bytes. It has none yet.
    pub fn new(len: usize) -> Grams {
        debug_assert!((1..=Grams::MAX_LEN).contains(&len));
        // The bytes after the gram are multiplied out of the top of the word, and need no mask.
        let multiplier = MULTIPLIER << (8 * (Grams::MAX_LEN - len));
        Grams { table: bytemuck::zeroed_box(), multiplier }
    }

    /// `key` is at least as long as a gram.
    pub fn add(&mut self, key: &[u8]) {
        let bytes = std::array::from_fn(|index| key.get(index).copied().unwrap_or(0));
        let (index, bit) = self.place_of(bytes);
        self.table[index] |= 1 << bit;
    }

    /// Marks each offset of `block` at which a key starts, and some others.
    pub fn mark(&self, backend: Backend, block: &[u8], marks: &mut Marks) {
        backend.enable(
            #[inline(always)]
            || {
                marks.fill_one_by_one(
                    block,
                    #[inline(always)]
                    |bytes| {
                        let (index, bit) =
                            self.place_of(*bytes.first_chunk().expect("it is in reach"));
                        self.table[index] >> bit & 1 == 1
                    },
                );
            },
        );
    }

    /// The top bits of the product choose a word of the table, and the next six a bit of that.
    #[inline(always)]
    fn place_of(&self, bytes: [u8; Grams::MAX_LEN]) -> (usize, u64) {
        let hash = u64::from_le_bytes(bytes).wrapping_mul(self.multiplier);
        let top = hash >> (u64::BITS - INDEX_BITS - 6);
        ((top >> 6) as usize, top % 64)
    }
}
