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
struct FirstByte {
    /// The first byte's share of the code point.
    base: u16,
    /// In the next two bytes, these bits must be as in `expected`.
    mask: u16,
    expected: u16,
    /// How many of those bytes' twelve bits of data belong to the next character.
    surplus_bits: u8,
    len: u8,
}

static FIRST_BYTES: [FirstByte; 256] = {
    const fn start(base: u16, mask: u16, expected: u16, len: u8) -> FirstByte {
        FirstByte { base, mask, expected, surplus_bits: 6 * (3 - len), len }
    }
    // No bytes are as this expects.
    let mut starts = [start(0, 0, 1, 1); 256];
    let mut byte = 0;
    while byte < 0xF0 {
        starts[byte as usize] = match byte {
            0x00..=0x7F => start(byte, 0, 0, 1),
            0xC2..=0xDF => start((byte & 0x1F) << 6, 0xC000, 0x8000, 2),
            // E0 80 would be an overlong form, and ED A0 a surrogate.
            0xE0 => start(0, 0xE0C0, 0xA080, 3),
            0xED => start(0xD000, 0xE0C0, 0x8080, 3),
            0xE1..=0xEF => start((byte & 0x0F) << 12, 0xC0C0, 0x8080, 3),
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
    let start = &FIRST_BYTES[usize::from(first)];
    let later = u16::from_be_bytes([second, third]);
    let data = later >> 2 & 0xFC0 | later & 0x3F;
    let unit = start.base | data >> start.surplus_bits;
    (later & start.mask == start.expected).then_some((unit, start.len.into()))
}

/// The first character of `bytes`, if they start with one.
#[inline(always)]
pub(crate) fn decode(bytes: &[u8]) -> Option<char> {
    match decode_unit(bytes) {
        Some((unit, _)) => char::from_u32(unit.into()),
        None => bstr::decode_utf8(bytes).0,
    }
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
