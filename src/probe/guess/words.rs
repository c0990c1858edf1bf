//! The words of an input whose encoding is not known, and what has been seen in them.
//!
//! A *word* is a run of digits and of bytes from `@` up, since in East Asian encodings those may be
//! the later bytes of a character. A line is *legacy* if it has a stray byte, and else *valid*.

use std::ops::Range;

use crate::unicode::utf8;

/// A longer run, such as a paragraph of Chinese, is taken as several words.
pub(super) const MAX_WORD_LEN: usize = 128;

pub(super) struct Word {
    pub(super) bytes: Box<[u8]>,
    pub(super) kind: Kind,

    /// Whether the input starts with it.
    pub(super) starts_input: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    /// All of its line is valid UTF-8.
    Valid,
    /// It is valid UTF-8, in a line that is not.
    ValidInLegacyLine,
    /// It has stray bytes, and a character of UTF-8 beyond ASCII.
    Hybrid,
    /// All its bytes beyond ASCII are stray.
    Stray,
}

impl Kind {
    pub(super) fn in_legacy_line(word: &[u8]) -> Kind {
        match word.utf8_chunks().all(|chunk| chunk.valid().is_ascii()) {
            true => Kind::Stray,
            false if str::from_utf8(word).is_ok() => Kind::ValidInLegacyLine,
            false => Kind::Hybrid,
        }
    }
}

impl Word {
    pub(super) fn has_strays(&self) -> bool {
        matches!(self.kind, Kind::Hybrid | Kind::Stray)
    }
}

/// What any two ways of reading an input may differ in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Seen {
    /// The bytes beyond ASCII of its legacy lines, and of its valid ones. Bit 0 is for 0x80.
    pub(super) in_legacy_lines: u128,
    pub(super) in_valid_lines: u128,
    /// Those of the first that are stray.
    pub(crate) strays: u128,
    /// Whether a legacy line has a character of UTF-8 beyond ASCII.
    pub(super) has_hybrid_lines: bool,
    /// Whether it has an escape sequence of ISO-2022.
    pub(super) has_escapes: bool,
}

impl Seen {
    pub(crate) const NOTHING: Seen = Seen {
        in_legacy_lines: 0,
        in_valid_lines: 0,
        strays: 0,
        has_hybrid_lines: false,
        has_escapes: false,
    };

    pub(super) fn has_sequences(self) -> bool {
        self.in_valid_lines != 0 || self.has_hybrid_lines
    }

    pub(crate) fn is_ascii(self) -> bool {
        self.in_legacy_lines | self.in_valid_lines == 0 && !self.has_escapes
    }
}

fn is_in_word(byte: &u8) -> bool {
    matches!(byte, b'0'..=b'9' | b'@'..)
}

/// The length of a start of `bytes` that ends with a word, or if they are all one word, with a
/// character of most encodings.
pub(super) fn whole_len(bytes: &[u8]) -> usize {
    let after_last = |test: fn(&u8) -> bool| Some(bytes.iter().rposition(test)? + 1);
    // A byte of ASCII ends a character, though in GB 18030 a digit need not.
    let after_ascii = || after_last(|byte| byte.is_ascii() && !byte.is_ascii_digit());
    after_last(|byte| !is_in_word(byte)).or_else(after_ascii).unwrap_or_else(|| {
        let len = bytes.len() - utf8::cut_char_len(bytes);
        let tail = &bytes[len.saturating_sub(MAX_WORD_LEN)..len];
        let strays: usize = tail.utf8_chunks().map(|chunk| chunk.invalid().len()).sum();
        if strays <= utf8::MAX_CUT_LEN { len } else { bytes.len() & !1 }
    })
}

/// The word that has the byte at `at`. `text` does not start inside one.
pub(crate) fn word_at(text: &[u8], at: usize) -> Range<usize> {
    let mut start = at - text[..at].iter().rev().take_while(|byte| is_in_word(byte)).count();
    start += rest_of_colour_code(text, start);
    loop {
        let len = text[start..].iter().take(MAX_WORD_LEN).take_while(|b| is_in_word(b)).count();
        let end = start + if len < MAX_WORD_LEN { len } else { whole_len(&text[start..][..len]) };
        if at < end {
            return start..end;
        }
        start = end;
    }
}

/// How many bytes from `start` on are the end of a terminal's code, as `32m` is of
/// `ESC [ 1 ; 32 m`. They would run into the word that the code colours.
fn rest_of_colour_code(text: &[u8], start: usize) -> usize {
    const MAX_LEN: usize = 24;
    let is_inside = |byte: &&u8| matches!(byte, b'[' | b';' | b'0'..=b'9');
    let before = text[..start].iter().rev().take(MAX_LEN).find(|byte| !is_inside(byte));
    let len = text[start..].iter().take(MAX_LEN).take_while(is_inside).count();
    if before == Some(&0x1B) && text.get(start + len) == Some(&b'm') { len + 1 } else { 0 }
}

/// A bit for each byte of `word` that is beyond ASCII.
pub(super) fn bits_of(word: &[u8]) -> u128 {
    word.iter().filter(|byte| !byte.is_ascii()).fold(0, |bits, byte| bits | 1 << (byte & 0x7F))
}

pub(super) fn bytes_of(mut bits: u128) -> impl Iterator<Item = u8> {
    std::iter::from_fn(move || {
        let index = (bits != 0).then(|| bits.trailing_zeros())?;
        bits &= bits - 1;
        Some(0x80 | index as u8)
    })
}
