//! The sink that writes.

use std::io::{BufWriter, ErrorKind, Write};

use crate::stream::{error::Error, sink::Sink};

/// Gathers short pushes. A long one goes past the buffer without a copy.
pub(in crate::stream) struct WriterSink<W: Write>(BufWriter<W>);

impl<W: Write> WriterSink<W> {
    pub(in crate::stream) fn new(writer: W) -> WriterSink<W> {
        WriterSink(BufWriter::new(writer))
    }

    /// Ends a run that had this `result`. A fault in the input loses no output before it, and a
    /// writer that has failed is not tried again.
    pub(in crate::stream) fn close(mut self, result: Result<(), Error>) -> Result<W, Error> {
        let result = match result {
            Err(Error::Write(_)) => result,
            _ => self.flush().and(result),
        };
        // A `BufWriter` that is simply dropped would try to write what is left.
        let (writer, _unwritten) = self.0.into_parts();
        result.map(|()| writer)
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
