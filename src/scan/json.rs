//! Seeing through the escapes of JSON.
//!
//! An escape counts as its character if that is beyond ASCII, or is a control other than tab, LF
//! and CR. So a scan reads a *view* of each chunk, in which those are decoded. Its columns are
//! still those of the input.

use memchr::memrchr;

use super::record::Distance;
use crate::{
    fields::json::escapes::{self, Escape},
    repair::unicode_escapes::UNIT_LEN,
};

/// The most bytes of the input for each byte of a view, and the length of the longest escape.
pub(super) const MAX_SHRINK: usize = UNIT_LEN;
pub(super) const MAX_ESCAPE_LEN: usize = 2 * UNIT_LEN;

#[derive(Default)]
pub(super) struct JsonView {
    pub(super) text: Vec<u8>,
    /// The same, with a CR for each quote and escaped line end. So each line of each string is
    /// judged on its own for damage, as it is when it is repaired.
    pub(super) by_strings: Vec<u8>,
    pub(super) decoded: Decoded,
    /// The places of the escaped line ends.
    line_ends: Vec<usize>,
    /// Whether the next chunk starts with a byte that a backslash has escaped.
    pub(super) starts_in_escape: bool,
}

/// The escapes of a view that a report needs the places of.
#[derive(Default)]
pub(super) struct Decoded {
    shrinks: Vec<Shrink>,
    /// The offsets of the escapes that are half of a pair.
    lone_surrogates: Vec<usize>,
}

impl Decoded {
    pub(super) fn escapes(&self) -> Escapes<'_> {
        Escapes { shrinks: &self.shrinks, lone_surrogates: &self.lone_surrogates, start: 0 }
    }
}

/// One escape that has been decoded.
#[derive(Clone, Copy)]
struct Shrink {
    /// The offset of its character in the view.
    offset: u32,
    /// How many bytes it and the earlier ones have lost.
    total: u32,
}

impl JsonView {
    /// Makes the view of `chunk`, without an escape at its end that may be unfinished.
    pub(super) fn fill(&mut self, chunk: &[u8], may_continue: bool) {
        self.text.clear();
        let Decoded { shrinks, lone_surrogates } = &mut self.decoded;
        shrinks.clear();
        lone_surrogates.clear();
        self.line_ends.clear();
        let first = usize::from(self.starts_in_escape).min(chunk.len());
        let (mut copied, mut end) = (0, chunk.len());
        for (place, escape) in escapes::find(&chunk[first..]) {
            let (start, len) = (first + place.start, place.len());
            if may_continue && start + MAX_ESCAPE_LEN > end && !chunk[start..].contains(&b'\n') {
                end = start;
                break;
            }
            let offset = self.text.len() + start - copied;
            match escape {
                Escape::Char('\n' | '\r') => self.line_ends.push(offset + len - 1),
                Escape::Char(' '..='~' | '\t') | Escape::Invalid => {}
                Escape::LoneSurrogate => lone_surrogates.push(offset),
                Escape::Char(character) => {
                    self.text.extend_from_slice(&chunk[copied..start]);
                    self.text.extend(character.encode_utf8(&mut [0; 4]).bytes());
                    copied = start + len;
                    let total = (copied - self.text.len()) as u32;
                    shrinks.push(Shrink { offset: offset as u32, total });
                }
            }
        }
        self.text.extend_from_slice(&chunk[copied..end]);
        self.by_strings.clear();
        self.by_strings
            .extend(self.text.iter().map(|&byte| if byte == b'"' { b'\r' } else { byte }));
        self.line_ends.iter().for_each(|&offset| self.by_strings[offset] = b'\r');
    }

    /// Notes that the first `len` bytes of the view are done, and returns their length in `chunk`.
    pub(super) fn consume(&mut self, len: usize, chunk: &[u8]) -> usize {
        let done = &chunk[..len + self.decoded.escapes().lost_before(len)];
        let backslashes = done.iter().rev().take_while(|&&byte| byte == b'\\').count();
        let was_open = self.starts_in_escape && backslashes == done.len();
        self.starts_in_escape = was_open != (backslashes % 2 == 1);
        done.len()
    }
}

/// The escapes in some part of a view. Any other text has none.
#[derive(Clone, Copy, Default)]
pub(super) struct Escapes<'a> {
    shrinks: &'a [Shrink],
    lone_surrogates: &'a [usize],
    /// The offset of the part in the view.
    start: usize,
}

impl<'a> Escapes<'a> {
    pub(super) fn has_lone_surrogates(self) -> bool {
        !self.lone_surrogates.is_empty()
    }

    /// Their offsets in the first `len` bytes of the part.
    pub(super) fn lone_surrogates(self, len: usize) -> impl Iterator<Item = usize> {
        let offsets = self.lone_surrogates.iter().filter_map(move |at| at.checked_sub(self.start));
        offsets.take_while(move |&offset| offset < len)
    }

    /// The same for the part that starts `len` bytes later.
    pub(super) fn skip(self, len: usize) -> Escapes<'a> {
        Escapes { start: self.start + len, ..self }
    }

    /// `place` with the columns that it has in the input. It follows `before`, which starts the
    /// part.
    pub(super) fn in_input(self, place: Distance, before: &[u8]) -> Distance {
        if self.shrinks.is_empty() {
            return place;
        }
        let last_lf = if place.lines == 0 { None } else { memrchr(b'\n', before) };
        let lost = self.lost_before(before.len()) - self.lost_before(last_lf.unwrap_or(0));
        Distance { columns: place.columns + lost as u32, ..place }
    }

    fn lost_before(self, offset: usize) -> usize {
        let count = self.shrinks.partition_point(|it| (it.offset as usize) < self.start + offset);
        self.shrinks[..count].last().map_or(0, |last| last.total as usize)
    }
}
