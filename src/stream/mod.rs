//! The one read-transform-write loop. It knows no format.

mod input;
mod locator;
mod meter;
mod output;
mod parallel;
mod spool;
mod stamp;
#[cfg(test)]
mod tests;
mod transform;
mod turn;

use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom, Write},
    sync::atomic::AtomicU64,
};

use encoding_rs_io::DecodeReaderBytesBuilder;

use self::{
    input::Input,
    meter::{Meter, Metered},
    parallel::Split,
    spool::Spool,
};
pub(crate) use self::{
    locator::Locator,
    output::Output,
    parallel::Threads,
    stamp::Stamp,
    transform::{Chunk, MAX_HELD, Reading, Start, Transform},
};
use crate::{
    Backend, DataErrorKind, Error,
    error::{Position, Problem},
    text::{UTF8_MARK, cut_char_len, has_utf16_mark},
};

/// One input of a run.
pub(crate) enum Source<'a> {
    Slice(&'a [u8]),
    /// A regular file, from its current offset: it never blocks, and can be read again.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    File(File),
    Reader(Box<dyn Read + 'a>),
}

/// Each is opened only when the one before it is done.
pub(crate) type Sources<'a, 'b> = dyn Iterator<Item = io::Result<Source<'a>>> + 'b;

#[derive(Default)]
pub(crate) struct Options<'a> {
    /// The length of the input, if it is known for sure. A short one gets a short buffer.
    pub(crate) len: Option<usize>,
    /// Grows to the length of the input as the work is done.
    pub(crate) progress: Option<&'a AtomicU64>,
    pub(crate) threads: Option<Threads<'a>>,
}

/// Transforms `sources` into `writer`, which is flushed even when the input fails.
pub(crate) fn run(
    start: &Start,
    reading: Reading,
    backend: Backend,
    sources: &mut Sources<'_, '_>,
    writer: &mut dyn Write,
    options: &Options<'_>,
) -> Result<(), Error> {
    let mut run = Run {
        start,
        transform: start(),
        reading,
        backend,
        threads: options.threads,
        meter: Meter { total: options.progress, passes: 1 },
        input: Input::new(options.len.unwrap_or(usize::MAX)),
        output: Output::new(writer),
        locator: Locator::new(reading == Reading::Document),
        source: 0,
        spool: None,
    };
    let result = run.all(sources);
    let result = run.output.flush_after(result);
    run.output.abandon();
    result
}

struct Run<'a, 'w> {
    start: &'a Start,
    transform: Box<dyn Transform>,
    reading: Reading,
    backend: Backend,
    threads: Option<Threads<'a>>,
    meter: Meter<'a>,
    input: Input,
    output: Output<'w>,
    locator: Locator,
    /// The index of the source being read.
    source: usize,
    /// Gets a copy of the input, during the first pass over a source that cannot be read again.
    spool: Option<Spool>,
}

/// Whether a read can wait for someone else, who may be waiting for our output.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reads {
    MayBlock,
    NeverBlock,
}

impl Run<'_, '_> {
    fn all(&mut self, sources: &mut Sources<'_, '_>) -> Result<(), Error> {
        for source in sources {
            let source = source.map_err(Error::Read)?;
            if self.transform.reads_twice() {
                return self.twice(source);
            }
            self.locator.open(self.source, self.input.unconsumed().len());
            match source {
                Source::Slice(mut bytes) => self.read(&mut bytes, Reads::NeverBlock)?,
                Source::File(file) => self.read_file(&file)?,
                Source::Reader(mut reader) => self.read(&mut reader, Reads::MayBlock)?,
            }
            if self.reading == Reading::SeparateTexts {
                self.step(true)?;
            }
            // Opening a FIFO blocks too.
            self.output.flush()?;
            self.source += 1;
        }
        self.step(true)
    }

    fn twice(&mut self, source: Source<'_>) -> Result<(), Error> {
        match source {
            Source::Slice(bytes) => (0..2).try_for_each(|_| self.pass(&mut &*bytes)),
            Source::File(mut file) => {
                let stamp = |file: &File| file.metadata().map(|m| Stamp::of(&m));
                let start = file.stream_position().map_err(Error::Read)?;
                let before = stamp(&file).map_err(Error::Read)?;
                self.meter.passes = 2;
                for _ in 0..2 {
                    file.seek(SeekFrom::Start(start)).map_err(Error::Read)?;
                    self.pass(&mut file)?;
                    if stamp(&file).map_err(Error::Read)? != before {
                        return Err(Error::Changed);
                    }
                }
                Ok(())
            }
            Source::Reader(mut reader) => {
                self.spool = Some(Spool::new());
                self.pass(&mut reader)?;
                // The spool holds the text as the transform saw it, without marks.
                self.reading = Reading::Binary;
                self.meter.total = None;
                self.spool.take().map_or(Ok(()), |spool| spool.replay(|kept| self.pass(kept)))
            }
        }
    }

