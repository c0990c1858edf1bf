//! The lines above a worksheet's first number.

use memchr::memchr2;

use super::separators::separator_len;

/// Skips separators, and lines that start with a letter.
#[derive(Clone, Copy, Default)]
pub(super) enum Title {
    #[default]
    BetweenLines,
    InLine,
}

impl Title {
    /// The offset of the first byte after the title, if it is in `bytes`.
    pub(super) fn skip(&mut self, bytes: &[u8]) -> Option<usize> {
        let mut at = 0;
        while at < bytes.len() {
            let rest = &bytes[at..];
            if let Title::InLine = self {
                at += memchr2(b'\n', b'\r', rest)?;
                *self = Title::BetweenLines;
            } else if let Some(len) = separator_len(rest) {
                at += len;
            } else if starts_with_letter(rest) {
                *self = Title::InLine;
            } else {
                return Some(at);
            }
        }
        None
    }
}

fn starts_with_letter(bytes: &[u8]) -> bool {
    let (first, _) = bstr::decode_utf8(bytes);
    first.is_some_and(char::is_alphabetic)
}
