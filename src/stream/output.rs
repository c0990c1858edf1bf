//! What a stage writes into.

use super::{error::Error, position::Origin, sink::Sink};

/// The most that can be asked of [`Output::room`].
const MAX_ROOM: usize = 128 * 1024;

/// The memory behind an [`Output`], which is kept from chunk to chunk. It grows in a few steps, so
/// that a short input, or a stage that works in place, costs little.
pub(super) struct OutputBuffer {
    bytes: Vec<u8>,
    max_len: usize,
}

impl OutputBuffer {
    pub(super) fn new() -> OutputBuffer {
        OutputBuffer { bytes: Vec::new(), max_len: MAX_ROOM }
    }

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
    /// The bytes at its start that the sink has yet to get.
    len: usize,
    sink: &'a mut dyn Sink,
}

impl<'a> Output<'a> {
    pub(super) fn new(buffer: &'a mut OutputBuffer, sink: &'a mut dyn Sink) -> Output<'a> {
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
    pub(super) fn drain(&mut self) -> Result<(), Error> {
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
