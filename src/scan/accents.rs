//! Finding out whether NFC would change an accent that follows its letter.
//!
//! Many do stay, such as the stress marks of Russian and some tones of Yoruba.

use memchr::memmem;

use crate::{stream::keep_last, unicode::normal::Form};

/// So many bytes before an accent are looked at, which is a letter and a few other accents.
const CONTEXT_LEN: usize = 16;

#[derive(Default)]
pub(super) struct AccentCheck {
    /// The end of the earlier chunks.
    earlier: Vec<u8>,
    context: Vec<u8>,
}

impl AccentCheck {
    /// Whether NFC would change `accent` at any of its places in `chunk`.
    pub(super) fn is_composable(&mut self, accent: char, chunk: &[u8]) -> bool {
        let mut spelling = [0; 4];
        let spelling = accent.encode_utf8(&mut spelling).as_bytes();
        memmem::find_iter(chunk, spelling).any(|at| {
            self.context.clone_from(&self.earlier);
            keep_last(&mut self.context, &chunk[..at], CONTEXT_LEN);
            // Nothing before an ASCII character counts, so that any of those can be a fence.
            let start = self.context.iter().rposition(u8::is_ascii).unwrap_or(0);
            self.context.extend_from_slice(spelling);
            let text = self.context[start..].utf8_chunks().last().map_or("", |last| last.valid());
            let before = &text[..text.len() - spelling.len()];
            !Form::Composed.is_normal(text) && Form::Composed.is_normal(before)
        })
    }

    pub(super) fn move_past(&mut self, chunk: &[u8]) {
        keep_last(&mut self.earlier, chunk, CONTEXT_LEN);
    }
}
