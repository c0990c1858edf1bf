//! Reading the escapes of a JSON string.

use std::ops::Range;

use memchr::memchr;

use crate::repair::unicode_escapes::{self, UNIT_LEN};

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
    match unicode_escapes::decode(text) {
        Some(Ok(character)) => (UNIT_LEN * character.len_utf16(), Escape::Char(character)),
        Some(Err(_)) => (UNIT_LEN, Escape::LoneSurrogate),
        None => match SHORT.iter().find(|(sign, _)| text.get(1) == Some(sign)) {
            Some(&(_, character)) => (2, Escape::Char(character)),
            None => (1, Escape::Invalid),
        },
    }
}

/// The bytes that a string can hold only as escapes.
#[inline(always)]
pub(super) fn needs_escape(byte: u8) -> bool {
    byte < b' ' || byte == b'"' || byte == b'\\'
}
