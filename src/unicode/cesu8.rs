//! The two forms that CESU-8 adds to UTF-8, as Java and Oracle write them: a character past U+FFFF
//! as two surrogates of three bytes each, and NUL as `C0 80`.

use std::ops::Range;

use memchr::memchr2_iter;

use super::utf8;

/// The place and the character of the first such form.
pub(crate) fn find(bytes: &[u8]) -> Option<(Range<usize>, char)> {
    let ten_bits = |high: u8, low: u8| u32::from(high & 0x0F) << 6 | u32::from(low & 0x3F);
    memchr2_iter(0xC0, 0xED, bytes).find_map(|at| match bytes[at..] {
        [0xC0, 0x80, ..] => Some((at..at + 2, '\0')),
        [0xED, a @ 0xA0..=0xAF, b @ 0x80..=0xBF, 0xED, c @ 0xB0..=0xBF, d @ 0x80..=0xBF, ..] => {
            Some((at..at + 6, char::from_u32(0x1_0000 + (ten_bits(a, b) << 10 | ten_bits(c, d)))?))
        }
        _ => None,
    })
}

/// The length of the unfinished character at the end of `bytes`, or 0.
pub(crate) fn cut_len(bytes: &[u8]) -> usize {
    match bytes {
        [.., 0xED, 0xA0..=0xAF, 0x80..=0xBF, 0xED, 0xB0..=0xBF] => 5,
        [.., 0xED, 0xA0..=0xAF, 0x80..=0xBF, 0xED] => 4,
        [.., 0xED, 0xA0..=0xAF, 0x80..=0xBF] => 3,
        [.., 0xED, 0xA0..=0xAF] => 2,
        [.., 0xC0] => 1,
        _ => utf8::cut_char_len(bytes),
    }
}
