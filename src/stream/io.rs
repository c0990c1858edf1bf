//! The two ends of a chain: reading into a reused buffer, keeping a stream for a second pass, and
//! writing through a `BufWriter`.

use std::{
    env,
    io::{self, BufWriter, Cursor, ErrorKind, Read, Seek, Write},
    ops::Range,
    path::PathBuf,
};

use tempfile::SpooledTempFile;

use super::{
    error::{DataError, Error},
    stage::Sink,
};

/// Like [`Read`], with errors that say which part of the run has failed.
pub(crate) trait ReadSome {
    /// Reads once. A length of 0 is the end.
    fn read_some(&mut self, buffer: &mut [u8]) -> Result<usize, Error>;
}

impl<R: Read + ?Sized> ReadSome for R {
    fn read_some(&mut self, buffer: &mut [u8]) -> Result<usize, Error> {
        loop {
            match self.read(buffer) {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                result => return result.map_err(Error::Read),
            }
        }
    }
}

/// Bytes for each read. Less costs system calls, and more leaves the second-level cache.
pub(crate) const CHUNK: usize = 128 * 1024;

/// The first read is this short, so that a short source does not pay for clearing a whole chunk.
const FIRST_READ: usize = 8 * 1024;

/// The system copies fastest to an address that is aligned like the file offset.
pub(crate) const ALIGN: usize = 64;

/// Room for one read, at an aligned address.
pub(crate) struct ReadBuffer {
    allocation: Vec<u8>,
    aligned: Range<usize>,
    /// The length that the buffer takes on before the next read.
    next_len: usize,
    max_len: usize,
}

impl ReadBuffer {
    pub(crate) fn new(len: usize) -> ReadBuffer {
        assert!(len > 0, "an empty read would be taken for the end");
        let allocation = vec![0; ALIGN + len];
        let start = allocation.as_ptr().addr().wrapping_neg() % ALIGN;
        ReadBuffer { allocation, aligned: start..start + len, next_len: len, max_len: len }
    }

    /// A buffer that is short until a read has filled it, and then takes `max_len` bytes.
    pub(crate) fn growing(max_len: usize) -> ReadBuffer {
        ReadBuffer { max_len, ..ReadBuffer::new(FIRST_READ.min(max_len)) }
    }

    pub(crate) fn as_mut_slice(&mut self) -> &mut [u8] {
        &mut self.allocation[self.aligned.clone()]
    }

    /// The bytes of one read, or `None` at the end of `source`.
    pub(crate) fn read_from(
        &mut self,
        source: &mut dyn ReadSome,
    ) -> Result<Option<&mut [u8]>, Error> {
        if self.next_len > self.aligned.len() {
            *self = ReadBuffer::new(self.next_len);
        }
        let len = source.read_some(self.as_mut_slice())?;
        if len == self.aligned.len() {
            self.next_len = self.max_len;
        }
        Ok((len > 0).then(|| &mut self.as_mut_slice()[..len]))
    }
}

/// The sink that writes. It gathers short pushes, and a long one
/// goes past the buffer without a copy.
pub(crate) struct WriterSink<W: Write>(pub(crate) BufWriter<W>);

impl<W: Write> WriterSink<W> {
    pub(crate) fn new(writer: W) -> WriterSink<W> {
        WriterSink(BufWriter::new(writer))
    }

    /// Flushes at the end of a run that had this `result`, so that a fault in the input loses no
    /// output before it. A writer that has failed is not tried again.
    pub(super) fn flush_after(&mut self, result: Result<(), Error>) -> Result<(), Error> {
        match result {
            Err(Error::Write(_)) => result,
            _ => self.flush().and(result),
        }
    }

    /// Ends a run that had this `result`.
    pub(crate) fn close(mut self, result: Result<(), Error>) -> Result<W, Error> {
        let result = self.flush_after(result);
        let writer = self.into_inner();
        result.map(|()| writer)
    }

    /// Gives up what is still buffered. A `BufWriter` that is simply dropped would try to write it.
    pub(super) fn into_inner(self) -> W {
        self.0.into_parts().0
    }
}

impl<W: Write> Sink for WriterSink<W> {
    fn push(&mut self, bytes: &mut [u8]) -> Result<(), Error> {
        self.0.write_all(bytes).map_err(Error::Write)
    }

    fn flush(&mut self) -> Result<(), Error> {
        loop {
            match self.0.flush() {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                result => return result.map_err(Error::Write),
            }
        }
    }
}

/// A source that can be read again.
pub(super) trait Rewind: ReadSome {
    /// Goes back to the first byte.
    fn rewind(&mut self) -> Result<(), Error>;
}

impl Rewind for Cursor<&[u8]> {
    fn rewind(&mut self) -> Result<(), Error> {
        self.set_position(0);
        Ok(())
    }
}

/// Beyond so many bytes, a spool moves to a file that has no name.
const IN_MEMORY: usize = 1024 * 1024;

/// Keeps a stream for a second pass.
pub(super) struct Spool {
    file: SpooledTempFile,
    dir: PathBuf,
}

impl Spool {
    pub(super) fn new() -> Spool {
        let dir = match env::var_os("TMPDIR").filter(|dir| !dir.is_empty()) {
            Some(dir) => PathBuf::from(dir),
            // `/tmp` may be memory.
            None if cfg!(unix) => PathBuf::from("/var/tmp"),
            None => env::temp_dir(),
        };
        Spool { file: tempfile::spooled_tempfile_in(IN_MEMORY, &dir), dir }
    }

    pub(super) fn keep(&mut self, bytes: &[u8]) -> Result<(), Error> {
        self.file.write_all(bytes).map_err(|source| self.error(source))
    }

    fn error(&self, source: io::Error) -> Error {
        Error::Spool { dir: self.dir.clone(), source }
    }
}

impl ReadSome for Spool {
    fn read_some(&mut self, buffer: &mut [u8]) -> Result<usize, Error> {
        match self.file.read_some(buffer) {
            Err(Error::Read(source)) => Err(self.error(source)),
            result => result,
        }
    }
}

impl Rewind for Spool {
    fn rewind(&mut self) -> Result<(), Error> {
        self.file.rewind().map_err(|source| self.error(source))
    }
}

/// Remembers an error, so that a stream that has failed never seems to go on or to end well.
pub(super) enum Poison {
    BadData(DataError),
    /// An [`io::Error`] cannot be cloned, so it is given only once.
    Other,
}

impl Poison {
    pub(super) fn of(error: &Error) -> Poison {
        match error {
            Error::Data(fault) => Poison::BadData(fault.clone()),
            _ => Poison::Other,
        }
    }

    /// The error for each later call.
    pub(super) fn error(&self) -> io::Error {
        match self {
            Poison::BadData(fault) => fault.clone().into(),
            Poison::Other => io::Error::other("the filter has stopped at an earlier error"),
        }
    }
}
