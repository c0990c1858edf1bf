//! An output that writes nothing for as long as it is the same as the file it is made from.

use std::io::{self, Write};

use anyhow::{Error, Result};

use crate::cli::files::Original;

/// At the first byte that differs, `start` makes the writer that gets the output from there on.
pub(super) struct OnChange<'a, W, Start> {
    original: &'a mut Original,
    start: Start,
    writer: Option<W>,
    /// Why there is no writer. `Write` has no room for such an error.
    failure: Option<Error>,
}

impl<'a, W: Write, Start: Fn(&mut Original) -> Result<W>> OnChange<'a, W, Start> {
    pub(super) fn new(original: &'a mut Original, start: Start) -> Self {
        OnChange { original, start, writer: None, failure: None }
    }

    /// After a write has failed: the cause, if it was not the writer.
    pub(super) fn take_failure(&mut self) -> Option<Error> {
        self.failure.take()
    }

    /// The writer, unless the output was the same as the file to its end.
    pub(super) fn finish(self) -> Result<Option<W>> {
        if self.writer.is_none() && !self.original.is_at_end()? {
            return (self.start)(self.original).map(Some);
        }
        Ok(self.writer)
    }

    /// Returns how many of `bytes` are the same as the file's. At 0, it has started the writer.
    fn compare(&mut self, bytes: &[u8]) -> Result<usize> {
        let same_len = self.original.skip_same(bytes)?;
        if same_len == 0 {
            self.writer = Some((self.start)(self.original)?);
        }
        Ok(same_len)
    }
}

impl<W: Write, Start: Fn(&mut Original) -> Result<W>> Write for OnChange<'_, W, Start> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if let Some(writer) = &mut self.writer {
            return writer.write(bytes);
        }
        if bytes.is_empty() {
            return Ok(0);
        }
        match self.compare(bytes) {
            Ok(0) => self.write(bytes),
            Ok(same_len) => Ok(same_len),
            Err(failure) => {
                self.failure = Some(failure);
                Err(io::ErrorKind::Other.into())
            }
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.as_mut().map_or(Ok(()), Write::flush)
    }
}
