//! Reading the escapes of a JSON string.

use std::ops::Range;

use memchr::memchr;

/// The length of the escape for one code unit of UTF-16, such as `\u00e9`.
pub(crate) const UNIT_LEN: usize = 6;

/// The escapes that have a letter or a sign, and their characters.
pub(super) const SHORT: [(u8, char); 8] = [
    (b'n', '\n'),
    (b'"', '"'),
    (b'\\', '\\'),
    (b'/', '/'),
    (b't', '\t'),
    (b'r', '\r'),
    (b'b', '\x08'),
    (b'f', '\x0C'),
];

/// What a backslash starts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Escape {
    Char(char),
    /// Half of a pair of UTF-16, without the other half.
    LoneSurrogate,
    /// Nothing that JSON knows. The backslash stands alone.
    Invalid,
}

/// The place and the meaning of each escape in `text`.
#[inline(always)]
pub(crate) fn find(text: &[u8]) -> impl Iterator<Item = (Range<usize>, Escape)> {
    Escapes { text, at: 0 }
}

struct Escapes<'a> {
    text: &'a [u8],
    at: usize,
}

impl Iterator for Escapes<'_> {
    type Item = (Range<usize>, Escape);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        // In most scripts, one escape follows another, or a space does.
        let start = self.at
            + match &self.text[self.at..] {
                [b'\\', ..] => 0,
                [_, b'\\', ..] => 1,
                rest => memchr(b'\\', rest)?,
            };
        let (len, escape) = parse(&self.text[start..]);
        self.at = start + len;
        Some((start..self.at, escape))
    }
}

#[inline(always)]
fn parse(text: &[u8]) -> (usize, Escape) {
    let Some(first) = code_unit(text) else {
        let short = SHORT.iter().find(|(sign, _)| text.get(1) == Some(sign));
        return short.map_or((1, Escape::Invalid), |&(_, character)| (2, Escape::Char(character)));
    };
    if let Some(character) = char::from_u32(first.into()) {
        return (UNIT_LEN, Escape::Char(character));
    }
    match char::decode_utf16([first, code_unit(&text[UNIT_LEN..]).unwrap_or(0)]).next() {
        Some(Ok(character)) => (2 * UNIT_LEN, Escape::Char(character)),
        _ => (UNIT_LEN, Escape::LoneSurrogate),
    }
}

/// The value of each hexadecimal digit. Any other byte has a higher bit.
static DIGITS: [u8; 256] = {
    let mut digits = [0x10; _];
    let mut byte: u8 = 0;
    while byte.is_ascii() {
        if let Some(digit) = (byte as char).to_digit(16) {
            digits[byte as usize] = digit as u8;
        }
        byte += 1;
    }
    digits
};

#[inline(always)]
fn code_unit(text: &[u8]) -> Option<u16> {
    let [b'\\', b'u', digits @ ..] = *text.first_chunk::<UNIT_LEN>()? else { return None };
    let [a, b, c, d] = digits.map(|digit| u16::from(DIGITS[usize::from(digit)]));
    (a | b | c | d < 0x10).then_some(a << 12 | b << 8 | c << 4 | d)
}

/// The bytes that a string can hold only as escapes.
#[inline(always)]
pub(super) fn needs_escape(byte: u8) -> bool {
    byte < b' ' || byte == b'"' || byte == b'\\'
}
