//! Transforming parts on several threads, and writing them in order.
//!
//! A worker cuts its part at the first fence and at the last. It transforms the *body* between
//! them with a fork of the chain, while the other workers do theirs. Then, in its turn, it gives the
//! bytes before the body to the chain itself, writes the body's output while that is still in its
//! cache, and gives the chain the bytes after the body.
//!
//! So after each turn, the chain is just where one thread would have it. A part with no fence, or a
//! worker with no fork, gives all its bytes to the chain. Then only the reading is shared.

use std::{
    ops::{ControlFlow, Range},
    thread,
};

use super::{
    in_turn::{InTurn, SharedStream},
    meter::Meter,
    parts::{Next, Part, Parts},
};
use crate::stream::{chain::Chain, error::Error, fence::ChainFences, sink::Sink};

/// The bytes of output that all workers together may gather.
const OUTPUT_OF_ALL_WORKERS: usize = 2 * 1024 * 1024;

/// What the workers share.
pub(super) struct Workers<'a, 's> {
    pub(super) parts: &'a dyn Parts,
    pub(super) part_len: usize,
    pub(super) fences: &'a ChainFences,
    pub(super) meter: Meter<'a>,
    pub(super) stream: &'a SharedStream<'s>,
}

impl Workers<'_, '_> {
    /// Runs a worker for each entry of `forks`, one of them on this thread, until the parts end.
    pub(super) fn run(&self, mut forks: Vec<Option<Chain>>) {
        // Once its output is full, a worker must wait for its turn, and the rest of its part runs
        // alone. Three times a part is enough for keypad presses.
        let output_len = (3 * self.part_len).min(OUTPUT_OF_ALL_WORKERS / forks.len());
        for fork in forks.iter_mut().flatten() {
            fork.last_link().output_buffer().allow(output_len);
        }
        let own_fork = forks.pop().expect("there are at least two threads");
        thread::scope(|scope| {
            for fork in forks {
                // If the system has no thread to give, the others do its share.
                let _ = thread::Builder::new().spawn_scoped(scope, || self.work(fork));
            }
            self.work(own_fork);
        });
    }

    fn work(&self, mut fork: Option<Chain>) {
        let _stop = self.stream.turn.stop_on_drop();
        let mut buffer = Part::new_buffer(self.part_len);
        loop {
            let part = match self.parts.next(&mut buffer) {
                Next::Part(part) => part,
                Next::NoPartAt(offset) => {
                    // The parts before it are still written.
                    self.stream.turn.wait_for(offset);
                    return;
                }
            };
            if self.transform(part, fork.as_mut()).is_break() {
                return;
            }
        }
    }

    fn transform(&self, part: Part<'_>, fork: Option<&mut Chain>) -> ControlFlow<()> {
        let len = part.bytes.len();
        let last_byte = part.bytes[len - 1];
        let mut in_turn = self.stream.for_part(part.start, part.byte_before);
        let mut result = if let Some(fork) = fork
            && let Some(body) = self.body_of(&part)
        {
            self.push_with_fork(part, body, fork, &mut in_turn)
        } else {
            in_turn.push_to_chain(part.bytes)
        };
        if self.parts.may_wait() {
            result = result.and_then(|()| in_turn.flush());
        }
        in_turn.finish(len, last_byte, result)?;
        self.meter.add(len);
        ControlFlow::Continue(())
    }

    fn body_of(&self, part: &Part<'_>) -> Option<Range<usize>> {
        let follows_fence = self.fences.contains(part.byte_before);
        let start = if follows_fence { 0 } else { self.fences.after_first(part.bytes)? };
        let len = self.fences.after_last(&part.bytes[start..])?;
        Some(start..start + len)
    }

    fn push_with_fork<'p>(
        &self,
        part: Part<'p>,
        body: Range<usize>,
        fork: &mut Chain,
        in_turn: &mut InTurn<'p, '_>,
    ) -> Result<(), Error> {
        let (before, rest) = part.bytes.split_at_mut(body.start);
        let (body, after) = rest.split_at_mut(body.len());
        let first_fence = before.last().copied().unwrap_or(part.byte_before);
        let last_fence = body[body.len() - 1];
        in_turn.first_bytes = before;
        fork.resume_after(first_fence, self.fences);
        let result = fork.push(body, in_turn);
        let chain = &mut in_turn.stream()?.chain;
        match result {
            Ok(()) => chain.skip_part(fork),
            Err(Error::Data(fault)) => return Err(chain.place_fault(fork, fault).into()),
            Err(error) => return Err(error),
        }
        chain.resume_after(last_fence, self.fences);
        in_turn.push_to_chain(after)
    }
}
