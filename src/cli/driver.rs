//! Running a filter on several sources as one stream, with progress and threads.

use std::{
    fs::File,
    io::{self, Read, Write},
    num::NonZeroUsize,
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicU64, Ordering},
    },
    time::Duration,
};

use crate::stream::{
    End, Error, Filter,
    copy::copy_stream,
    io::{CHUNK, ReadBuffer, ReadSome, WriterSink},
    parts::{Part, Parts},
    stage::Sink,
    threads::{SourcePass, Threads, copy_regular_file},
};

/// A source that is ready to be read.
pub(crate) enum Source<'a> {
    /// A regular file, from its current offset. It can be read again, and by several threads.
    File(File),
    /// Several threads can read it, one after another.
    Pipe(Box<dyn Pipe + 'a>),
    Stream(Box<dyn Read + 'a>),
}

/// The sources of one stream. There is at least one, and just one for a filter with a first pass.
/// Each is opened only when
/// the one before it is done. They may end sooner than their `size_hint` allows.
pub(super) type Sources<'a, 'r> = dyn Iterator<Item = io::Result<Source<'r>>> + 'a;

/// Why a run stopped, and the index of the source at which it did.
#[derive(Debug)]
pub(crate) struct SourceError {
    pub(super) source: usize,
    pub(crate) error: Error,
}

pub(crate) type OnProgress<'a> = &'a (dyn Fn(u64) + Sync);

#[derive(Clone, Copy)]
pub(crate) struct Driver<'a> {
    pub(crate) threads: Threads,
    pub(crate) writes_to_pipe: bool,
    /// This is told how many more bytes of the input are done. Those of a packed one are packed.
    pub(crate) progress: OnProgress<'a>,
}

impl<'a> Driver<'a> {
    /// A driver with at most `threads`, for an output that is no pipe.
    pub(super) fn new(threads: Option<NonZeroUsize>, progress: OnProgress<'a>) -> Driver<'a> {
        Driver { threads: Threads::at_most(threads), writes_to_pipe: false, progress }
    }

    /// Returns the length of the text that it has read.
    pub(crate) fn run(
        mut self,
        filter: &Filter,
        sources: &mut Sources<'_, '_>,
        writer: &mut (dyn Write + Send),
    ) -> Result<u64, SourceError> {
        if self.writes_to_pipe {
            self.threads = beside_pipe(self.threads, filter);
        }
        let text_len = AtomicU64::new(0);
        let mut sink = WriterSink::new(writer);
        let mut source = 0;
        let result = match filter.has_first_pass() {
            true => self.read_twice(filter, sources, &mut sink, &text_len),
            false => self.read_all(filter, sources, &mut source, &mut sink, &text_len),
        };
        sink.close(result).map(|_| text_len.into_inner()).map_err(|error| match &error {
            // A fault may lie in bytes that were held from an earlier source.
            Error::Data(fault) => SourceError { source: fault.position.source, error },
            _ => SourceError { source, error },
        })
    }

    /// What to do after each read from `source`.
    fn counting<'c>(
        self,
        source: &Source<'_>,
        text_len: &'c AtomicU64,
    ) -> impl Fn(usize) + Sync + use<'a, 'c> {
        let packed_len = if let Source::Pipe(pipe) = source { pipe.packed_len() } else { None };
        let shown_len = AtomicU64::new(0);
        move |len| {
            text_len.fetch_add(len as u64, Ordering::Relaxed);
            (self.progress)(packed_len.as_ref().map_or(len as u64, |packed_len| {
                let now = packed_len.load(Ordering::Relaxed);
                now.saturating_sub(shown_len.fetch_max(now, Ordering::Relaxed))
            }));
        }
    }

    fn read_twice(
        self,
        filter: &Filter,
        sources: &mut Sources<'_, '_>,
        sink: &mut (dyn Sink + Send),
        text_len: &AtomicU64,
    ) -> Result<(), Error> {
        let source = sources.next().expect("there is one");
        assert!(sources.next().is_none(), "a filter with a first pass takes one source");
        let source = source.map_err(Error::Read)?;
        let on_read = &self.counting(&source, text_len);
        match source {
            Source::File(file) => copy_regular_file(filter, &file, sink, self.threads, on_read),
            Source::Pipe(mut pipe) => copy_stream(filter, &mut pipe, sink, on_read),
            Source::Stream(mut reader) => copy_stream(filter, &mut reader, sink, on_read),
        }
    }

    /// `current` follows the index of the source that is being read.
    fn read_all(
        self,
        filter: &Filter,
        sources: &mut Sources<'_, '_>,
        current: &mut usize,
        sink: &mut (dyn Sink + Send),
        text_len: &AtomicU64,
    ) -> Result<(), Error> {
        let chain = &mut filter.start();
        let buffer = &mut ReadBuffer::growing(CHUNK);
        let mut sources = sources.enumerate();
        while let Some((index, source)) = sources.next() {
            *current = index;
            let source = source.map_err(Error::Read)?;
            chain.start_source(index);
            let on_read = &self.counting(&source, text_len);
            let mut pass =
                SourcePass { filter, chain, sink, buffer, on_read, threads: self.threads };
            match source {
                Source::File(file) => pass.read_file(&file)?,
                Source::Pipe(mut pipe) => match read_pipe(&mut pass, &mut *pipe) {
                    // Corrupt data may unpack to bad text long before its checksum comes.
                    Err(fault @ Error::Data(_)) => {
                        return Err(pipe.check_ahead().map_or_else(Error::Read, |()| fault));
                    }
                    result => result?,
                },
                Source::Stream(reader) => pass.read(reader)?,
            }
            if let (_, Some(0)) = sources.size_hint() {
                break;
            }
            chain.end(End::Source, sink)?;
            // Opening the next source may wait, as for a FIFO.
            sink.flush()?;
        }
        chain.end(End::Stream, sink)
    }
}

