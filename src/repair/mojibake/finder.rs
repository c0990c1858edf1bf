//! Finding the damage in a stream, a block at a time.
//!
//! A block is whole lines, or one piece of a line that is too long. A piece starts where the last
//! has ended, so its result does not depend on how the stream is cut into chunks.

use memchr::memrchr2;

use super::{
    edits::Edit,
    judge::Judge,
    pages::Pages,
    suspects::{PREFILTER, is_suspect_near},
};
use crate::{
    kernels::{Backend, Offsets},
    unicode::{
        lines::{line_end, line_start},
        utf8,
    },
};

/// The most bytes of a block. The finder waits for at most so many.
pub(crate) const BLOCK: usize = 4 * 1024;

/// No garbled character is this long, even under several layers.
const OVERLAP: usize = 512;

#[derive(Default)]
pub(crate) struct Finder {
    offsets: Offsets,
    judge: Judge,
    edits: Vec<Edit>,
}

/// The start of a text, and its damage.
pub(crate) struct Block<'a> {
    pub(crate) len: usize,
    pub(crate) edits: &'a [Edit],
}

impl Finder {
    /// The first block of `text`, unless that is empty or may not be complete.
    pub(crate) fn first_block(
        &mut self,
        backend: Backend,
        text: &[u8],
        may_continue: bool,
    ) -> Option<Block<'_>> {
        let window = utf8::whole_prefix(text, BLOCK);
        let is_all = window.len() == text.len();
        let end = match memrchr2(b'\n', b'\r', window) {
            _ if is_all && !may_continue => Some(text.len()),
            Some(last_line_end) => Some(last_line_end + 1),
            None if is_all => return None,
            None => last_word_break(window),
        };
        self.find_edits(backend, &window[..end.unwrap_or(window.len())]);
        let len = end.unwrap_or_else(|| self.cut_between_characters(window));
        (len > 0).then_some(Block { len, edits: &self.edits })
    }

    fn find_edits(&mut self, backend: Backend, block: &[u8]) {
        self.edits.clear();
        if block.is_ascii() {
            return;
        }
        let pages = Pages::get();
        let mut judged = 0;
        for offset in PREFILTER.find(backend, block, &mut self.offsets).iter().map(|&at| at.into())
        {
            if offset >= judged && is_suspect_near(pages, block, offset) {
                let start = line_start(block, offset);
                judged = line_end(block, offset);
                let in_block = |edit: &Edit| Edit {
                    start: start + edit.start,
                    end: start + edit.end,
                    ..*edit
                };
                self.edits
                    .extend(self.judge.repair(pages, &block[start..judged]).iter().map(in_block));
            }
        }
    }

    /// Ends a piece that has no break between words. Only a repair shows where its characters end.
    /// So all of `window` has been repaired, and the last edits are now left for the next piece.
    fn cut_between_characters(&mut self, window: &[u8]) -> usize {
        let len = utf8::whole_prefix(window, BLOCK - OVERLAP).len();
        let kept = self.edits.partition_point(|edit| edit.start < len);
        self.edits.truncate(kept);
        self.edits.last().map_or(len, |last| last.end.max(len))
    }
}

/// The offset after the last blank or delimiter in the second half of `window`. It must follow
/// ASCII, since a space may be part of a sequence.
fn last_word_break(window: &[u8]) -> Option<usize> {
    let is_break =
        |&end: &usize| window[end - 2].is_ascii() && b" \t,;\"'".contains(&window[end - 1]);
    (BLOCK / 2..=window.len()).rfind(is_break)
}
