//! A filter as a [`Write`].

use std::{
    fmt,
    io::{self, Write},
    thread,
};

use super::{
    chain::Chain,
    copy::{SpooledFirstPass, copy_spool},
    error::Error,
    filter::Filter,
    io::{CHUNK, Poison, ReadBuffer, WriterSink},
    stage::{End, Sink},
};

/// Transforms bytes on their way to another writer. [`Filter::writer`] makes one.
///
/// A filter may hold bytes back until it sees what follows them, such as the start of a key, and
/// [`flush`](Write::flush) does not write those. [`Writer::finish`] does. Dropping the writer
/// finishes it too, but ignores any error.
///
/// # Errors
///
/// Bad data is [`io::ErrorKind::InvalidData`], with an [`Error`] inside. The inner writer then has
/// the output of the complete tokens before the fault. An error of the inner writer comes back as
/// it is. After either, every call fails, so the inner writer must be one that blocks.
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
    /// What the written bytes are given to, or why nothing more can be written.
    pass: Result<Pass, Poison>,
    /// This is taken only when the writer is finished or dropped.
    sink: Option<WriterSink<W>>,
    /// A copy of the latest write, for the stages to overwrite.
    copy: Vec<u8>,
}

enum Pass {
    Only(Chain),
    First(Box<SpooledFirstPass>),
}

const HAS_SINK: &str = "only a writer that is gone has no sink";

impl Filter {
    /// A writer that transforms bytes on their way to `writer`, in constant memory. Call
    /// [`Writer::finish`] after the last.
    ///
    /// ```
    /// use std::io::Write;
    ///
    /// let mut writer = xlat::keypad::worksheet().writer(Vec::new());
    /// write!(writer, "{} {}", 23456789, "klor")?;
    /// assert_eq!(writer.finish()?, b"55#555666777\n");
    /// # Ok::<(), std::io::Error>(())
    /// ```
    pub fn writer<W: Write>(&self, writer: W) -> Writer<W> {
        let pass = match SpooledFirstPass::of(self) {
            Some(first_pass) => Pass::First(Box::new(first_pass)),
            None => Pass::Only(self.start()),
        };
        Writer { pass: Ok(pass), sink: Some(WriterSink::new(writer)), copy: Vec::new() }
    }
}

impl<W: Write> Writer<W> {
    /// The inner writer. After a [`flush`](Write::flush), it has all the output so far.
    ///
    /// ```
    /// use std::io::Write;
    ///
    /// let mut writer = xlat::tr::Tr::delete("b").compile()?.writer(Vec::new());
    /// writer.write_all(b"abc")?;
    /// writer.flush()?;
    /// assert_eq!(writer.get_ref(), b"ac");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn get_ref(&self) -> &W {
        self.sink.as_ref().expect(HAS_SINK).0.get_ref()
    }

    /// The inner writer. What is written to it directly is not transformed, and comes before any
    /// output that has not been [flushed](Write::flush).
    ///
    /// ```
    /// use std::io::Write;
    ///
    /// let mut writer = xlat::tr::Tr::delete("b").compile()?.writer(Vec::new());
    /// writer.get_mut().write_all(b"b: ")?;
    /// writer.write_all(b"abc")?;
    /// assert_eq!(writer.finish()?, b"b: ac");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn get_mut(&mut self) -> &mut W {
        self.sink.as_mut().expect(HAS_SINK).0.get_mut()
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
        let mut sink = self.sink.take().expect(HAS_SINK);
        let result = match std::mem::replace(&mut self.pass, Err(Poison::Other)) {
            Ok(Pass::Only(mut chain)) => chain.end(End::Stream, &mut sink),
            Ok(Pass::First(first_pass)) => {
                copy_spool(*first_pass, &mut ReadBuffer::new(CHUNK), &mut sink)
            }
            Err(poison) => {
                drop(sink.into_inner());
                return Err(poison.error());
            }
        };
        Ok(sink.close(result)?)
    }

    /// Runs `work` unless the stream has failed. An error of `work` makes it fail for good.
    fn attempt(
        &mut self,
        work: impl FnOnce(&mut Pass, &mut WriterSink<W>, &mut Vec<u8>) -> Result<(), Error>,
    ) -> io::Result<()> {
        let pass = self.pass.as_mut().map_err(|poison| poison.error())?;
        let sink = self.sink.as_mut().expect(HAS_SINK);
        let Err(error) = work(pass, sink, &mut self.copy) else { return Ok(()) };
        self.pass = Err(Poison::of(&error));
        Ok(sink.flush_after(Err(error))?)
    }
}

impl<W: Write> Write for Writer<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let len = bytes.len().min(CHUNK);
        self.attempt(|pass, sink, copy| {
            bytes[..len].clone_into(copy);
            match pass {
                Pass::Only(chain) => chain.push(copy, sink),
                Pass::First(first_pass) => first_pass.push(copy),
            }
        })?;
        Ok(len)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.attempt(|_, sink, _| sink.flush())
    }
}

impl<W: Write> Drop for Writer<W> {
    fn drop(&mut self) {
        // During a panic the input is cut short, and its output must not be made to look complete.
        if self.sink.is_some() && (self.pass.is_err() || !thread::panicking()) {
            let _ = self.end();
        }
    }
}

impl<W: Write> fmt::Debug for Writer<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Writer").finish_non_exhaustive()
    }
}