    /// One of two passes. The first has no output, and the second does not block.
    fn pass(&mut self, reader: &mut dyn Read) -> Result<(), Error> {
        self.read(reader, Reads::NeverBlock)?;
        self.step(true)
    }

    /// Reads one source to its end.
    fn read(&mut self, reader: &mut dyn Read, reads: Reads) -> Result<(), Error> {
        let reader = &mut Metered { reader, meter: self.meter };
        if self.begin(reader, reads)? { Ok(()) } else { self.pump(reader, reads) }
    }

    /// As `read`, with the middle of a large file shared between threads.
    fn read_file(&mut self, file: &File) -> Result<(), Error> {
        let reader = &mut Metered { reader: &mut &*file, meter: self.meter };
        if self.begin(reader, Reads::NeverBlock)? {
            return Ok(());
        }
        if let Some(threads) = self.threads
            && let Some(split) = Split::new(threads, &*self.transform, file)
        {
            self.pump(&mut reader.take(split.lead), Reads::NeverBlock)?;
            self.output.flush()?;
            // Something is held only if the file has changed since the fence was found.
            if self.input.unconsumed().is_empty() {
                split.run(self.start, self.backend, self.meter, &mut self.locator)?;
            }
        }
        self.pump(reader, Reads::NeverBlock)
    }

    /// Deals with a source's byte order mark. Returns whether that took it to its end.
    fn begin(&mut self, reader: &mut dyn Read, reads: Reads) -> Result<bool, Error> {
        if self.reading == Reading::Binary {
            return Ok(false);
        }
        let ended = self.input.refill_past_mark(reader).map_err(Error::Read)?;
        if has_utf16_mark(self.input.fresh()) {
            return self.read_utf16(reader, reads).map(|()| true);
        }
        if self.reading != Reading::AsciiCompatible && self.input.fresh().starts_with(UTF8_MARK) {
            self.input.discard_fresh(UTF8_MARK.len());
        }
        self.deliver(reads).map(|()| ended)
    }

    fn read_utf16(&mut self, rest: &mut dyn Read, reads: Reads) -> Result<(), Error> {
        if self.reading != Reading::Document {
            let message = "found a UTF-16 byte order mark, expected ASCII or UTF-8; \
                           convert the input with `iconv -f UTF-16 -t UTF-8`";
            let problem = Problem::new(DataErrorKind::Encoding, message);
            return Err(problem.at(Position::start_of(self.source)).into());
        }
        let head = self.input.fresh().to_vec();
        self.input.discard_fresh(head.len());
        let mut decoded = DecodeReaderBytesBuilder::new().build(head.as_slice().chain(rest));
        self.pump(&mut decoded, reads)
    }

    fn pump(&mut self, reader: &mut dyn Read, reads: Reads) -> Result<(), Error> {
        while !self.input.refill(reader).map_err(Error::Read)? {
            self.deliver(reads)?;
        }
        Ok(())
    }

    /// Handles the bytes of one read.
    fn deliver(&mut self, reads: Reads) -> Result<(), Error> {
        if let Some(spool) = &mut self.spool {
            spool.keep(self.input.fresh())?;
        }
        self.step(false)?;
        if reads == Reads::MayBlock { self.output.flush() } else { Ok(()) }
    }

    fn step(&mut self, last: bool) -> Result<(), Error> {
        let bytes = self.input.unconsumed();
        let mut len = bytes.len();
        if !last && self.transform.can_fail() {
            len -= if bytes.ends_with(b"\r") { 1 } else { cut_char_len(bytes) };
        }
        let chunk =
            Chunk { bytes: &mut bytes[..len], last, backend: self.backend, locator: &self.locator };
        let consumed = self.transform.step(chunk, &mut self.output)?;
        debug_assert!(bytes.len() - consumed <= if last { 0 } else { MAX_HELD });
        if self.transform.can_fail() {
            self.locator.advance(&bytes[..consumed]);
        }
        self.input.consume(consumed);
        Ok(())
    }
}
