//! What the first bytes of a source say about the rest.

use super::{
    mark::{Mark, UTF32_MARKS, could_become},
    name::Encoding,
    packed,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Start {
    /// They say nothing.
    Plain,
    Marked(Mark),
    /// With the name of the format.
    Packed(&'static str),
    Utf32,
}

impl Start {
    /// `named` is the encoding that the source is said to have.
    pub(crate) fn of(bytes: &[u8], named: Encoding) -> Start {
        if let Some(format) = packed::format_starting(bytes) {
            return Start::Packed(format);
        }
        if !named.is_utf16() && UTF32_MARKS.iter().any(|mark| bytes.starts_with(mark)) {
            return Start::Utf32;
        }
        Mark::starting(bytes).map_or(Start::Plain, Start::Marked)
    }

    /// Whether more bytes could make a mark or a signature of `bytes`.
    pub(super) fn is_unfinished(bytes: &[u8]) -> bool {
        Mark::is_unfinished(bytes)
            || UTF32_MARKS.iter().any(|mark| could_become(bytes, mark))
            || packed::is_unfinished(bytes)
    }

    pub(crate) fn mark(self) -> Option<Mark> {
        match self {
            Start::Marked(mark) => Some(mark),
            Start::Plain | Start::Packed(_) | Start::Utf32 => None,
        }
    }
}
