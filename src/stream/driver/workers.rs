//! Transforming the parts of a file on several threads, and writing them in order.
//!
//! Each worker reads a part at its own offset, transforms it with a fork of the chain, and writes
//! in its turn, while the output is still in its cache.
//!
//! The first chunk that gives no part stops the workers, and the plain loop goes on from there. So
//! the end of the file, a file that grows, shrinks or changes, and a read error are all left to it.

use std::{
    io::{Seek, SeekFrom},
    ops::ControlFlow,
    sync::{
        Mutex, MutexGuard, PoisonError,
        atomic::{AtomicU64, Ordering},
    },
    thread,
};

use super::{
    meter::Meter,
    split::{Part, Split},
    turn::Turn,
};
use crate::stream::{chain::Chain, error::Error, sink::Sink};

/// Transforms the parts after the lead, which `chain` has just been given. The file's offset and
/// the chain's line counts are left after the last of them.
pub(super) fn run(
    split: &Split<'_>,
    chain: &mut Chain,
    sink: &mut (dyn Sink + Send),
    meter: Meter<'_>,
) -> Result<(), Error> {
    let mut file = split.file;
    let lead_end = split.start + split.lead_len;
    // Either fails only if the file has changed since the lead's fence was found.
    if file.stream_position().map_err(Error::Read)? != lead_end || !chain.holds_nothing() {
        return Ok(());
    }
    let forks: Option<Vec<Chain>> = (0..split.threads).map(|_| chain.fork()).collect();
    let Some(mut forks) = forks else { return Ok(()) };
    let workers = Workers {
        split,
        meter,
        next_chunk: AtomicU64::new(split.start + split.sizes.chunk as u64),
        turn: Turn::new(lead_end),
        done: Mutex::new(Done { end: lead_end, chain, sink, error: None }),
    };
    let own_fork = forks.pop().expect("there are at least two threads");
    thread::scope(|scope| {
        for fork in forks {
            // If the system has no thread to give, the others do its share.
            let _ = thread::Builder::new().spawn_scoped(scope, || workers.work(fork));
        }
        workers.work(own_fork);
    });
    let done = workers.done.into_inner().unwrap_or_else(PoisonError::into_inner);
    let seek = file.seek(SeekFrom::Start(done.end));
    if let Some(error) = done.error {
        return Err(error);
    }
    seek.map_err(Error::Read)?;
    done.sink.flush()
}

/// What the workers share.
struct Workers<'a, 'd> {
    split: &'a Split<'a>,
    meter: Meter<'a>,
    /// The offset of the next chunk to read.
    next_chunk: AtomicU64,
    /// The offset of the next part to write.
    turn: Turn,
    /// Only the worker whose turn it is takes this lock.
    done: Mutex<Done<'d>>,
}

/// What the parts that have had their turn come to.
struct Done<'a> {
    /// The offset after them.
    end: u64,
    /// The chain that was forked, which keeps the line counts.
    chain: &'a mut Chain,
    sink: &'a mut (dyn Sink + Send),
    error: Option<Error>,
}

impl<'d> Workers<'_, 'd> {
    fn work(&self, mut fork: Chain) {
        let _stop = self.turn.stop_on_drop();
        let mut buffer = self.split.new_buffer();
        fork.last_link().output_buffer().allow(self.split.output_len());
        loop {
            let chunk_len = self.split.sizes.chunk as u64;
            let offset = self.next_chunk.fetch_add(chunk_len, Ordering::Relaxed);
            let Some(part) = self.split.read_part(offset, &mut buffer) else {
                // The parts before this one are still written.
                self.wait_for_parts_before(offset);
                break;
            };
            if self.transform(part, &mut fork).is_break() {
                break;
            }
        }
    }

    fn transform(&self, part: Part<'_>, fork: &mut Chain) -> ControlFlow<()> {
        let len = part.bytes.len();
        let end = part.start + len as u64;
        let result = fork.push(part.bytes, &mut InTurn { workers: self, part_start: part.start });
        let Some(mut done) = self.take_turn(part.start) else { return ControlFlow::Break(()) };
        done.end = end;
        if let Err(error) = result {
            done.error = Some(match error {
                Error::Data(fault) => done.chain.place_fault(fork, fault).into(),
                error => error,
            });
            return ControlFlow::Break(());
        }
        assert!(fork.holds_nothing(), "nothing is held after a fence");
        done.chain.skip_part(fork);
        drop(done);
        self.meter.add(len);
        self.turn.advance_to(end);
        ControlFlow::Continue(())
    }

    /// Waits for the parts before the one at `part_start`. It has no turn if they do not end there:
    /// the workers have stopped, or the file has changed between two reads of an overlap.
    fn take_turn(&self, part_start: u64) -> Option<MutexGuard<'_, Done<'d>>> {
        if self.wait_for_parts_before(part_start) != Some(part_start) {
            return None;
        }
        Some(self.done.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// Waits until the written parts end within an overlap of `offset`, and returns where.
    fn wait_for_parts_before(&self, offset: u64) -> Option<u64> {
        self.turn.wait_for(offset - self.split.sizes.overlap as u64)
    }
}

/// A worker's way to the sink. A push waits for the turn of its part.
struct InTurn<'a, 'd> {
    workers: &'a Workers<'a, 'd>,
    part_start: u64,
}

impl Sink for InTurn<'_, '_> {
    fn push(&mut self, bytes: &mut [u8]) -> Result<(), Error> {
        match self.workers.take_turn(self.part_start) {
            Some(mut done) => done.sink.push(bytes),
            // This only cuts the work short: the error of a part that has no turn is dropped.
            None => Err(Error::Changed),
        }
    }
}
