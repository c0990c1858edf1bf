//! Places in the input, and counting the way to them.

use memchr::{memchr_iter, memrchr};

/// A place in a stage's input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Position {
    /// Which of the stream's sources, counted from 0.
    pub(crate) source: usize,
    /// The bytes of that source before this place, as they were before any decoding.
    pub(super) offset: u64,
    pub(crate) line: u64,
    pub(crate) column: u64,
}

impl Position {
    pub(crate) const fn start_of(source: usize) -> Position {
        Position { source, offset: 0, line: 1, column: 1 }
    }

    /// The place just after `text`, which is a source by itself.
    pub(crate) fn after(text: &[u8], line_rule: LineRule) -> Position {
        Locator::new(line_rule).position_after(text)
    }

    /// This place, moved on as far as `distance` is from the start of its source.
    pub(crate) fn advanced_by(self, distance: Position) -> Position {
        let is_same_line = distance.line == 1;
        let columns_before = if is_same_line { self.column - 1 } else { 0 };
        Position {
            source: self.source,
            offset: self.offset + distance.offset,
            line: self.line + distance.line - 1,
            column: columns_before + distance.column,
        }
    }
}

/// What ends a line. A CRLF is one line end either way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LineRule {
    Lf,
    LfOrCr,
}

/// How decoded text relates to the bytes of its source, so that offsets can be the source's.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Origin {
    /// The bytes at the start of the source that gave no text.
    pub(crate) skipped: u64,
    /// How many bytes of the source a part of the text came from.
    pub(crate) source_len: fn(&[u8]) -> usize,
}

/// Knows the position of the first byte that a stage has not consumed.
#[derive(Clone, Debug)]
pub(crate) struct Locator {
    position: Position,
    line_rule: LineRule,
    source_len: fn(&[u8]) -> usize,
    next_source: Option<NextSource>,
}

/// A source that has been opened while bytes of earlier ones are still held.
#[derive(Clone, Copy, Debug)]
struct NextSource {
    start: Position,
    held: usize,
}

impl Locator {
    pub(super) fn new(line_rule: LineRule) -> Locator {
        let position = Position::start_of(0);
        Locator { position, line_rule, source_len: <[u8]>::len, next_source: None }
    }

    /// A locator for another thread, which counts from where that starts.
    pub(super) fn fork(&self) -> Locator {
        Locator { source_len: self.source_len, ..Locator::new(self.line_rule) }
    }

    /// Starts to count again, and returns how far it had come.
    pub(super) fn restart(&mut self) -> Position {
        std::mem::replace(self, self.fork()).position
    }

    /// The source with the index `source` starts after `held` more bytes.
    pub(super) fn start_source(&mut self, source: usize, held: usize) {
        let start = Position::start_of(source);
        self.source_len = <[u8]>::len;
        if held == 0 {
            self.position = start;
            self.next_source = None;
        } else {
            self.next_source = Some(NextSource { start, held });
        }
    }

    /// Whether bytes of an earlier source have yet to be counted.
    pub(super) fn is_between_sources(&self) -> bool {
        self.next_source.is_some()
    }

    /// Sets the origin of the latest source, none of which may have been counted yet.
    pub(super) fn set_origin(&mut self, origin: Origin) {
        let start = match &mut self.next_source {
            Some(next) => &mut next.start,
            None => &mut self.position,
        };
        debug_assert_eq!(start.offset, 0);
        start.offset = origin.skipped;
        self.source_len = origin.source_len;
    }

    /// Moves past `bytes`, which do not end inside a CRLF.
    pub(super) fn advance(&mut self, mut bytes: &[u8]) {
        if let Some(next) = &mut self.next_source {
            if let Some(of_next_source) = bytes.get(next.held..) {
                bytes = of_next_source;
                self.position = next.start;
                self.next_source = None;
            } else {
                next.held -= bytes.len();
            }
        }
        self.position = self.position.advanced_by(self.measure(bytes));
    }

    /// Moves past `source_len` bytes of a source, which have been decoded to `text`.
    pub(crate) fn advance_decoded(&mut self, source_len: usize, text: &[u8]) {
        if let Some(next) = self.next_source.take() {
            self.position = next.start;
        }
        self.skip(Position { offset: source_len as u64, ..self.measure(text) });
    }

    /// The last `source_len` bytes have given no text, and are to be pointed at.
    pub(crate) fn step_back(&mut self, source_len: usize) {
        self.position.offset = self.position.offset.saturating_sub(source_len as u64);
    }

    /// The place after what has been decoded.
    pub(crate) fn position(&self) -> Position {
        self.position
    }

    /// Moves past bytes that another locator has counted, from its start to `distance`.
    pub(super) fn skip(&mut self, distance: Position) {
        self.position = self.position_at(distance);
    }

    /// The place that is `distance` from here.
    pub(super) fn position_at(&self, distance: Position) -> Position {
        debug_assert!(self.next_source.is_none());
        self.position.advanced_by(distance)
    }

    pub(super) fn position_after(&self, bytes: &[u8]) -> Position {
        let mut locator = self.clone();
        locator.advance(bytes);
        locator.position
    }

    /// The place after `bytes`, counted from their start.
    fn measure(&self, bytes: &[u8]) -> Position {
        let mut line_ends = bytecount::count(bytes, b'\n');
        let mut last_end = if line_ends > 0 { memrchr(b'\n', bytes) } else { None };
        if self.line_rule == LineRule::LfOrCr {
            for cr in memchr_iter(b'\r', bytes).filter(|cr| bytes.get(cr + 1) != Some(&b'\n')) {
                line_ends += 1;
                last_end = last_end.max(Some(cr));
            }
        }
        let line_start = last_end.map_or(0, |end| end + 1);
        Position {
            source: 0,
            offset: (self.source_len)(bytes) as u64,
            line: 1 + line_ends as u64,
            column: 1 + (bytes.len() - line_start) as u64,
        }
    }
}
