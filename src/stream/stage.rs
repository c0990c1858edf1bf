//! What a transformation implements, and what it works with: a [`Plan`] starts a [`Stage`], which
//! reads each [`Chunk`] and writes to an [`Output`].

use std::{io, ops::Range, sync::Arc};

use super::{
    error::{Error, Problem},
    position::{LineRule, Locator, Origin, Position},
};
use crate::kernels::Backend;

/// The immutable part of a transformation, such as its tables. All streams and threads share it.
pub(crate) trait Plan: Send + Sync {
    /// Makes the state for one stream.
    fn start(self: Arc<Self>) -> Box<dyn Stage>;

    fn properties(&self) -> Properties;

    /// Whether `byte` is a *fence*: once the stage has consumed it, the stage holds nothing, and
    /// remembers nothing of the bytes before it. So what follows may go to another thread.
    fn fence(&self, _byte: u8) -> Option<Fence> {
        None
    }
}

/// What a chain must know of a stage in order to feed it.
#[derive(Clone, Copy)]
pub(crate) struct Properties {
    /// The most bytes of output for each byte of input. A few bytes that are written only once,
    /// such as a key, do not count.
    pub(crate) max_growth: usize,
    pub(crate) cost: Cost,
    /// The most bytes of a chunk that the stage leaves unconsumed.
    pub(crate) max_held: usize,
    pub(crate) cuts: Cuts,
    /// Whether the stage is told of the end of each source. If not, the sources run together, for
    /// this stage and for those after it.
    pub(crate) wants_source_ends: bool,
    /// How lines are counted for the position of a fault.
    pub(crate) line_rule: LineRule,
    /// Whether the stage moves its locator itself. A decoder does, since lines and columns are
    /// those of the text that it writes.
    pub(crate) counts_own_lines: bool,
    /// Whether this is a *first pass*, which writes nothing, and finds the plan of a second pass.
    pub(crate) is_first_pass: bool,
    /// Whether a fault of this stage stops the next stage too. Usually the next stage gets the end
    /// of its input, and writes what it holds.
    pub(crate) fault_stops_next_stage: bool,
    /// Whether its fences hold only in some states, as an LF of CSV does only outside quotes. A
    /// thread then guesses, and [`Stage::is_at_fence`] checks the guess.
    pub(crate) guesses_fences: bool,
    /// How many stages it counts as, for the memory of their buffers.
    pub(crate) stage_count: usize,
}

impl Properties {
    /// The properties of a stage that consumes any chunk whole.
    pub(crate) fn new(max_growth: usize, cost: Cost) -> Properties {
        Properties {
            max_growth,
            cost,
            max_held: 0,
            cuts: Cuts::Anywhere,
            wants_source_ends: false,
            line_rule: LineRule::Lf,
            counts_own_lines: false,
            is_first_pass: false,
            fault_stops_next_stage: false,
            guesses_fences: false,
            stage_count: 1,
        }
    }
}

/// Where a stage's input may be cut into chunks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Cuts {
    Anywhere,
    BetweenChars,
    BetweenCharsButNotInCrlf,
}

/// The state of a transformation on one stream. It does no I/O.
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

    /// Whether the fence that it has just consumed has held, if it
    /// [guesses its fences](Properties::guesses_fences).
    fn is_at_fence(&self) -> bool {
        true
    }

    /// The stretch of `part` that is likely to start and end just after fences that hold. Nothing
    /// before `part` is known, and it may not have been decoded. `None` is no opinion.
    fn likely_body(&self, _part: &[u8]) -> Option<Range<usize>> {
        None
    }

    /// The plan that takes the place of a [first pass](Properties::is_first_pass) when the stream
    /// is read again. This is asked only after the end of the stream.
    fn second_pass(&mut self) -> Option<Arc<dyn Plan>> {
        None
    }
}

/// What ends with a chunk.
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
    /// The instruction set for the kernels.
    pub(crate) backend: Backend,
    /// The position of the first byte. It is moved here only by a stage that
    /// [counts its own lines](Properties::counts_own_lines).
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

    /// The fault that something else stands at `offset` than was `expected`.
    pub(crate) fn unexpected(&self, offset: usize, expected: &str) -> Error {
        self.fault(offset, Problem::unexpected(&self.bytes[offset..], expected))
    }
}

/// A stage's time for a byte of ordinary text, beside the time to read that byte from a cached
/// file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cost {
    /// No more than the reading: a vector pass or two.
    Light,
    /// Several vector passes, or a look-up for a few of the bytes.
    Medium,
    /// A look-up for many of the bytes.
    Heavy,
}

/// What is known of a stage's output at a fence. The next stage's fences depend on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fence {
    /// The output so far ends with this byte, or is empty.
    OutputEndsWith(u8),
    OutputEndUnknown,
}

impl Fence {
    /// The fence for a byte that becomes `output`.
    pub(crate) fn giving(output: &[u8]) -> Fence {
        output.last().map_or(Fence::OutputEndUnknown, |&last| Fence::OutputEndsWith(last))
    }
}

