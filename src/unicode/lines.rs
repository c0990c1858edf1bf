//! Finding the line around a byte, where LF and CR each end one.

use memchr::{memchr2, memrchr2};

/// The offset after the last line end before `at`, or 0.
pub(crate) fn line_start(text: &[u8], at: usize) -> usize {
    memrchr2(b'\n', b'\r', &text[..at]).map_or(0, |line_end| line_end + 1)
}

/// The offset of the first line end from `at` on, or the length of `text`.
pub(crate) fn line_end(text: &[u8], at: usize) -> usize {
    memchr2(b'\n', b'\r', &text[at..]).map_or(text.len(), |len| at + len)
}
