//! Short keys as numbers, which are hashed and compared with no branch on their length.

/// For each length, a mask of that many bytes.
static FIRST_BYTES: [u128; Prefix::SHORT_LEN + 1] = {
    let mut masks = [0; _];
    let mut len = 1;
    while len <= Prefix::SHORT_LEN {
        masks[len] = u128::MAX >> (8 * (Prefix::SHORT_LEN - len));
        len += 1;
    }
    masks
};

/// The first bytes of a text. It is fastest if the text has sixteen, which are loaded and masked.
#[derive(Clone, Copy, Default)]
pub(super) struct Prefix<'a> {
    text: &'a [u8],
    pub(super) len: usize,
}

impl<'a> Prefix<'a> {
    pub(super) const SHORT_LEN: usize = size_of::<u128>();

    #[inline(always)]
    pub(super) fn new(text: &'a [u8], len: usize) -> Prefix<'a> {
        Prefix { text, len }
    }

    pub(super) fn whole(text: &'a [u8]) -> Prefix<'a> {
        Prefix { text, len: text.len() }
    }

    #[inline(always)]
    pub(super) fn with_len(self, len: usize) -> Prefix<'a> {
        Prefix { len, ..self }
    }

    #[inline(always)]
    pub(super) fn bytes(self) -> &'a [u8] {
        &self.text[..self.len]
    }

    #[inline(always)]
    pub(super) fn is_short(self) -> bool {
        self.len <= Prefix::SHORT_LEN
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
        u128::from_le_bytes(bytes) & FIRST_BYTES[self.len.min(Prefix::SHORT_LEN)]
    }
}

impl PartialEq for Prefix<'_> {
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
fn padded(text: &[u8]) -> [u8; Prefix::SHORT_LEN] {
    let mut bytes = [0; _];
    bytes[..text.len()].copy_from_slice(text);
    bytes
}
