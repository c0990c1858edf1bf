//! Ordered parallel parts of a regular file.
//!
//! Each worker reads a chunk at its own offset, transforms it with a state of its own, and writes
//! in its turn, while the output is still in its cache. Both ends of a chunk move back to just
//! after a [fence](Transform::is_fence), so a part needs nothing of the one before it.
//!
//! The first chunk that is not read whole, or has no fence near its end, stops the workers, and
//! the plain loop goes on from there. So the end of the file, a file that grows, and a read error
//! are all left to it.

use std::{
    cell::Cell,
    fs::File,
    io::{self, Seek, SeekFrom, Write},
    num::NonZeroUsize,
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicU64, Ordering},
    },
    thread,
};

use super::{
    Chunk, Locator, Output, Start, Transform,
    input::{CHUNK, aligned_buffer},
    meter::Meter,
    turn::Turn,
};
use crate::{Backend, Error, error::Position, kernels::ByteSet};

/// Below this, starting a thread costs more than it saves.
const MIN_LEN: u64 = 8 * 1024 * 1024;

/// The most whose gain has been measured.
const DEFAULT_THREADS: usize = 2;

/// A worker has up to half a MiB of buffers, and all of them share one memory limit.
const MAX_THREADS: usize = 16;

/// How far before the end of a chunk its last fence may be. These bytes are read twice.
const OVERLAP: usize = 4096;

/// Writes all of a slice to the run's output, from any thread.
type WriteAll<'a> = &'a (dyn Fn(&[u8]) -> io::Result<()> + Sync);

#[derive(Clone, Copy)]
pub(crate) struct Threads<'a> {
    /// `None` leaves it to the number of cores.
    pub(crate) count: Option<NonZeroUsize>,
    pub(crate) write: WriteAll<'a>,
}

/// A file that is worth sharing between threads, and where their work begins.
pub(super) struct Split<'a> {
    write: WriteAll<'a>,
    count: usize,
    file: &'a File,
    fences: ByteSet,
    /// The offset that the file had.
    origin: u64,
    /// The first chunk up to its last fence, which the plain loop takes.
    pub(super) lead: u64,
}

impl<'a> Split<'a> {
    /// For `file` from its current offset.
    pub(super) fn new(
        threads: Threads<'a>,
        transform: &dyn Transform,
        mut file: &'a File,
    ) -> Option<Split<'a>> {
        let len = file.metadata().ok().map(|file| file.len()).filter(|&len| len >= MIN_LEN)?;
        let origin = file.stream_position().ok().filter(|&origin| origin <= len - MIN_LEN)?;
        // Counting the cores reads several files, so it waits until the input has proved large.
        let cores = || thread::available_parallelism().map_or(1, NonZeroUsize::get);
        let count = threads.count.map_or_else(|| cores().min(DEFAULT_THREADS), NonZeroUsize::get);
        let mut overlap = [0; OVERLAP];
        if count == 1 || !read_whole(file, &mut overlap, origin + (CHUNK - OVERLAP) as u64) {
            return None;
        }
        let fences = ByteSet::new(|byte| transform.is_fence(byte));
        let lead = (CHUNK - past_last_fence(&fences, &overlap)?) as u64;
        Some(Split {
            write: threads.write,
            count: count.min(MAX_THREADS),
            file,
            fences,
            origin,
            lead,
        })
    }

    /// Transforms the parts after the lead, and leaves the file and `locator` after the last.
    pub(super) fn run(
        mut self,
        start: &Start,
        backend: Backend,
        meter: Meter<'_>,
        locator: &mut Locator,
    ) -> Result<(), Error> {
        let end = self.file.stream_position().map_err(Error::Read)?;
        if end != self.origin + self.lead {
            // The file has shrunk.
            return Ok(());
        }
        let crew = Crew {
            split: &self,
            start,
            backend,
            meter,
            unclaimed: AtomicU64::new(self.origin + CHUNK as u64),
            turn: Turn::new(end),
            done: Mutex::new(Done { end, locator: locator.clone(), result: Ok(()) }),
        };
        thread::scope(|scope| {
            for _ in 1..self.count {
                // If the system has no thread to give, the others do its share.
                let _ = thread::Builder::new().spawn_scoped(scope, || crew.work());
            }
            crew.work();
        });
        let done = crew.done.into_inner().unwrap_or_else(PoisonError::into_inner);
        *locator = done.locator;
        let moved = self.file.seek(SeekFrom::Start(done.end));
        done.result.and(moved.map(drop).map_err(Error::Read))
    }
}

