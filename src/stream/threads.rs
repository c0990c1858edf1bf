//! Running a filter on threads: how many are worth starting, and when a source is handed to them.

use std::{
    cell::Cell,
    fs::{File, Metadata},
    hint::black_box,
    io::{Read, Seek, SeekFrom, Write},
    num::NonZeroUsize,
    thread,
    time::SystemTime,
};

use super::{
    chain::{Chain, ChainFences},
    copy::{FirstPass, NoOutput, OnRead, copy_stream, push_all},
    error::Error,
    filter::Filter,
    io::{CHUNK, ReadBuffer, WriterSink},
    parts::{FileParts, Parts},
    stage::{Cost, End, Sink},
    workers::{SharedStream, Stream, Workers},
};

impl Filter {
    /// Transforms a file from its current offset into `writer`, on up to `max_threads` threads.
    ///
    /// With `None`, their number follows from the filter's work and the number of cores. The output
    /// and the errors are those of [`Filter::copy`]. Only a regular file of 8 MiB or more is shared
    /// between threads, and only on Unix.
    ///
    /// ```
    /// use std::fs::{self, File};
    ///
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("large.txt");
    /// fs::write(&path, "one\r\n".repeat(2_000_000))?;
    /// let filter = xlat::text::Text::new().step(xlat::text::Step::Lf).compile()?;
    /// let mut output = Vec::new();
    /// filter.copy_file(&File::open(&path)?, &mut output, None)?;
    /// assert!(output == b"one\n".repeat(2_000_000));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Those of [`Filter::copy`], and [`Error::Changed`] if a file that is read twice changes
    /// meanwhile.
    pub fn copy_file(
        &self,
        file: &File,
        mut writer: impl Write + Send,
        max_threads: Option<NonZeroUsize>,
    ) -> Result<(), Error> {
        let mut sink = WriterSink::new(&mut writer as &mut (dyn Write + Send));
        let result = match file.metadata().map_err(Error::Read)?.is_file() {
            true => {
                copy_regular_file(self, file, &mut sink, Threads::at_most(max_threads), &|_| {})
            }
            false => copy_stream(self, &mut &*file, &mut sink, &|_| {}),
        };
        sink.close(result).map(drop)
    }

    /// Whether the filter costs about as much as copying.
    pub(crate) fn is_light(&self) -> bool {
        self.extra_threads() == 0
    }

    /// The threads that the filter can keep busy, beyond those that reading and writing do.
    fn extra_threads(&self) -> usize {
        let of_cost = |cost| match cost {
            Cost::Light => 0,
            Cost::Medium => 2,
            Cost::Heavy => 6,
        };
        self.plans.iter().map(|plan| of_cost(plan.properties().cost)).sum()
    }
}

/// Transforms `file` from its current offset. Each first pass reads it once more, so it needs no
/// spool.
pub(crate) fn copy_regular_file(
    filter: &Filter,
    mut file: &File,
    sink: &mut (dyn Sink + Send),
    threads: Threads,
    on_read: OnRead<'_>,
) -> Result<(), Error> {
    let stamp =
        |file: &File| file.metadata().map(|metadata| Stamp::of(&metadata)).map_err(Error::Read);
    let start = file.stream_position().map_err(Error::Read)?;
    let first_stamp = stamp(file)?;
    let passes = filter.first_passes().count() + 1;
    let on_read = &|len| on_read(len / passes);
    let buffer = &mut ReadBuffer::growing(CHUNK);
    let mut read = move |filter: &Filter, chain: &mut Chain, sink: &mut (dyn Sink + Send)| {
        SourcePass { filter, chain, sink, buffer, on_read, threads }.read_file(file)?;
        if passes > 1 && stamp(file)? != first_stamp { Err(Error::Changed) } else { Ok(()) }
    };

    let mut filter = filter.clone();
    while let Some(mut first_pass) = FirstPass::of(&filter) {
        read(&filter, first_pass.chain(), &mut NoOutput)?;
        filter = first_pass.finish()?;
        file.seek(SeekFrom::Start(start)).map_err(Error::Read)?;
    }
    let mut chain = filter.start();
    read(&filter, &mut chain, sink)?;
    chain.end(End::Stream, sink)
}

/// The threads for a job that costs no more than copying. One thread reads while the other writes.
const COPYING_THREADS: usize = 2;

pub(crate) const MAX_DEFAULT_THREADS: usize = 8;

pub(crate) const MAX_THREADS: usize = 16;

/// A chain that guesses its fences gets so many parts to come to one, and to be ready for threads.
const MAX_TRIES_TO_FORK: usize = 64;

/// The most stages on all threads together. Each has up to a quarter of a MiB of buffers, and all
/// of them share one memory limit.
const MAX_STAGES: usize = 32;

