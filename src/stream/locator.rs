//! Counting lines and columns.

use memchr::{memchr_iter, memrchr};

use crate::error::Position;

/// Knows the position of the first byte that has not been consumed.
#[derive(Clone, Debug)]
pub(crate) struct Locator {
    position: Position,
    /// The source that has been opened, and how many held bytes of earlier ones come before it.
    upcoming: Option<(usize, usize)>,
    lone_cr_ends_line: bool,
}

impl Locator {
    pub(crate) fn new(lone_cr_ends_line: bool) -> Locator {
        Locator { position: Position::start_of(0), upcoming: None, lone_cr_ends_line }
    }

    /// `source` starts after `held` more bytes.
    pub(super) fn open(&mut self, source: usize, held: usize) {
        self.upcoming = Some((source, held));
    }

    /// Moves past `bytes`, which do not end inside a CRLF.
    pub(super) fn advance(&mut self, mut bytes: &[u8]) {
        if let Some((source, held)) = &mut self.upcoming {
            if let Some(rest) = bytes.get(*held..) {
                (self.position, bytes) = (Position::start_of(*source), rest);
                self.upcoming = None;
            } else {
                *held -= bytes.len();
            }
        }
        let mut ends = memchr_iter(b'\n', bytes).count();
        let mut last_end = if ends > 0 { memrchr(b'\n', bytes) } else { None };
        if self.lone_cr_ends_line {
            for cr in memchr_iter(b'\r', bytes).filter(|cr| bytes.get(cr + 1) != Some(&b'\n')) {
                ends += 1;
                last_end = last_end.max(Some(cr));
            }
        }
        self.position.line += ends as u64;
        self.position.column = match last_end {
            Some(end) => (bytes.len() - end) as u64,
            None => self.position.column + bytes.len() as u64,
        };
    }

    /// Moves past bytes that another locator has counted from its start to `extent`.
    pub(super) fn skip(&mut self, extent: Position) -> Position {
        let before = if extent.line == 1 { self.position.column - 1 } else { 0 };
        self.position.line += extent.line - 1;
        self.position.column = before + extent.column;
        self.position
    }

    pub(crate) fn position_after(&self, bytes: &[u8]) -> Position {
        let mut locator = self.clone();
        locator.advance(bytes);
        locator.position
    }
}
