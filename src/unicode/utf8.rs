//! Where UTF-8 characters start and end.

/// The most bytes that a character can have while it is not yet complete.
pub(crate) const MAX_CUT_LEN: usize = 3;

pub(crate) fn is_continuation(byte: u8) -> bool {
    matches!(byte, 0x80..=0xBF)
}

/// Whether `byte` is the first of some character beyond ASCII.
pub(crate) fn is_lead(byte: u8) -> bool {
    matches!(byte, 0xC2..=0xF4)
}

/// What the first byte says of a character that is one UTF-16 code unit.
#[derive(Clone, Copy)]
struct Start {
    /// The characters with this first byte are `first` and the `span` after it.
    first: u16,
    span: u16,
    /// The top two bits of each later byte that they have, in the next two bytes.
    later_bits: u16,
    /// The bits of the first byte that belong to the code point.
    bits: u8,
    /// 0 if there are no such characters.
    len: u8,
}

static STARTS: [Start; 256] = {
    const fn start(first: u16, span: u16, len: u8) -> Start {
        let bits = [0, 0x7F, 0x1F, 0x0F][len as usize];
        let later_bits = [0, 0, 0xC000, 0xC0C0][len as usize];
        Start { first, span, later_bits, bits, len }
    }
    // With no bits and no length, any byte decodes to 0, which this range lacks.
    let mut starts = [start(1, 0, 0); 256];
    let mut byte = 0;
    while byte < 0xF0 {
        starts[byte as usize] = match byte {
            0x00..=0x7F => start(byte, 0, 1),
            0xC2..=0xDF => start((byte & 0x1F) << 6, 0x3F, 2),
            0xE0 => start(0x800, 0x7FF, 3),
            0xED => start(0xD000, 0x7FF, 3),
            0xE1..=0xEF => start((byte & 0x0F) << 12, 0xFFF, 3),
            _ => starts[byte as usize],
        };
        byte += 1;
    }
    starts
};

/// The first character of `bytes` and its length, if it is one UTF-16 code unit and `bytes` has at
/// least three. No branch depends on the length: all three bytes are decoded, and the bits of those
/// that belong to the next character are shifted out.
#[inline(always)]
pub(crate) fn decode_unit(bytes: &[u8]) -> Option<(u16, usize)> {
    let &[first, second, third] = bytes.first_chunk()?;
    let start = &STARTS[usize::from(first)];
    let bits = u32::from(first & start.bits) << 12
        | u32::from(second & 0x3F) << 6
        | u32::from(third & 0x3F);
    let unit = (bits >> (18 - 6 * start.len)) as u16;
    let has_later_bytes = (u16::from_be_bytes([second, third]) ^ 0x8080) & start.later_bits == 0;
    let is_valid = has_later_bytes & (unit.wrapping_sub(start.first) <= start.span);
    is_valid.then_some((unit, start.len.into()))
}

/// All of `bytes`, or as much of the first `max_len` as cuts no character.
pub(crate) fn whole_prefix(bytes: &[u8], max_len: usize) -> &[u8] {
    debug_assert!(max_len > MAX_CUT_LEN);
    if bytes.len() <= max_len {
        return bytes;
    }
    &bytes[..max_len - cut_char_len(&bytes[..max_len])]
}

/// `bytes` in blocks of at most `max_len` that cut no character.
pub(crate) fn blocks(mut bytes: &[u8], max_len: usize) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let block = whole_prefix(bytes, max_len);
        bytes = &bytes[block.len()..];
        (!block.is_empty()).then_some(block)
    })
}

/// The length of the UTF-8 character at the end of `bytes` that later bytes could complete, or 0.
#[inline]
pub(crate) fn cut_char_len(bytes: &[u8]) -> usize {
    if bytes.last().is_none_or(u8::is_ascii) {
        return 0;
    }
    for len in 1..=bytes.len().min(MAX_CUT_LEN) {
        let tail = &bytes[bytes.len() - len..];
        // An error has no length if the text ended too soon.
        if str::from_utf8(tail).is_err_and(|error| error.error_len().is_none()) {
            return len;
        }
    }
    0
}

/// The first character of `bytes`, or the first byte if it starts none.
pub(crate) fn first_char(bytes: &[u8]) -> &[u8] {
    match bstr::decode_utf8(bytes) {
        (Some(_), len) => &bytes[..len],
        (None, _) => &bytes[..bytes.len().min(1)],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_unit_is_decoded_as_the_standard_library_does() {
        for word in 0..1_u32 << 24 {
            let bytes = &word.to_le_bytes()[..3];
            let first = bytes.utf8_chunks().next().and_then(|chunk| chunk.valid().chars().next());
            assert_eq!(decode_unit(bytes), first.map(|c| (c as u16, c.len_utf8())), "{bytes:?}");
        }
    }

    #[test]
    fn only_a_character_that_can_be_completed_is_cut() {
        let cases: [(&[u8], usize); 7] = [
            (b"a", 0),
            (b"a\xC3", 1),
            (b"\xC3\xA9", 0),
            (b"\xFF\xE2\x82", 2),
            (b"\xF0\x9F\x98", 3),
            (b"\xED\xA0", 0),
            (b"\xC0", 0),
        ];
        for (bytes, len) in cases {
            assert_eq!(cut_char_len(bytes), len, "{bytes:?}");
        }
    }
}