#[derive(Clone, Copy)]
pub(crate) struct Threads {
    /// `None` leaves it to the cost of the job and the number of cores.
    pub(crate) count: Option<NonZeroUsize>,
    pub(crate) sizes: Sizes,
}

/// Lengths in bytes. Tests make them small, so that a short input has many parts.
#[derive(Clone, Copy)]
pub(crate) struct Sizes {
    /// Below this, starting a thread costs more than it saves.
    pub(crate) min_input: u64,
    /// The longest part.
    pub(crate) part: usize,
}

impl Threads {
    pub(crate) fn at_most(count: Option<NonZeroUsize>) -> Threads {
        Threads { count, sizes: Sizes { min_input: 8 * 1024 * 1024, part: CHUNK } }
    }

    /// Counting the cores reads several files, so this waits until the input has proved long.
    pub(crate) fn count_for(self, filter: &Filter) -> usize {
        let wanted = self.count.map_or_else(
            || self.default_count(filter, thread::available_parallelism().map_or(1, usize::from)),
            |count| count.get().min(MAX_THREADS),
        );
        let stage_count: usize =
            filter.plans.iter().map(|plan| plan.properties().stage_count).sum();
        let most = wanted.min(MAX_STAGES / stage_count);
        (2..=most).rfind(|count| has_room_for_threads(count - 1)).unwrap_or(1)
    }

    fn default_count(self, filter: &Filter, cores: usize) -> usize {
        (COPYING_THREADS + filter.extra_threads()).min(MAX_DEFAULT_THREADS).min(cores)
    }
}

/// glibc reserves up to 128 MiB of addresses for a thread's heap. The rest is for its stack and
/// its buffers. Little of it is ever touched.
const ADDRESSES_FOR_A_THREAD: usize = 160 * 1024 * 1024;

thread_local! {
    /// Whether this thread is only asking for room, so that an allocator must let it fail.
    pub(crate) static IS_TRIAL_ALLOCATION: Cell<bool> = const { Cell::new(false) };
}

/// An allocation that fails ends the program. So under a limit such as `ulimit -v`, a thread must
/// not take what the rest of the run needs, or start without room for its own buffers.
pub(crate) fn has_room_for_threads(count: usize) -> bool {
    let mut trial: Vec<u8> = Vec::new();
    IS_TRIAL_ALLOCATION.set(true);
    let has_room = trial.try_reserve_exact(count.saturating_mul(ADDRESSES_FOR_A_THREAD)).is_ok();
    // The compiler may otherwise leave out an allocation that is never used.
    black_box(&trial);
    IS_TRIAL_ALLOCATION.set(false);
    has_room
}

/// One reading of one source into a chain.
pub(crate) struct SourcePass<'a> {
    /// The filter that has started `chain`.
    pub(crate) filter: &'a Filter,
    pub(crate) chain: &'a mut Chain,
    pub(crate) sink: &'a mut (dyn Sink + Send),
    pub(crate) buffer: &'a mut ReadBuffer,
    pub(crate) on_read: OnRead<'a>,
    pub(crate) threads: Threads,
}

/// What the workers start with.
pub(crate) struct WorkerStart {
    fences: ChainFences,
    /// One entry for each worker.
    forks: Vec<Option<Chain>>,
    pub(crate) last_byte: u8,
}

