//! What a stage writes into.

use super::{error::Error, position::Origin, sink::Sink};

/// A buffer that drains into a sink when it is full. So a stage that expands its input stays in
/// constant memory, and need not stop and resume in the middle of a token.
pub(crate) struct Output<'a> {
    /// It grows in a few steps, so that a short input, or a stage that works in place, costs little.
    buffer: &'a mut Vec<u8>,
    /// The bytes at its start that the sink has yet to get.
    len: usize,
    sink: &'a mut dyn Sink,
}

impl<'a> Output<'a> {
    /// The most that can be asked of [`Output::room`].
    const CAPACITY: usize = 128 * 1024;

    pub(super) fn new(buffer: &'a mut Vec<u8>, sink: &'a mut dyn Sink) -> Output<'a> {
        Output { buffer, len: 0, sink }
    }

    /// At least `len` bytes to write into. [`Output::commit`] says how many were used.
    #[inline]
    pub(crate) fn room(&mut self, len: usize) -> Result<&mut [u8], Error> {
        debug_assert!(len <= Output::CAPACITY);
        if self.buffer.len() - self.len < len {
            self.make_room(len)?;
        }
        Ok(&mut self.buffer[self.len..])
    }

    #[inline]
    pub(crate) fn commit(&mut self, len: usize) {
        debug_assert!(len <= self.buffer.len() - self.len);
        self.len += len;
    }

    /// Appends a short string.
    #[inline]
    pub(crate) fn put(&mut self, bytes: &[u8]) -> Result<(), Error> {
        self.room(bytes.len())?[..bytes.len()].copy_from_slice(bytes);
        self.commit(bytes.len());
        Ok(())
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
        if len == 0 { Ok(()) } else { self.sink.push(&mut self.buffer[..len]) }
    }

    #[cold]
    fn make_room(&mut self, len: usize) -> Result<(), Error> {
        self.drain()?;
        if self.buffer.len() < Output::CAPACITY {
            let grown = len.max(4 * self.buffer.len());
            *self.buffer = vec![0; grown.clamp(256, Output::CAPACITY)];
        }
        Ok(())
    }
}
