//! Small facts about text: marks, blanks, cut characters, and how to show bytes in a message.

use std::{
    fmt::{self, Write},
    io,
};

use bstr::ByteSlice;

pub(crate) const UTF8_MARK: &[u8] = b"\xEF\xBB\xBF";

pub(crate) fn has_utf16_mark(bytes: &[u8]) -> bool {
    matches!(bytes, [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..])
}

/// The length of the space, tab or non-breaking space that starts `bytes`.
pub(crate) fn blank_len(bytes: &[u8]) -> Option<usize> {
    match bstr::decode_utf8(bytes) {
        (Some(' ' | '\t' | '\u{A0}' | '\u{2007}' | '\u{202F}'), len) => Some(len),
        _ => None,
    }
}

/// The length of the UTF-8 character at the end of `bytes` that later bytes could complete, or 0.
pub(crate) fn cut_char_len(bytes: &[u8]) -> usize {
    let is_cut = |tail| str::from_utf8(tail).is_err_and(|error| error.error_len().is_none());
    (1..=bytes.len().min(3)).find(|len| is_cut(&bytes[bytes.len() - len..])).unwrap_or(0)
}

/// The system's reason for `error`, without its number.
pub(crate) fn os_reason(error: &io::Error) -> String {
    let mut text = error.to_string();
    text.truncate(text.find(" (os error ").unwrap_or(text.len()));
    text
}

/// Bytes as a message shows them: what is invalid, invisible or a control character is escaped.
pub(crate) struct Escaped<'a>(pub(crate) &'a [u8]);

impl fmt::Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for chunk in self.0.utf8_chunks() {
            for c in chunk.valid().chars() {
                match c {
                    '\'' | '"' | '\\' => f.write_char(c)?,
                    _ if c.is_ascii() => write!(f, "{}", (c as u8).escape_ascii())?,
                    _ => write!(f, "{}", c.escape_debug())?,
                }
            }
            write!(f, "{}", chunk.invalid().as_bstr().escape_ascii())?;
        }
        Ok(())
    }
}

/// [`Escaped`], in single quotes.
pub(crate) struct Quoted<'a>(pub(crate) &'a [u8]);

impl Quoted<'_> {
    /// The first character of `bytes`, or the first byte if it starts none.
    pub(crate) fn first_of(bytes: &[u8]) -> Quoted<'_> {
        let (first, len) = bstr::decode_utf8(bytes);
        Quoted(&bytes[..if first.is_some() { len } else { len.min(1) }])
    }
}

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "'{}'", Escaped(self.0))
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

    #[test]
    fn messages_hold_no_control_characters() {
        let shown = Escaped(b"\xC3\xA9\x1b[0m\n\xFF\xC2\x9B\xC2\xA0'").to_string();
        assert_eq!(shown, r"é\x1b[0m\n\xff\u{9b}\u{a0}'");
    }
}
