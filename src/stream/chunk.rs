//! What a stage is fed.

use super::{
    error::{Error, Problem},
    position::{Locator, Position},
};
use crate::kernels::Backend;

/// What has come to its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum End {
    /// One source, such as a file. Another follows.
    Source,
    /// The last source, and so the whole stream.
    Stream,
}

/// The next part of a stage's input.
pub(crate) struct Chunk<'a> {
    pub(crate) bytes: &'a mut [u8],
    /// What ends with these bytes, of which there may be none.
    pub(crate) end: Option<End>,
    /// What to run kernels on.
    pub(crate) backend: Backend,
    /// For a stage that [counts its own lines](super::stage::Plan::counts_own_lines).
    pub(crate) locator: &'a mut Locator,
}

impl Chunk<'_> {
    /// Whether more bytes may join these, so that a token at their end may be incomplete.
    pub(crate) fn may_continue(&self) -> bool {
        self.end.is_none()
    }

    /// All but the first `len` bytes, for a stage that needs no positions or counts its own lines.
    pub(crate) fn skip(self, len: usize) -> Self {
        Chunk { bytes: &mut self.bytes[len..], ..self }
    }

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
