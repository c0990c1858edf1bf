//! Transforming several sources as one stream, with progress and threads.

use std::{
    fs::File,
    io::{self, Read, Write},
    sync::atomic::AtomicU64,
};

use super::{
    buffer::ReadBuffer,
    copy::{copy_rewinding, copy_stream, push_all},
    head::{Head, HeadWatcher},
    meter::Meter,
    rewind::UnchangingFile,
    split::{Split, Threads},
    workers,
    writer::WriterSink,
};
use crate::stream::{chain::Chain, chunk::End, error::Error, pipeline::Pipeline, sink::Sink};

/// A source that is ready to be read.
pub(crate) enum Opened<'a> {
    /// A regular file, from its current offset. It can be read again, and by several threads.
    File(File),
    Stream(Box<dyn Read + 'a>),
}

/// There is at least one, and just one for a filter with a first pass. Each is opened only when
/// the one before it is done.
pub(crate) type Sources<'a, 'r> = dyn ExactSizeIterator<Item = io::Result<Opened<'r>>> + 'a;

#[derive(Clone, Copy)]
pub(crate) struct RunOptions<'a> {
    /// Grows to the length of the input as the work is done.
    pub(crate) progress: Option<&'a AtomicU64>,
    pub(crate) threads: Threads,
    /// It is not called for a filter with a first pass.
    pub(crate) head_watcher: Option<HeadWatcher<'a>>,
}

/// Why a run stopped, and the index of the source at which it did.
#[derive(Debug)]
pub(crate) struct Failure {
    pub(crate) source: usize,
    pub(crate) error: Error,
}

pub(in crate::stream) fn run(
    pipeline: &Pipeline,
    sources: &mut Sources<'_, '_>,
    writer: &mut (dyn Write + Send),
    options: RunOptions<'_>,
) -> Result<(), Failure> {
    let mut sink = WriterSink::new(writer);
    let buffer = ReadBuffer::growing();
    let mut driver = Driver { pipeline, options, buffer, sink: &mut sink, source: 0 };
    let result = if pipeline.has_first_pass() {
        driver.read_twice(sources)
    } else {
        driver.read_all(sources)
    };
    let current_source = driver.source;
    match sink.close(result) {
        Ok(_) => Ok(()),
        // A fault may lie in bytes that were held from an earlier source.
        Err(Error::Data(fault)) => {
            Err(Failure { source: fault.position.source, error: fault.into() })
        }
        Err(error) => Err(Failure { source: current_source, error }),
    }
}

struct Driver<'a> {
    pipeline: &'a Pipeline,
    options: RunOptions<'a>,
    buffer: ReadBuffer,
    sink: &'a mut (dyn Sink + Send),
    /// The index of the source being read.
    source: usize,
}

impl Driver<'_> {
    fn read_twice(&mut self, sources: &mut Sources<'_, '_>) -> Result<(), Error> {
        assert_eq!(sources.len(), 1, "a filter with a first pass takes one source");
        let source = sources.next().expect("there is one");
        match source.map_err(Error::Read)? {
            Opened::File(file) => {
                let passes = self.pipeline.first_passes().count() + 1;
                let meter = Meter::new(self.options.progress, passes);
                let mut file = UnchangingFile::new(&file, meter).map_err(Error::Read)?;
                copy_rewinding(self.pipeline, &mut file, &mut self.buffer, self.sink)
            }
            Opened::Stream(reader) => {
                let mut reader = Meter::new(self.options.progress, 1).watch(reader);
                copy_stream(self.pipeline, &mut reader, self.sink)
            }
        }
    }

    fn read_all(&mut self, sources: &mut Sources<'_, '_>) -> Result<(), Error> {
        let mut chain = Chain::new(self.pipeline);
        let count = sources.len();
        for (index, source) in sources.enumerate() {
            self.source = index;
            let source = source.map_err(Error::Read)?;
            chain.start_source(index);
            let mut head = Head::new(self.options.head_watcher, index);
            match source {
                Opened::File(file) => {
                    self.share_between_threads(&file, &mut head, &mut chain)?;
                    self.read(head.watch(&file), &mut chain)?;
                }
                Opened::Stream(reader) => self.read(head.watch(reader), &mut chain)?,
            }
            let is_last = index + 1 == count;
            chain.end(if is_last { End::Stream } else { End::Source }, self.sink)?;
            // Opening the next source may wait, as for a FIFO.
            self.sink.flush()?;
        }
        Ok(())
    }

    fn read(&mut self, reader: impl Read, chain: &mut Chain) -> Result<(), Error> {
        let mut reader = Meter::new(self.options.progress, 1).watch(reader);
        push_all(&mut reader, &mut self.buffer, chain, self.sink)
    }

    /// Transforms as much of a large file as threads can, and leaves its offset after that.
    fn share_between_threads(
        &mut self,
        file: &File,
        head: &mut Head<'_>,
        chain: &mut Chain,
    ) -> Result<(), Error> {
        let Some(split) = Split::of(file, self.pipeline, self.options.threads) else {
            return Ok(());
        };
        self.read(head.watch(file.take(split.lead_len)), chain)?;
        workers::run(&split, chain, self.sink, Meter::new(self.options.progress, 1))
    }
}
