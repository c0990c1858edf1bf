//! From the first bytes of a text to the lengths that a key there may have.

/// A set of lengths, each as the bit `(len - 1) % 64`.
pub(super) type Lengths = u64;

/// A filter has this many bits for each key, within the two limits below.
const BITS_PER_KEY: usize = 256;

/// The bits of a filter that stays in a second-level cache.
const CACHED_BITS: usize = 2 * 1024 * 1024;

/// A filter that cannot stay there.
const MIN_BITS_PER_KEY: usize = 16;

/// For each length, a mask of that many bytes.
static FIRST_BYTES: [u128; HeadHash::MAX_LEN + 1] = {
    let mut masks = [0; _];
    let mut len = 1;
    while len <= HeadHash::MAX_LEN {
        masks[len] = u128::MAX >> (8 * (HeadHash::MAX_LEN - len));
        len += 1;
    }
    masks
};

/// The hash of a *head*: the first bytes of a key, or of the text at a start. It needs no seed, as a
/// collision costs only a look-up.
#[derive(Clone, Copy)]
pub(super) struct HeadHash(u64);

impl HeadHash {
    pub(super) const MAX_LEN: usize = 16;

    /// For the first `len` bytes of `text`, with zeros for those that it lacks. No branch depends on
    /// `len`: sixteen bytes are loaded and masked, and their two halves multiplied.
    #[inline(always)]
    pub(super) fn of(text: &[u8], len: usize) -> HeadHash {
        let bytes = text.first_chunk().copied().unwrap_or_else(|| padded(text));
        let head = u128::from_le_bytes(bytes) & FIRST_BYTES[len.min(HeadHash::MAX_LEN)];
        let low = head as u64 ^ 0x243F_6A88_85A3_08D3;
        let high = (head >> 64) as u64 ^ 0x9E37_79B9_7F4A_7C15;
        let product = u128::from(low) * u128::from(high);
        HeadHash(product as u64 ^ (product >> 64) as u64)
    }

    #[inline(always)]
    fn rotation(self) -> u32 {
        self.0 as u32 % u64::BITS
    }
}

#[cold]
fn padded(text: &[u8]) -> [u8; HeadHash::MAX_LEN] {
    let mut bytes = [0; _];
    bytes[..text.len()].copy_from_slice(text);
    bytes
}

/// A head's hash chooses a word of the table, and how far the lengths in it are rotated. So the bits
/// of other heads in that word are spread evenly, even if all keys have one length.
pub(super) struct LengthFilter {
    table: Vec<Lengths>,
    of_all_keys: Lengths,
}

impl LengthFilter {
    pub(super) fn for_keys(count: usize) -> LengthFilter {
        let bits = count.saturating_mul(BITS_PER_KEY).min(CACHED_BITS);
        let len = (bits / 64).max(count.div_ceil(64 / MIN_BITS_PER_KEY)).max(1);
        LengthFilter { table: vec![0; len], of_all_keys: 0 }
    }

    #[inline]
    pub(super) fn add(&mut self, head: HeadHash, key_len: usize) {
        let length: Lengths = 1 << ((key_len - 1) % 64);
        let index = self.index_of(head);
        self.table[index] |= length.rotate_left(head.rotation());
        self.of_all_keys |= length;
    }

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
