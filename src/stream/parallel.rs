//! Ordered parallel chunks of a regular file.
//!
//! Reading is most of what a simple filter costs, and only more cores get past that. Each worker
//! reads a chunk at its own offset, transforms it, waits for its turn, and writes it while it is
//! still in its cache. The first chunk that is not read whole ends this, and the plain loop goes on
//! from there. So the end of the file, a file that grows, and a read error are all left to it.

use std::{
    fs::File,
    io::{self, Seek, SeekFrom},
    sync::{
        Condvar, Mutex, PoisonError,
        atomic::{AtomicU64, Ordering},
    },
    thread,
};

use super::{
    input::{CHUNK, Input},
    meter::Meter,
};
use crate::{Backend, Error};

/// Below this, starting a thread costs more than it saves.
pub(crate) const MIN_PARALLEL_LEN: u64 = 8 * 1024 * 1024;

/// The workers' buffers together stay within 2 MiB.
const MAX_THREADS: usize = 2 * 1024 * 1024 / CHUNK;

/// Looks at the turn before sleeping. A chunk takes less time than waking a thread does.
const SPINS: usize = 4000;

/// A transformation that cannot fail, and works on each chunk by itself, in place.
pub(crate) trait Splittable: Sync {
    /// Returns the new length.
    fn rewrite(&self, backend: Backend, bytes: &mut [u8]) -> usize;

    /// Is given the rewritten chunks in order, and returns what to write of each.
    fn join<'a>(&self, rewritten: &'a [u8]) -> &'a [u8];
}

#[derive(Clone, Copy)]
pub(crate) struct Threads<'a> {
    pub(crate) count: usize,
    /// Writes all of a slice to the run's output, from any thread.
    pub(crate) write: &'a (dyn Fn(&[u8]) -> io::Result<()> + Sync),
}

impl Threads<'_> {
    /// Transforms whole chunks from `file`'s offset, and leaves the offset after them.
    pub(super) fn run(
        self,
        filter: &dyn Splittable,
        backend: Backend,
        mut file: &File,
        meter: Meter<'_>,
    ) -> Result<(), Error> {
        let len = file.metadata().map_or(0, |metadata| metadata.len());
        let start =
            if len < MIN_PARALLEL_LEN { len } else { file.stream_position().unwrap_or(len) };
        if len.saturating_sub(start) < MIN_PARALLEL_LEN {
            return Ok(());
        }
        let crew = Crew {
            threads: self,
            filter,
            backend,
            file,
            meter,
            unclaimed: AtomicU64::new(start),
            turn: AtomicU64::new(start),
            outcome: Mutex::new(Outcome { end: start, written: Ok(()) }),
            turned: Condvar::new(),
        };
        thread::scope(|scope| {
            for _ in 1..self.count.min(MAX_THREADS) {
                // If the system has no thread to give, the others do its share.
                let _ = thread::Builder::new().spawn_scoped(scope, || crew.work());
            }
            crew.work();
        });
        let outcome = crew.outcome.into_inner().unwrap_or_else(PoisonError::into_inner);
        let moved = file.seek(SeekFrom::Start(outcome.end));
        outcome.written.map_err(Error::Write)?;
        moved.map(drop).map_err(Error::Read)
    }
}

/// The turn once there is nothing more to write.
const STOPPED: u64 = u64::MAX;

struct Crew<'a> {
    threads: Threads<'a>,
    filter: &'a dyn Splittable,
    backend: Backend,
    file: &'a File,
    meter: Meter<'a>,
    /// The offset of the next chunk to read.
    unclaimed: AtomicU64,
    /// The offset of the next chunk to write. It changes only under the lock of `outcome`.
    turn: AtomicU64,
    outcome: Mutex<Outcome>,
    turned: Condvar,
}

struct Outcome {
    /// The offset after the last chunk that was handed to the writer.
    end: u64,
    written: io::Result<()>,
}

impl Crew<'_> {
    fn work(&self) {
        let mut input = Input::new(CHUNK);
        let chunk = input.room();
        loop {
            let offset = self.unclaimed.fetch_add(CHUNK as u64, Ordering::Relaxed);
            let len = read_whole(self.file, chunk, offset)
                .then(|| self.filter.rewrite(self.backend, chunk));
            if !self.write_in_turn(offset, len.map(|len| &chunk[..len])) {
                return;
            }
            self.meter.add(CHUNK);
        }
    }

    /// Returns whether to go on. `None` stops all workers, once the chunks before it are written.
    fn write_in_turn(&self, offset: u64, bytes: Option<&[u8]>) -> bool {
        let is_early = || self.turn.load(Ordering::Relaxed) < offset;
        (0..SPINS).take_while(|_| is_early()).for_each(|_| std::hint::spin_loop());
        let outcome = self.outcome.lock().unwrap_or_else(PoisonError::into_inner);
        let outcome = self.turned.wait_while(outcome, |_| is_early());
        let mut outcome = outcome.unwrap_or_else(PoisonError::into_inner);
        let mut next = STOPPED;
        if let Some(bytes) = bytes.filter(|_| self.turn.load(Ordering::Relaxed) == offset) {
            *outcome = Outcome {
                end: offset + CHUNK as u64,
                written: (self.threads.write)(self.filter.join(bytes)),
            };
            next = if outcome.written.is_ok() { outcome.end } else { STOPPED };
        }
        self.turn.store(next, Ordering::Relaxed);
        drop(outcome);
        self.turned.notify_all();
        next != STOPPED
    }
}

#[cfg(unix)]
fn read_whole(file: &File, chunk: &mut [u8], offset: u64) -> bool {
    std::os::unix::fs::FileExt::read_exact_at(file, chunk, offset).is_ok()
}

#[cfg(not(unix))]
fn read_whole(_: &File, _: &mut [u8], _: u64) -> bool {
    false
}