/// The system copies through a pipe on one thread at a time, and that is most of a light job.
fn beside_pipe(threads: Threads, filter: &Filter) -> Threads {
    let default = filter.is_light().then_some(NonZeroUsize::MIN);
    Threads { count: threads.count.or(default), ..threads }
}

/// A pipe is shared between threads once many reads in a row have each found much waiting, and
/// until it pauses.
fn read_pipe(pass: &mut SourcePass<'_>, mut pipe: &mut dyn Pipe) -> Result<(), Error> {
    let threads = beside_pipe(pass.threads, pass.filter);
    let mut buffer = ReadBuffer::growing(threads.sizes.part);
    let mut busy_len = 0;
    let mut count = None;
    while let Some(bytes) = buffer.read_from(&mut pipe)? {
        (pass.on_read)(bytes.len());
        let is_busy = bytes.len() >= threads.sizes.part / 2;
        busy_len = if is_busy { busy_len + bytes.len() as u64 } else { 0 };
        let mut start = None;
        if busy_len >= threads.sizes.min_input
            && let count @ 2.. = *count.get_or_insert_with(|| threads.count_for(pass.filter))
        {
            busy_len = 0;
            start = pass.push_and_fork(bytes, count)?;
        } else {
            pass.chain.push(bytes, pass.sink)?;
        }
        pass.sink.flush()?;
        if let Some(start) = start {
            let parts = PipeParts::new(pipe, start.last_byte);
            let (_, result) = pass.run_workers(start, &parts);
            result?;
            if parts.finish()? == PipeState::Ended {
                break;
            }
        }
    }
    Ok(())
}

/// A pipe that gives nothing for so long is left to one thread again. A thread must not wait in a
/// read, since it could not be told there that another has found a fault.
const PATIENCE: Duration = Duration::from_millis(20);

/// A stream that can say whether a read would have to wait.
pub(crate) trait Pipe: Read + Send {
    /// Whether bytes or the end are there to be read, or come within `time`.
    fn is_ready_within(&mut self, time: Duration) -> bool;

    /// If it unpacks its input: a count of the packed bytes that it has used so far.
    fn packed_len(&self) -> Option<Arc<AtomicU64>> {
        None
    }

    /// If it unpacks its input: reads on for a while, and fails if the packed data has a flaw.
    fn check_ahead(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl<P: Pipe> Pipe for &mut P {
    fn is_ready_within(&mut self, time: Duration) -> bool {
        P::is_ready_within(self, time)
    }

    fn packed_len(&self) -> Option<Arc<AtomicU64>> {
        P::packed_len(self)
    }

    fn check_ahead(&mut self) -> io::Result<()> {
        P::check_ahead(self)
    }
}

/// The threads read one after another, until the pipe pauses, ends or fails.
struct PipeParts<'a>(Mutex<PipeReader<'a>>);

struct PipeReader<'a> {
    pipe: &'a mut dyn Pipe,
    next_start: u64,
    last_byte: u8,
    /// Once it is set, there are no more parts.
    stop: Option<Result<PipeState, Error>>,
}

#[derive(PartialEq, Eq)]
enum PipeState {
    Open,
    Ended,
}

impl<'a> PipeParts<'a> {
    /// `last_byte` is the last one that was read.
    fn new(pipe: &'a mut dyn Pipe, last_byte: u8) -> PipeParts<'a> {
        PipeParts(Mutex::new(PipeReader { pipe, next_start: 0, last_byte, stop: None }))
    }

    /// What came after the last part.
    fn finish(self) -> Result<PipeState, Error> {
        let reader = self.0.into_inner().unwrap_or_else(PoisonError::into_inner);
        reader.stop.unwrap_or(Ok(PipeState::Open))
    }
}

impl Parts for PipeParts<'_> {
    fn next<'a>(&self, room: &'a mut [u8]) -> Result<Part<'a>, u64> {
        let mut reader = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let start = reader.next_start;
        let byte_before = reader.last_byte;
        match reader.read(&mut room[1..]) {
            Some(bytes) => Ok(Part { start, byte_before, bytes }),
            None => Err(start),
        }
    }

    fn may_wait(&self) -> bool {
        true
    }
}

impl PipeReader<'_> {
    fn read<'a>(&mut self, room: &'a mut [u8]) -> Option<&'a mut [u8]> {
        if self.stop.is_some() {
            return None;
        }
        if !self.pipe.is_ready_within(PATIENCE) {
            self.stop = Some(Ok(PipeState::Open));
            return None;
        }
        match self.pipe.read_some(room) {
            Ok(0) => self.stop = Some(Ok(PipeState::Ended)),
            Err(error) => self.stop = Some(Err(error)),
            Ok(len) => {
                self.next_start += len as u64;
                self.last_byte = room[len - 1];
                return Some(&mut room[..len]);
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        text::{Step, Text},
        tr::Tr,
    };

    #[test]
    fn beside_a_pipe_only_a_light_job_defaults_to_one_thread() {
        let light = Tr::translate("a-z", "A-Z").compile().unwrap();
        let medium = Text::new().step(Step::Lower).compile().unwrap();
        let count =
            |asked, filter| beside_pipe(Threads::at_most(NonZeroUsize::new(asked)), filter).count;
        assert_eq!(count(0, &light), NonZeroUsize::new(1));
        assert_eq!(count(3, &light), NonZeroUsize::new(3));
        assert_eq!(count(0, &medium), None);
    }
}
