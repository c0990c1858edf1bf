//! Reading one source to its end, on as many threads as pay.

use std::{
    fs::File,
    io::{Read, Seek, SeekFrom},
};

use super::{
    buffer::ReadBuffer,
    copy::push_all,
    in_turn::{SharedStream, Stream},
    meter::Meter,
    parts::{FileParts, Parts, Pipe, PipeParts, PipeState},
    threads::{COPYING_THREADS, Threads},
    workers::Workers,
};
use crate::stream::{
    chain::Chain, error::Error, fence::ChainFences, pipeline::Pipeline, sink::Sink,
};

/// One reading of one source into a chain.
pub(super) struct SourcePass<'a> {
    /// The plans of `chain`.
    pub(super) pipeline: &'a Pipeline,
    pub(super) chain: &'a mut Chain,
    pub(super) sink: &'a mut (dyn Sink + Send),
    pub(super) buffer: &'a mut ReadBuffer,
    pub(super) meter: Meter<'a>,
    pub(super) threads: Threads,
}

/// What the workers start with.
struct WorkerStart {
    fences: ChainFences,
    /// One entry for each worker.
    forks: Vec<Option<Chain>>,
    last_byte: u8,
}

impl SourcePass<'_> {
    /// On this thread alone.
    pub(super) fn read(&mut self, reader: impl Read) -> Result<(), Error> {
        let mut reader = self.meter.watch(reader);
        push_all(&mut reader, self.buffer, self.chain, self.sink)
    }

    /// Reads a regular file from its current offset.
    pub(super) fn read_file(&mut self, file: &File) -> Result<(), Error> {
        if remaining_len(file).is_some_and(|len| len >= self.threads.sizes.min_input)
            && let count @ 2.. = self.threads.count_for(self.pipeline)
        {
            self.share_file(file, count)?;
        }
        self.read(file)
    }

    /// Transforms as much of `file` as threads can, and leaves its offset after that.
    fn share_file(&mut self, mut file: &File, count: usize) -> Result<(), Error> {
        let mut buffer = ReadBuffer::new(self.threads.sizes.part);
        let Some(lead) = self.read_once(file, &mut buffer)? else { return Ok(()) };
        let Some(start) = self.push_and_fork(lead, count)? else { return self.sink.flush() };
        drop(buffer);
        let origin = file.stream_position().map_err(Error::Read)?;
        let (len, result) = self.run_workers(start, &FileParts::new(file, origin));
        let seek = file.seek(SeekFrom::Start(origin + len));
        result?;
        seek.map_err(Error::Read)?;
        self.sink.flush()
    }

    /// A pipe is shared once a long row of reads have each found much waiting, and until it pauses.
    pub(super) fn read_pipe(&mut self, pipe: &mut dyn Pipe) -> Result<(), Error> {
        let threads = Threads { has_pipe: true, ..self.threads };
        let mut buffer = ReadBuffer::growing(threads.sizes.part);
        let mut busy_len = 0;
        let mut count = None;
        while let Some(bytes) = self.read_once(&mut *pipe, &mut buffer)? {
            let is_busy = bytes.len() >= threads.sizes.part / 2;
            busy_len = if is_busy { busy_len + bytes.len() as u64 } else { 0 };
            let mut start = None;
            if busy_len >= threads.sizes.min_input
                && let count @ 2.. = *count.get_or_insert_with(|| threads.count_for(self.pipeline))
            {
                busy_len = 0;
                start = self.push_and_fork(bytes, count)?;
            } else {
                self.chain.push(bytes, self.sink)?;
            }
            self.sink.flush()?;
            if let Some(start) = start
                && self.share_pipe(pipe, start)? == PipeState::Ended
            {
                break;
            }
        }
        Ok(())
    }

    fn share_pipe(&mut self, pipe: &mut dyn Pipe, start: WorkerStart) -> Result<PipeState, Error> {
        let parts = PipeParts::new(pipe, start.last_byte);
        let (_, result) = self.run_workers(start, &parts);
        result?;
        parts.finish()
    }

    fn read_once<'b>(
        &mut self,
        reader: impl Read,
        buffer: &'b mut ReadBuffer,
    ) -> Result<Option<&'b mut [u8]>, Error> {
        buffer.read_from(&mut self.meter.watch(reader))
    }

    /// Pushes `bytes` into the chain, and forks that at their last fence, for `count` workers. It
    /// gives `None` if workers would gain nothing.
    fn push_and_fork(
        &mut self,
        bytes: &mut [u8],
        count: usize,
    ) -> Result<Option<WorkerStart>, Error> {
        let fences = self.pipeline.fences();
        let last_byte = bytes[bytes.len() - 1];
        let (fenced, rest) = bytes.split_at_mut(fences.after_last(bytes).unwrap_or(0));
        let mut forks: Option<Vec<Chain>> = None;
        if !fenced.is_empty() {
            self.chain.push(fenced, self.sink)?;
            forks = (0..count).map(|_| self.chain.fork()).collect();
        }
        if !rest.is_empty() {
            self.chain.push(rest, self.sink)?;
        }
        let forks = match forks {
            Some(forks) => forks.into_iter().map(Some).collect(),
            // Reading is then about half of the work, and one thread can do it for the other.
            None if self.pipeline.is_light() => (0..COPYING_THREADS).map(|_| None).collect(),
            None => return Ok(None),
        };
        Ok(Some(WorkerStart { fences, forks, last_byte }))
    }

    /// Also gives the length of the parts that had their turn.
    fn run_workers(&mut self, start: WorkerStart, parts: &dyn Parts) -> (u64, Result<(), Error>) {
        let WorkerStart { fences, forks, last_byte } = start;
        let stream = Stream { chain: self.chain, sink: self.sink, len: 0, last_byte, error: None };
        let stream = SharedStream::new(stream);
        let part_len = self.threads.sizes.part;
        Workers { parts, part_len, fences: &fences, meter: self.meter, stream: &stream }.run(forks);
        let Stream { len, error, .. } = stream.into_inner();
        (len, error.map_or(Ok(()), Err))
    }
}

fn remaining_len(mut file: &File) -> Option<u64> {
    file.metadata().ok()?.len().checked_sub(file.stream_position().ok()?)
}
