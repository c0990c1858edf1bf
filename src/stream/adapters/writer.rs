//! A filter as a [`Write`].

use std::{
    fmt,
    io::{self, Write},
    thread,
};

use super::poison::Poison;
use crate::stream::{
    chain::Chain,
    chunk::End,
    driver::{self, CHUNK, ReadBuffer, SpooledFirstPass, WriterSink},
    error::Error,
    pipeline::Pipeline,
    sink::Sink,
};

/// Transforms bytes on their way to another writer. [`Filter::writer`] makes one.
///
/// A filter may hold bytes back until it sees what follows them, such as the start of a key, and
/// [`flush`](Write::flush) does not write those. [`Writer::finish`] does. Dropping the writer
/// finishes it too, but ignores any error.
///
/// [`Filter::writer`]: crate::Filter::writer
///
/// # Errors
///
/// Bad data is [`io::ErrorKind::InvalidData`], with an [`Error`] inside. The inner writer then has
/// the output of the complete tokens before the fault. An error of the inner writer comes back as it
/// is. After either, every call fails, so the inner writer must be one that blocks.
///
/// ```
/// use std::io::Write;
///
/// let mut table = xlat::map::Table::new();
/// table.insert("ab", "X")?;
/// let mut writer = table.compile().writer(Vec::new());
/// writer.write_all(b"a")?;
/// writer.write_all(b"b-a")?;
/// assert_eq!(writer.finish()?, b"X-a");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Writer<W: Write> {
    state: State<W>,
    /// A copy of the latest write, for the stages to overwrite.
    copy: Vec<u8>,
}

enum State<W: Write> {
    Open {
        pass: Pass,
        sink: WriterSink<W>,
    },
    /// It has failed, or is being finished.
    Closed(Poison),
}

/// What the written bytes are given to.
enum Pass {
    Only(Chain),
    First(Box<SpooledFirstPass>),
}

impl<W: Write> Writer<W> {
    pub(in crate::stream) fn new(pipeline: &Pipeline, inner: W) -> Writer<W> {
        let pass = match SpooledFirstPass::of(pipeline) {
            Some(first_pass) => Pass::First(Box::new(first_pass)),
            None => Pass::Only(Chain::new(pipeline)),
        };
        Writer { state: State::Open { pass, sink: WriterSink::new(inner) }, copy: Vec::new() }
    }

    /// Ends the input, writes the rest of the output, flushes the inner writer, and gives it back.
    ///
    /// ```
    /// use std::io::Write;
    ///
    /// let mut writer = xlat::digits::worksheet().writer(Vec::new());
    /// writer.write_all(b"2\n1 2\n9012345678")?;
    /// assert_eq!(writer.finish()?, b"0 1\n");
    /// # Ok::<(), std::io::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Those of a write, also if an earlier write had one. The input may be bad because it ends
    /// too soon.
    pub fn finish(mut self) -> io::Result<W> {
        self.end()
    }

    fn end(&mut self) -> io::Result<W> {
        let (pass, mut sink) = self.close(Poison::Other)?;
        let result = match pass {
            Pass::Only(mut chain) => chain.end(End::Stream, &mut sink),
            Pass::First(first_pass) => {
                driver::copy_spool(*first_pass, &mut ReadBuffer::new(CHUNK), &mut sink)
            }
        };
        Ok(sink.close(result)?)
    }

    /// Gives up on the stream because of `error`, and returns the error to report.
    fn fail(&mut self, error: Error) -> io::Error {
        let (_, sink) = self.close(Poison::of(&error)).expect("only an open writer fails");
        let Err(error) = sink.close(Err(error)) else { unreachable!("the error is kept") };
        error.into()
    }

    /// Takes the parts of an open writer, and leaves `poison` in their place.
    fn close(&mut self, poison: Poison) -> io::Result<(Pass, WriterSink<W>)> {
        match std::mem::replace(&mut self.state, State::Closed(poison)) {
            State::Open { pass, sink } => Ok((pass, sink)),
            State::Closed(earlier) => Err(earlier.error()),
        }
    }
}

impl<W: Write> Write for Writer<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let len = bytes.len().min(CHUNK);
        bytes[..len].clone_into(&mut self.copy);
        let result = match &mut self.state {
            State::Open { pass: Pass::Only(chain), sink } => chain.push(&mut self.copy, sink),
            State::Open { pass: Pass::First(first_pass), .. } => first_pass.push(&mut self.copy),
            State::Closed(poison) => return Err(poison.error()),
        };
        result.map_err(|error| self.fail(error))?;
        Ok(len)
    }

    fn flush(&mut self) -> io::Result<()> {
        let result = match &mut self.state {
            State::Open { sink, .. } => sink.flush(),
            State::Closed(poison) => return Err(poison.error()),
        };
        result.map_err(|error| self.fail(error))
    }
}

impl<W: Write> Drop for Writer<W> {
    fn drop(&mut self) {
        // During a panic the input is cut short, and its output must not be made to look complete.
        if matches!(self.state, State::Open { .. }) && !thread::panicking() {
            let _ = self.end();
        }
    }
}

impl<W: Write> fmt::Debug for Writer<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Writer").finish_non_exhaustive()
    }
}
