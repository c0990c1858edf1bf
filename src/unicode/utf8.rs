//! Where UTF-8 characters start and end.

/// The most bytes that a character can have while it is not yet complete.
pub(crate) const MAX_CUT_LEN: usize = 3;

pub(crate) fn is_continuation(byte: u8) -> bool {
    matches!(byte, 0x80..=0xBF)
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
