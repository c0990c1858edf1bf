//! The keypad's verbs take a CR only as the first half of a CRLF.

use memchr::memchr_iter;

/// The length of `text[..len]` up to its first CR that no LF follows in `text`.
pub(super) fn len_before_lone_cr(text: &[u8], len: usize) -> usize {
    let mut crs = memchr_iter(b'\r', &text[..len]);
    crs.find(|cr| text.get(cr + 1) != Some(&b'\n')).unwrap_or(len)
}