/// How many bytes come after the last fence among the last [`OVERLAP`] of `bytes`.
fn past_last_fence(fences: &ByteSet, bytes: &[u8]) -> Option<usize> {
    bytes.iter().rev().take(OVERLAP).position(|&byte| fences.contains(byte))
}

struct Crew<'a> {
    split: &'a Split<'a>,
    start: &'a Start,
    backend: Backend,
    meter: Meter<'a>,
    /// The offset of the next chunk to read.
    unclaimed: AtomicU64,
    /// The offset of the next part to write.
    turn: Turn,
    done: Mutex<Done>,
}

/// What the parts that have had their turn come to.
struct Done {
    /// The offset after them.
    end: u64,
    locator: Locator,
    result: Result<(), Error>,
}

impl Crew<'_> {
    fn work(&self) {
        let mut transform = (self.start)();
        let (mut buffer, padding) = aligned_buffer(OVERLAP + CHUNK);
        let buffer = &mut buffer[padding..][..OVERLAP + CHUNK];
        let start = Cell::new(0);
        let mut writer = InTurn { crew: self, start: &start };
        let mut output = Output::new(&mut writer);
        loop {
            let offset = self.unclaimed.fetch_add(CHUNK as u64, Ordering::Relaxed);
            let Some((early, part)) = self.read_part(offset, buffer) else {
                // The parts before this one are still written.
                self.turn.wait_for(offset - OVERLAP as u64);
                break;
            };
            start.set(offset - early as u64);
            let len = part.len();
            let extent = self.transform(&mut *transform, part, &mut output);
            if !(self.has_turn(start.get()) && self.record(len, extent)) {
                break;
            }
            self.meter.add(len);
            self.turn.pass(start.get() + len as u64);
        }
        self.turn.stop();
        output.abandon();
    }

    /// The part for the chunk at `offset`, and by how many bytes it starts before that.
    fn read_part<'b>(&self, offset: u64, buffer: &'b mut [u8]) -> Option<(usize, &'b mut [u8])> {
        let Split { file, fences, .. } = self.split;
        read_whole(file, buffer, offset - OVERLAP as u64).then_some(())?;
        let early = past_last_fence(fences, &buffer[..OVERLAP])?;
        let end = buffer.len() - past_last_fence(fences, buffer)?;
        Some((early, &mut buffer[OVERLAP - early..end]))
    }

    /// Returns the position of the part's end. That, or a fault's, counts from the part's start.
    fn transform(
        &self,
        transform: &mut dyn Transform,
        part: &mut [u8],
        output: &mut Output<'_>,
    ) -> Result<Position, Error> {
        let locator = &Locator::new(false);
        let extent = locator.position_after(if transform.can_fail() { part } else { &[] });
        let len = part.len();
        let chunk = Chunk { bytes: part, last: false, backend: self.backend, locator };
        let consumed = transform.step(chunk, output);
        assert_eq!(output.flush_after(consumed)?, len, "nothing is held after a fence");
        Ok(extent)
    }

    /// Waits for the parts before the one at `start`. Returns whether they end there: they do not
    /// if the workers have stopped, or the file changed between two reads of an overlap.
    fn has_turn(&self, start: u64) -> bool {
        self.turn.wait_for(start - OVERLAP as u64) == Some(start)
    }

    /// Adds a part to those that are done. Returns whether to go on.
    fn record(&self, len: usize, extent: Result<Position, Error>) -> bool {
        let mut done = self.done.lock().unwrap_or_else(PoisonError::into_inner);
        done.end += len as u64;
        done.result = match extent {
            Ok(extent) => {
                done.locator.skip(extent);
                Ok(())
            }
            Err(Error::Data(error)) => {
                Err(error.problem.at(done.locator.skip(error.position)).into())
            }
            Err(error) => Err(error),
        };
        done.result.is_ok()
    }
}

/// A worker's way to the output. A write waits for the turn of the part at `start`.
struct InTurn<'a> {
    crew: &'a Crew<'a>,
    start: &'a Cell<u64>,
}

impl Write for InTurn<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if !self.crew.has_turn(self.start.get()) {
            // This only ends the step: a part that has no turn is not recorded.
            return Err(io::ErrorKind::Other.into());
        }
        (self.crew.split.write)(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(unix)]
fn read_whole(file: &File, buffer: &mut [u8], offset: u64) -> bool {
    std::os::unix::fs::FileExt::read_exact_at(file, buffer, offset).is_ok()
}

#[cfg(not(unix))]
fn read_whole(_: &File, _: &mut [u8], _: u64) -> bool {
    false
}
