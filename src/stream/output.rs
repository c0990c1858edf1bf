//! The reused output buffer.

use std::io::{BufWriter, ErrorKind, Write};

use crate::Error;

/// The most that can be asked of [`Output::room`].
const CAPACITY: usize = 128 * 1024;

/// Where a transform writes. It drains when it is full, so a filter that expands its input stays
/// in constant memory.
pub(crate) struct Output<'a> {
    /// It grows in a few steps, so that a short input, or a filter that works in place, costs little.
    buffer: Vec<u8>,
    len: usize,
    writer: BufWriter<&'a mut dyn Write>,
}

impl<'a> Output<'a> {
    pub(super) fn new(writer: &'a mut dyn Write) -> Output<'a> {
        Output { buffer: Vec::new(), len: 0, writer: BufWriter::new(writer) }
    }

    /// At least `len` bytes to write into. [`Output::commit`] says how many were used.
    #[inline]
    pub(crate) fn room(&mut self, len: usize) -> Result<&mut [u8], Error> {
        if self.buffer.len() - self.len < len {
            self.make_room(len)?;
        }
        Ok(&mut self.buffer[self.len..])
    }

    #[inline]
    pub(crate) fn commit(&mut self, len: usize) {
        self.len += len;
    }

    /// Appends a short string.
    #[inline]
    pub(crate) fn put(&mut self, bytes: &[u8]) -> Result<(), Error> {
        self.room(bytes.len())?[..bytes.len()].copy_from_slice(bytes);
        self.commit(bytes.len());
        Ok(())
    }

    /// Appends any number of bytes. Many go straight to the writer, without a copy.
    pub(crate) fn pass(&mut self, bytes: &[u8]) -> Result<(), Error> {
        self.drain()?;
        self.writer.write_all(bytes).map_err(Error::Write)
    }

    pub(super) fn flush(&mut self) -> Result<(), Error> {
        self.drain()?;
        loop {
            match self.writer.flush() {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                result => return result.map_err(Error::Write),
            }
        }
    }

    /// Flushes whatever `result` is, so that a fault in the input loses no output before it.
    pub(super) fn flush_after<T>(&mut self, result: Result<T, Error>) -> Result<T, Error> {
        if matches!(result, Err(Error::Write(_))) { result } else { self.flush().and(result) }
    }

    /// Drops what is unwritten. A `BufWriter` that is simply dropped tries a failed writer again.
    pub(super) fn abandon(self) {
        drop(self.writer.into_parts());
    }

    #[cold]
    fn make_room(&mut self, len: usize) -> Result<(), Error> {
        self.drain()?;
        if self.buffer.len() < CAPACITY {
            self.buffer = vec![0; len.max(4 * self.buffer.len()).clamp(256, CAPACITY)];
        }
        Ok(())
    }

    fn drain(&mut self) -> Result<(), Error> {
        let len = std::mem::take(&mut self.len);
        self.writer.write_all(&self.buffer[..len]).map_err(Error::Write)
    }
}
