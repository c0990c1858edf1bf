//! The lines above a worksheet's first number.

use memchr::memchr2;

use super::separator_len;

/// Skips separators, and lines that start with a letter.
#[derive(Clone, Copy, Default)]
pub(super) struct Title {
    inside: bool,
}

impl Title {
    /// The offset of the first byte of the worksheet proper, if it is in `bytes`.
    pub(super) fn skip(&mut self, bytes: &[u8]) -> Option<usize> {
        let mut at = 0;
        while at < bytes.len() {
            let rest = &bytes[at..];
            if self.inside {
                at += memchr2(b'\n', b'\r', rest)?;
                self.inside = false;
            } else if let Some(len) = separator_len(rest) {
                at += len;
            } else if bstr::decode_utf8(rest).0.is_some_and(char::is_alphabetic) {
                self.inside = true;
            } else {
                return Some(at);
            }
        }
        None
    }
}
