//! The contract between the loop and a filter's state.

use super::{Locator, Output};
use crate::{
    Backend, Error,
    error::{Position, Problem},
};

/// The most that a step may leave unconsumed.
pub(crate) const MAX_HELD: usize = 512;

/// Makes the state for one run, or for one of its threads.
pub(crate) type Start = dyn Fn() -> Box<dyn Transform> + Send + Sync;

/// The state of one run of a filter.
pub(crate) trait Transform {
    /// Transforms a chunk, and returns how many of its bytes it consumed.
    ///
    /// The rest, at most [`MAX_HELD`] bytes, start the next chunk, so a token is never split. A
    /// chunk that is `last` must be consumed whole.
    fn step(&mut self, chunk: Chunk<'_>, out: &mut Output<'_>) -> Result<usize, Error>;

    /// Whether bad data may still be found. While it may, the loop counts lines, and never ends a
    /// chunk inside a UTF-8 character or a CRLF. Once it may not, a step may overwrite its chunk.
    fn can_fail(&self) -> bool {
        false
    }

    /// Whether the input is read twice. Such a transform takes one source, and gets a `last`
    /// chunk at the end of each pass.
    fn reads_twice(&self) -> bool {
        false
    }

    /// Whether the input may be cut after `byte`, and the parts given to different states: once
    /// it is consumed, nothing is held, and a new state would go on alike.
    fn is_fence(&self, _byte: u8) -> bool {
        false
    }
}

/// What a filter takes its sources to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reading {
    /// Any bytes.
    Binary,
    /// Any bytes, but a source with a UTF-16 mark is refused.
    AsciiCompatible,
    /// As `AsciiCompatible`, and a UTF-8 mark is skipped.
    Text,
    /// As `Text`, and each source ends with a `last` chunk.
    SeparateTexts,
    /// As a person saved it: marks are obeyed, and a lone CR ends a line.
    Document,
}

/// The next part of the input.
pub(crate) struct Chunk<'a> {
    pub(crate) bytes: &'a mut [u8],
    /// No more bytes will join these. There may be none.
    pub(crate) last: bool,
    /// What to run kernels on.
    pub(crate) backend: Backend,
    pub(super) locator: &'a Locator,
}

impl Chunk<'_> {
    /// Where `bytes[offset]` is. This counts lines, so it is not for each token.
    pub(crate) fn position(&self, offset: usize) -> Position {
        self.locator.position_after(&self.bytes[..offset])
    }

    pub(crate) fn fault(&self, offset: usize, problem: Problem) -> Error {
        problem.at(self.position(offset)).into()
    }

    /// What stands at `offset` is not what was `expected`.
    pub(crate) fn unexpected(&self, offset: usize, expected: &str) -> Error {
        self.fault(offset, Problem::unexpected(&self.bytes[offset..], expected))
    }
}