impl SourcePass<'_> {
    /// Reads on this thread alone.
    pub(crate) fn read(&mut self, mut reader: impl Read) -> Result<(), Error> {
        push_all(&mut reader, self.buffer, self.chain, self.sink, self.on_read)
    }

    /// Reads a regular file from its current offset.
    pub(crate) fn read_file(&mut self, file: &File) -> Result<(), Error> {
        if remaining_len(file).is_some_and(|len| len >= self.threads.sizes.min_input)
            && let count @ 2.. = self.threads.count_for(self.filter)
        {
            self.share_file(file, count)?;
        }
        self.read(file)
    }

    /// Transforms as much of `file` as threads can, and leaves its offset after that.
    fn share_file(&mut self, mut file: &File, count: usize) -> Result<(), Error> {
        let mut buffer = ReadBuffer::new(self.threads.sizes.part);
        let mut tries = if self.chain.guesses_fences() { MAX_TRIES_TO_FORK } else { 1 };
        let start = loop {
            let Some(lead) = buffer.read_from(&mut file)? else { return Ok(()) };
            (self.on_read)(lead.len());
            tries -= 1;
            match self.push_and_fork(lead, count)? {
                Some(start) => break start,
                None if tries == 0 => return self.sink.flush(),
                None => {}
            }
        };
        drop(buffer);
        let origin = file.stream_position().map_err(Error::Read)?;
        let (len, result) = self.run_workers(start, &FileParts::new(file, origin));
        let seek = file.seek(SeekFrom::Start(origin + len));
        result?;
        seek.map_err(Error::Read)?;
        self.sink.flush()
    }

    /// Pushes `bytes` into the chain, and forks that at a fence, for `count` workers. It
    /// gives `None` if workers would gain nothing.
    pub(crate) fn push_and_fork(
        &mut self,
        bytes: &mut [u8],
        count: usize,
    ) -> Result<Option<WorkerStart>, Error> {
        let fences = self.filter.fences();
        let last_byte = bytes[bytes.len() - 1];
        let fenced_len = self.push_to_fence(bytes, &fences)?;
        let mut forks: Option<Vec<Chain>> = None;
        if fenced_len > 0 && self.chain.is_at_fence() {
            forks = (0..count).map(|_| self.chain.fork()).collect();
        }
        let rest = &mut bytes[fenced_len..];
        if !rest.is_empty() {
            self.chain.push(rest, self.sink)?;
        }
        let forks = match forks {
            Some(forks) => forks.into_iter().map(Some).collect(),
            // Reading is then about half of the work, and one thread can do it for the other.
            None if self.filter.is_light() => (0..COPYING_THREADS).map(|_| None).collect(),
            None => return Ok(None),
        };
        Ok(Some(WorkerStart { fences, forks, last_byte }))
    }

    /// Pushes the start of `bytes` up to a fence, and returns its length. Where fences are guessed,
    /// each in the second half is tried until one holds.
    fn push_to_fence(&mut self, bytes: &mut [u8], fences: &ChainFences) -> Result<usize, Error> {
        let first_len = if self.chain.guesses_fences() { bytes.len() / 2 } else { bytes.len() };
        let mut end = fences.after_last(&bytes[..first_len]).or_else(|| fences.after_first(bytes));
        let mut pushed = 0;
        while let Some(len) = end {
            self.chain.push(&mut bytes[pushed..pushed + len], self.sink)?;
            pushed += len;
            end = fences.after_first(&bytes[pushed..]).filter(|_| !self.chain.is_at_fence());
        }
        Ok(pushed)
    }

    /// Runs the workers until the parts end. This also gives the length of those that were written.
    pub(crate) fn run_workers(
        &mut self,
        start: WorkerStart,
        parts: &dyn Parts,
    ) -> (u64, Result<(), Error>) {
        let WorkerStart { fences, forks, last_byte } = start;
        let stream = Stream { chain: self.chain, sink: self.sink, len: 0, last_byte, error: None };
        let stream = SharedStream::new(stream);
        let part_len = self.threads.sizes.part;
        Workers { parts, part_len, fences: &fences, on_read: self.on_read, stream: &stream }
            .run(forks);
        let Stream { len, error, .. } = stream.into_inner();
        (len, error.map_or(Ok(()), Err))
    }
}

fn remaining_len(mut file: &File) -> Option<u64> {
    file.metadata().ok()?.len().checked_sub(file.stream_position().ok()?)
}

/// What differs once a file has been written to or replaced.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Stamp {
    len: u64,
    modified: Option<SystemTime>,
    /// The inode, and the status change time, which a writer cannot set back.
    #[cfg(unix)]
    inode: (u64, i64, i64),
}

impl Stamp {
    pub(crate) fn of(metadata: &Metadata) -> Stamp {
        #[cfg(unix)]
        use std::os::unix::fs::MetadataExt;
        Stamp {
            len: metadata.len(),
            modified: metadata.modified().ok(),
            #[cfg(unix)]
            inode: (metadata.ino(), metadata.ctime(), metadata.ctime_nsec()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    use crate::{
        map::Table,
        text::{Step, Text},
        tr::Tr,
    };

    fn default_count(filter: &Filter, cores: usize) -> usize {
        Threads::at_most(None).default_count(filter, cores)
    }

    #[test]
    fn the_default_follows_the_cost_and_the_cores() {
        let light = Tr::translate("a-z", "A-Z").compile().unwrap();
        let medium = Text::new().step(Step::Lower).compile().unwrap();
        let mut table = Table::new();
        for number in 0..1000 {
            table.insert(format!("key{number}"), "value").unwrap();
        }
        let heavy = table.compile();
        assert_eq!(default_count(&light, 64), 2);
        assert_eq!(default_count(&medium, 64), 4);
        assert_eq!(default_count(&heavy, 64), 8);
        assert_eq!(default_count(&heavy.clone().then(medium), 64), 8);
        assert_eq!(default_count(&heavy, 3), 3);
        assert_eq!(default_count(&heavy, 1), 1);
    }
}
