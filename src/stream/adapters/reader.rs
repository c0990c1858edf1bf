//! A filter as a [`Read`].

use std::{
    fmt,
    io::{self, BufRead, Read},
};

use super::{poison::Poison, pull::PullChain};
use crate::stream::{
    driver::{CHUNK, ReadBuffer, Spool, SpooledFirstPass},
    error::Error,
    pipeline::Pipeline,
};

/// Reads the transformed bytes of another reader. [`Filter::reader`] makes one.
///
/// It reads from that one only when it has no output left, so a live stream never lags. A digits
/// worksheet is the exception: the first read takes in all of it.
///
/// [`Filter::reader`]: crate::Filter::reader
///
/// # Errors
///
/// An error of the inner reader comes back as it is, and the read may be tried again. Bad data is
/// [`io::ErrorKind::InvalidData`], with an [`Error`] inside. It comes after the output of the
/// complete tokens before the fault, and every later read gives it again.
///
/// ```
/// use std::io::{ErrorKind, Read};
///
/// let mut reader = xlat::keypad::worksheet().reader(&b"23456789 hi!"[..]);
/// let mut output = Vec::new();
/// let error = reader.read_to_end(&mut output).unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::InvalidData);
/// assert_eq!(output, b"44#444");
/// ```
pub struct Reader<R> {
    inner: R,
    state: State,
}

enum State {
    FirstPass {
        first_pass: Box<SpooledFirstPass>,
        buffer: ReadBuffer,
    },
    /// After a first pass, the spool stands in for the inner reader.
    Streaming {
        chain: Box<PullChain>,
        spool: Option<Spool>,
    },
    Failed(Poison),
}

impl<R: Read> Reader<R> {
    pub(in crate::stream) fn new(pipeline: &Pipeline, inner: R) -> Reader<R> {
        let state = match SpooledFirstPass::of(pipeline) {
            Some(first_pass) => State::FirstPass {
                first_pass: Box::new(first_pass),
                buffer: ReadBuffer::new(CHUNK),
            },
            None => State::Streaming { chain: Box::new(PullChain::new(pipeline)), spool: None },
        };
        Reader { inner, state }
    }

    /// Gives the inner reader back. What has been read from it, and not from this one, is lost.
    ///
    /// ```
    /// use std::io::{self, Cursor};
    ///
    /// let mut reader = xlat::tr::Tr::delete("b").compile()?.reader(Cursor::new("abc"));
    /// assert_eq!(io::read_to_string(&mut reader)?, "ac");
    /// assert_eq!(reader.into_inner().position(), 3);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn into_inner(self) -> R {
        self.inner
    }

    /// Works until there is output, or the stream has ended.
    fn fill(&mut self) -> Result<(), Error> {
        if let State::FirstPass { first_pass, buffer } = &mut self.state {
            while let Some(bytes) = buffer.read_from(&mut self.inner)? {
                first_pass.push(bytes)?;
            }
            self.finish_first_pass()?;
        }
        match &mut self.state {
            State::Streaming { chain, spool: Some(spool) } => chain.fill(spool),
            State::Streaming { chain, spool: None } => chain.fill(&mut self.inner),
            State::FirstPass { .. } | State::Failed(_) => Ok(()),
        }
    }

    fn finish_first_pass(&mut self) -> Result<(), Error> {
        let state = std::mem::replace(&mut self.state, State::Failed(Poison::Other));
        let State::FirstPass { first_pass, mut buffer } = state else {
            unreachable!("there is no first pass")
        };
        let (pipeline, spool) = first_pass.finish(&mut buffer)?;
        self.state =
            State::Streaming { chain: Box::new(PullChain::new(&pipeline)), spool: Some(spool) };
        Ok(())
    }
}

impl<R: Read> BufRead for Reader<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if let Err(error) = self.fill() {
            if !matches!(error, Error::Read(_)) {
                self.state = State::Failed(Poison::of(&error));
            }
            return Err(error.into());
        }
        match &self.state {
            State::Streaming { chain, .. } => Ok(chain.output()),
            State::Failed(poison) => Err(poison.error()),
            State::FirstPass { .. } => unreachable!("filling finishes the first pass"),
        }
    }

    fn consume(&mut self, len: usize) {
        if let State::Streaming { chain, .. } = &mut self.state {
            chain.consume(len);
        }
    }
}

impl<R: Read> Read for Reader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if buffer.is_empty() {
            return Ok(0);
        }
        let len = self.fill_buf()?.read(buffer)?;
        self.consume(len);
        Ok(len)
    }
}

impl<R: fmt::Debug> fmt::Debug for Reader<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader").field("inner", &self.inner).finish_non_exhaustive()
    }
}