/// The most that can be asked of [`Output::room`].
const MAX_ROOM: usize = 128 * 1024;

/// The memory behind an [`Output`], which is kept from chunk to chunk. It grows in a few steps, so
/// that a short input, or a stage that works in place, costs little.
pub(crate) struct OutputBuffer {
    bytes: Vec<u8>,
    max_len: usize,
}

impl Default for OutputBuffer {
    fn default() -> OutputBuffer {
        OutputBuffer { bytes: Vec::new(), max_len: MAX_ROOM }
    }
}

impl OutputBuffer {
    /// Lets it grow to `max_len` bytes, if that is more than it usually does.
    pub(super) fn allow(&mut self, max_len: usize) {
        self.max_len = self.max_len.max(max_len);
    }

    fn grow(&mut self, min_len: usize) {
        if self.bytes.len() < self.max_len {
            let len = min_len.max(4 * self.bytes.len());
            self.bytes = vec![0; len.clamp(256, self.max_len)];
        }
    }
}

/// A buffer that drains into a sink when it is full. So a stage that expands its input stays in
/// constant memory, and need not stop and resume in the middle of a token.
pub(crate) struct Output<'a> {
    buffer: &'a mut OutputBuffer,
    /// How many bytes at the start of the buffer the sink has yet to get.
    len: usize,
    sink: &'a mut dyn Sink,
}

impl<'a> Output<'a> {
    pub(crate) fn new(buffer: &'a mut OutputBuffer, sink: &'a mut dyn Sink) -> Output<'a> {
        Output { buffer, len: 0, sink }
    }

    /// At least `len` bytes to write into. [`Output::commit`] says how many were used.
    #[inline]
    pub(crate) fn room(&mut self, len: usize) -> Result<&mut [u8], Error> {
        debug_assert!(len <= MAX_ROOM);
        if self.buffer.bytes.len() - self.len < len {
            self.make_room(len)?;
        }
        Ok(&mut self.buffer.bytes[self.len..])
    }

    #[inline]
    pub(crate) fn commit(&mut self, len: usize) {
        debug_assert!(len <= self.buffer.bytes.len() - self.len);
        self.len += len;
    }

    /// Appends a short string.
    #[inline]
    pub(crate) fn put(&mut self, bytes: &[u8]) -> Result<(), Error> {
        self.room(bytes.len())?[..bytes.len()].copy_from_slice(bytes);
        self.commit(bytes.len());
        Ok(())
    }

    /// Appends a string of any length.
    pub(crate) fn put_all(&mut self, bytes: &[u8]) -> Result<(), Error> {
        bytes.chunks(MAX_ROOM / 8).try_for_each(|piece| self.put(piece))
    }

    /// Hands `bytes` to the sink without a copy. The sink may overwrite them.
    pub(crate) fn forward(&mut self, bytes: &mut [u8]) -> Result<(), Error> {
        self.drain()?;
        if bytes.is_empty() { Ok(()) } else { self.sink.push(bytes) }
    }

    /// Tells the sink how the output relates to the source. It comes before the source's output.
    pub(crate) fn set_origin(&mut self, origin: Origin) {
        debug_assert_eq!(self.len, 0);
        self.sink.set_origin(origin);
    }

    /// Empties the buffer, even if the sink fails. So a sink that has failed is not tried again.
    pub(crate) fn drain(&mut self) -> Result<(), Error> {
        let len = std::mem::take(&mut self.len);
        if len == 0 { Ok(()) } else { self.sink.push(&mut self.buffer.bytes[..len]) }
    }

    #[cold]
    fn make_room(&mut self, len: usize) -> Result<(), Error> {
        self.drain()?;
        self.buffer.grow(len);
        Ok(())
    }
}

/// The next stage of a chain, or what stands after the last one.
pub(crate) trait Sink {
    /// Takes all of `bytes`. It may overwrite them, so that the next stage can work in place.
    fn push(&mut self, bytes: &mut [u8]) -> Result<(), Error>;

    /// Learns, before a source's first byte, that it comes decoded.
    fn set_origin(&mut self, _origin: Origin) {}

    /// Passes on whatever it has buffered.
    fn flush(&mut self) -> Result<(), Error> {
        Ok(())
    }
}

impl Sink for Vec<u8> {
    fn push(&mut self, bytes: &mut [u8]) -> Result<(), Error> {
        self.extend_from_slice(bytes);
        Ok(())
    }
}

/// A vector as a sink that fails, as a full disk would, before it grows past `max_len`.
pub(crate) struct LimitedSink<'a> {
    pub(crate) bytes: &'a mut Vec<u8>,
    pub(crate) max_len: usize,
}

impl Sink for LimitedSink<'_> {
    fn push(&mut self, bytes: &mut [u8]) -> Result<(), Error> {
        if self.bytes.len() + bytes.len() > self.max_len {
            return Err(Error::Write(io::ErrorKind::StorageFull.into()));
        }
        Sink::push(self.bytes, bytes)
    }
}
