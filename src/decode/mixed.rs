//! Decoding a text of which some lines are UTF-8, and the others are in a code page.
//!
//! A line that has a stray byte is read in the page as a whole. In Windows-1251, `Её` is the UTF-8
//! of `Ÿ`, and only the rest of its line shows that it is not.

use super::code_page::PageDecoder;
use crate::{
    kernels,
    stream::{Chunk, Error, Output, Stage},
    unicode::{
        lines::{line_end, line_start},
        utf8,
    },
};

/// A stray byte reaches back so far in its line, which keeps the memory constant.
const REACH: usize = 4 * 1024;

/// No decoder holds more.
pub(crate) const MAX_HELD: usize = REACH + utf8::MAX_CUT_LEN;

#[derive(Clone)]
pub(super) struct MixedLinesDecoder {
    page: PageDecoder,
    /// Whether the current line has had a stray byte.
    is_in_legacy_line: bool,
}

impl MixedLinesDecoder {
    pub(super) fn new(page: PageDecoder) -> MixedLinesDecoder {
        MixedLinesDecoder { page, is_in_legacy_line: false }
    }
}

/// Where the bytes start that a stray byte at `at` takes with it. Those before `at` are valid.
fn start_of_reach(text: &[u8], at: usize) -> usize {
    let start = line_start(text, at).max(at.saturating_sub(REACH));
    start + text[start..at].iter().take_while(|&&byte| utf8::is_continuation(byte)).count()
}

impl Stage for MixedLinesDecoder {
    fn transform(&mut self, chunk: Chunk<'_>, out: &mut Output<'_>) -> Result<usize, Error> {
        let may_continue = chunk.may_continue();
        let Chunk { bytes, backend, locator, end } = chunk;
        let len = bytes.len();
        let mut rest = bytes;
        while !rest.is_empty() {
            if self.is_in_legacy_line {
                let (line, after) = rest.split_at_mut(line_end(rest, 0));
                self.page.transform(Chunk { bytes: line, backend, locator, end }, out)?;
                self.is_in_legacy_line = after.is_empty();
                rest = after;
                continue;
            }
            let whole_len = rest.len() - if may_continue { utf8::cut_char_len(rest) } else { 0 };
            let is_valid = rest.len() == len && kernels::is_utf8(backend, &rest[..whole_len]);
            let stray = if is_valid { None } else { str::from_utf8(&rest[..whole_len]).err() };
            let valid_len = match stray {
                Some(error) => start_of_reach(rest, error.valid_up_to()),
                None if may_continue => start_of_reach(rest, whole_len),
                None => whole_len,
            };
            let (valid, after) = rest.split_at_mut(valid_len);
            if self.needs_positions() {
                locator.advance_decoded(valid_len, valid);
            }
            // Forwarding each of many short parts would cost more than copying them.
            if is_valid {
                out.forward(valid)?
            } else {
                out.put_all(valid)?
            }
            rest = after;
            self.is_in_legacy_line = stray.is_some();
            if stray.is_none() {
                break;
            }
        }
        Ok(len - rest.len())
    }

    fn reset(&mut self) {
        self.is_in_legacy_line = false;
    }

    fn needs_positions(&self) -> bool {
        self.page.needs_positions()
    }

    fn fork(&self) -> Option<Box<dyn Stage>> {
        Some(Box::new(self.clone()))
    }
}
