//! The two traits of a transformation: its immutable plan, and its state on one stream.

use std::sync::Arc;

use super::{
    chunk::Chunk, cost::Cost, error::Error, fence::Fence, output::Output, position::LineEnds,
};

/// The tables of a transformation, and the facts about it that chains and threads need.
pub(crate) trait Plan: Send + Sync {
    /// The state for one stream.
    fn start(self: Arc<Self>) -> Box<dyn Stage>;

    /// The most output for each byte of input. A short head or tail, such as a key, does not count.
    fn max_growth(&self) -> usize;

    fn cost(&self) -> Cost;

    /// The most bytes of a chunk that the stage leaves unconsumed.
    fn max_held(&self) -> usize {
        0
    }

    /// Whether a chunk that may continue must not end inside a UTF-8 character.
    fn wants_whole_characters(&self) -> bool {
        false
    }

    /// Whether a chunk that may continue must not end in a CR, which could be half of a CRLF.
    fn wants_whole_line_ends(&self) -> bool {
        false
    }

    /// Whether the stage is told of the end of each source. If not, the sources run together, for
    /// it and for the stages after it.
    fn wants_source_ends(&self) -> bool {
        false
    }

    /// How lines are counted for the position of a fault.
    fn line_ends(&self) -> LineEnds {
        LineEnds::Lf
    }

    /// Whether the stage moves its locator itself. A decoder does, since lines and columns are
    /// those of the text that it writes.
    fn counts_own_lines(&self) -> bool {
        false
    }

    /// Whether a fault of this stage ends the stream for the next one, which then writes what it
    /// holds. If not, the next stage stops with this one.
    fn fault_ends_next_stage(&self) -> bool {
        true
    }

    /// Whether it gives each byte one of its own, and does nothing else. That can be undone.
    fn only_permutes_bytes(&self) -> bool {
        false
    }

    /// Whether this is a *first pass*, which writes nothing, and finds the plan of a second.
    fn is_first_pass(&self) -> bool {
        false
    }

    /// Whether `byte` is a *fence*: once it is consumed, the stage holds nothing, and
    /// remembers nothing of the bytes before it. So what follows may go to another thread.
    fn fence(&self, _byte: u8) -> Option<Fence> {
        None
    }
}

/// Is fed bytes, and writes their result to an [`Output`]. It knows no I/O.
pub(crate) trait Stage: Send + Sync {
    /// Transforms a chunk, and returns how many of its bytes it consumed.
    ///
    /// The rest are *held*: they must stay as they are, and they start the next chunk. So a token
    /// is never split. A chunk that has an [`end`](Chunk::end) must be consumed whole.
    fn transform(&mut self, chunk: Chunk<'_>, out: &mut Output<'_>) -> Result<usize, Error>;

    /// Gets ready for a new stream, and keeps its buffers.
    fn reset(&mut self);

    /// Whether it may yet ask for a [position](Chunk::position). While it may, lines are counted
    /// in the bytes that it has consumed, so it must not overwrite them.
    fn needs_positions(&self) -> bool {
        false
    }

    /// A copy for another thread, or `None` if this stream cannot be shared. It is asked just after
    /// a fence, and the copy goes on from a later one.
    fn fork(&self) -> Option<Box<dyn Stage>> {
        None
    }

    /// Goes on as if it had just consumed `fence`. A stage needs this only if its fences leave it
    /// in different states.
    fn resume_after(&mut self, _fence: u8) {}

    /// For a [first pass](Plan::is_first_pass) that has reached the end of the stream: the plan
    /// that takes its place when the stream is read again.
    fn second_pass(&mut self) -> Option<Arc<dyn Plan>> {
        None
    }
}
