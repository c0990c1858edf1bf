//! Finding the damage in a stream, a block at a time.
//!
//! A block is whole lines, or one piece of a line that is too long. A piece starts where the last
//! has ended, so its result does not depend on how the stream is cut into chunks.

use std::mem;

use memchr::memrchr2;

use super::{
    edits::{self, Edit},
    judge::Judge,
    pages::Pages,
    suspects::{PREFILTER, is_suspect_near},
};
use crate::{
    kernels::{Backend, Bitmap, Offsets},
    unicode::{
        lines::{line_end, line_start},
        utf8,
    },
};

/// The most bytes of a block. The finder waits for at most so many.
pub(crate) const BLOCK: usize = 4 * 1024;

/// No garbled character is this long, even under several layers.
const OVERLAP: usize = 512;

const _: () =
    assert!(edits::MAX_GROWTH * BLOCK <= Offsets::BLOCK, "a repaired block is searched again");

/// Each page of a line counts as a layer, and so do its C1 controls.
const MAX_LAYERS: usize = 8;

#[derive(Default)]
pub(crate) struct Finder {
    peeler: Peeler,
    /// All the layers so far, as edits of the block.
    edits: Vec<Edit>,
    spare_edits: Vec<Edit>,
    /// It starts with the block without those layers.
    repaired: Vec<u8>,
}

/// The start of a text, and its damage.
pub(crate) struct Block<'a> {
    pub(crate) len: usize,
    pub(crate) edits: &'a [Edit],
    /// The block after its edits. It is empty if there are none.
    pub(crate) repaired: &'a [u8],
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
        let mut repaired_len = self.repair(backend, &window[..end.unwrap_or(window.len())]);
        let len = end.unwrap_or_else(|| {
            let len = self.cut_between_characters(window);
            repaired_len = self.apply_edits(&window[..len]);
            len
        });
        (len > 0).then(|| Block {
            len,
            edits: &self.edits,
            repaired: &self.repaired[..repaired_len],
        })
    }

    /// Peels off layers until none is left, and returns the length of the result.
    fn repair(&mut self, backend: Backend, block: &[u8]) -> usize {
        self.edits.clear();
        let mut len = 0;
        for _ in 0..MAX_LAYERS {
            let text = if self.edits.is_empty() { block } else { &self.repaired[..len] };
            let layer = self.peeler.outer_layer(backend, text);
            if layer.is_empty() {
                break;
            } else if self.edits.is_empty() {
                mem::swap(&mut self.edits, layer);
            } else {
                edits::compose(&self.edits, layer, &mut self.spare_edits);
                mem::swap(&mut self.edits, &mut self.spare_edits);
            }
            len = self.apply_edits(block);
        }
        len
    }

    fn apply_edits(&mut self, block: &[u8]) -> usize {
        if self.edits.is_empty() {
            return 0;
        }
        self.repaired.resize(edits::room_for(BLOCK), 0);
        edits::apply(block, &self.edits, &mut self.repaired)
    }

    /// Ends a piece that has no break between words. Only a repair shows where its characters end.
    /// So all of `window` has been repaired, and the last edits are now left for the next piece.
    fn cut_between_characters(&mut self, window: &[u8]) -> usize {
        let mut near_cut = (BLOCK - OVERLAP..).take(utf8::MAX_CUT_LEN + 1);
        let len =
            near_cut.find(|&at| !utf8::is_continuation(window[at])).unwrap_or(BLOCK - OVERLAP);
        let kept = self.edits.partition_point(|edit| edit.start < len);
        self.edits.truncate(kept);
        self.edits.last().map_or(len, |last| last.end.max(len))
    }
}

#[derive(Default)]
struct Peeler {
    candidates: Bitmap,
    judge: Judge,
    layer: Vec<Edit>,
}

impl Peeler {
    /// The edits that take one layer of damage from each line of `text` that has any.
    fn outer_layer(&mut self, backend: Backend, text: &[u8]) -> &mut Vec<Edit> {
        self.layer.clear();
        if text.is_ascii() {
            return &mut self.layer;
        }
        PREFILTER.find(backend, text, &mut self.candidates);
        let mut searched = 0;
        while let Some(offset) = self.candidates.first_from(searched) {
            searched = offset + 1;
            if is_suspect_near(text, offset) {
                let (start, end) = (line_start(text, offset), line_end(text, offset));
                let in_text = |edit: &Edit| Edit {
                    start: start + edit.start,
                    end: start + edit.end,
                    ..*edit
                };
                self.layer
                    .extend(self.judge.peel(Pages::get(), &text[start..end]).iter().map(in_text));
                searched = end;
            }
        }
        &mut self.layer
    }
}

/// The offset after the last blank or delimiter in the second half of `window`. It must follow
/// ASCII, since a space may be part of a sequence.
fn last_word_break(window: &[u8]) -> Option<usize> {
    let is_break =
        |&end: &usize| window[end - 2].is_ascii() && b" \t,;\"'".contains(&window[end - 1]);
    (BLOCK / 2..=window.len()).rfind(is_break)
}
