//! Transforming several sources as one stream, with progress and threads.

use std::{
    fs::File,
    io::{self, Read, Write},
    sync::atomic::AtomicU64,
};

use super::{
    buffer::{CHUNK, ReadBuffer},
    copy::copy_stream,
    meter::Meter,
    parts::Pipe,
    pass::SourcePass,
    threads::Threads,
    unchanging::UnchangingFile,
    writer::WriterSink,
};
use crate::stream::{
    chain::Chain,
    chunk::End,
    error::Error,
    first_pass::{FirstPass, NoOutput},
    pipeline::Pipeline,
    sink::Sink,
};

/// A source that is ready to be read.
pub(crate) enum Opened<'a> {
    /// A regular file, from its current offset. It can be read again, and by several threads.
    File(File),
    /// Several threads can read it, one after another.
    Pipe(Box<dyn Pipe + 'a>),
    Stream(Box<dyn Read + 'a>),
}

/// There is at least one, and just one for a filter with a first pass. Each is opened only when
/// the one before it is done. They may end sooner than their `size_hint` allows.
pub(crate) type Sources<'a, 'r> = dyn Iterator<Item = io::Result<Opened<'r>>> + 'a;

#[derive(Clone, Copy)]
pub(crate) struct RunOptions<'a> {
    /// Grows to the length of the input as the work is done.
    pub(crate) progress: Option<&'a AtomicU64>,
    pub(crate) threads: Threads,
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
    let buffer = ReadBuffer::growing(CHUNK);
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
        let source = sources.next().expect("there is one");
        assert!(sources.next().is_none(), "a filter with a first pass takes one source");
        let reader: Box<dyn Read> = match source.map_err(Error::Read)? {
            Opened::File(file) => return self.read_file_twice(&file),
            Opened::Pipe(pipe) => pipe,
            Opened::Stream(reader) => reader,
        };
        let mut reader = Meter::new(self.options.progress, 1).watch(reader);
        copy_stream(self.pipeline, &mut reader, self.sink)
    }

    fn read_file_twice(&mut self, file: &File) -> Result<(), Error> {
        let unchanging = UnchangingFile::new(file)?;
        let meter = Meter::new(self.options.progress, self.pipeline.first_passes().count() + 1);
        let mut read = |pipeline: &Pipeline, chain: &mut Chain, sink: &mut (dyn Sink + Send)| {
            let buffer = &mut self.buffer;
            let threads = self.options.threads;
            SourcePass { pipeline, chain, sink, buffer, meter, threads }.read_file(file)?;
            unchanging.check()
        };
        let mut pipeline = self.pipeline.clone();
        while let Some(mut first_pass) = FirstPass::of(&pipeline) {
            read(&pipeline, first_pass.chain(), &mut NoOutput)?;
            pipeline = first_pass.finish()?;
            unchanging.rewind()?;
        }
        let mut chain = Chain::new(&pipeline);
        read(&pipeline, &mut chain, self.sink)?;
        chain.end(End::Stream, self.sink)
    }

    fn read_all(&mut self, sources: &mut Sources<'_, '_>) -> Result<(), Error> {
        let mut chain = Chain::new(self.pipeline);
        let mut sources = sources.enumerate();
        while let Some((index, source)) = sources.next() {
            self.source = index;
            let source = source.map_err(Error::Read)?;
            chain.start_source(index);
            let mut pass = SourcePass {
                pipeline: self.pipeline,
                chain: &mut chain,
                sink: self.sink,
                buffer: &mut self.buffer,
                meter: Meter::new(self.options.progress, 1),
                threads: self.options.threads,
            };
            match source {
                Opened::File(file) => pass.read_file(&file)?,
                Opened::Pipe(mut pipe) => pass.read_pipe(&mut *pipe)?,
                Opened::Stream(reader) => pass.read(reader)?,
            }
            if let (_, Some(0)) = sources.size_hint() {
                break;
            }
            chain.end(End::Source, self.sink)?;
            // Opening the next source may wait, as for a FIFO.
            self.sink.flush()?;
        }
        chain.end(End::Stream, self.sink)
    }
}
