//! Transforming the *parts* of a source on several threads, and writing them in order.
//!
//! A part is what one read gives. A worker cuts its part at the first fence and at the last. It
//! transforms the *body* between them with a fork of the chain, while the other workers do theirs.
//! Then, in its turn, it gives the bytes before the body to the chain itself, writes the body's
//! output while that is still in its cache, and gives the chain the bytes after the body.
//!
//! So after each turn, the chain is just where one thread would have it. A part with no fence, or a
//! worker with no fork, gives all its bytes to the chain. Then only the reading is shared.
//!
//! Some fences are only guesses: an LF of CSV may be inside quotes. A worker then transforms a copy
//! of its body, and keeps the output back. In its turn it checks that both fences have held, and if
//! not, it gives the body to the chain after all.

use std::{
    mem,
    ops::{ControlFlow, Range},
    sync::{Mutex, MutexGuard, PoisonError},
};

use super::{
    chain::{Chain, ChainFences},
    copy::OnRead,
    cores::run_on_cores,
    error::Error,
    io::{ALIGN, ReadBuffer},
    parts::{Pace, Part, PartLen, Parts},
    stage::{LimitedSink, Sink},
    turn::Turn,
};

/// The bytes of output that all workers together may gather.
const OUTPUT_OF_ALL_WORKERS: usize = 2 * 1024 * 1024;

/// What the workers share.
pub(super) struct Workers<'a, 's> {
    pub(super) parts: &'a dyn Parts,
    pub(super) part_len: usize,
    pub(super) fences: &'a ChainFences,
    pub(super) on_read: OnRead<'a>,
    pub(super) stream: &'a SharedStream<'s>,
}

impl Workers<'_, '_> {
    /// Runs a worker for each entry of `forks`, one of them on this thread, until the parts end.
    pub(super) fn run(&self, forks: Vec<Option<Chain>>) {
        // Once its output is full, a worker must wait for its turn, and the rest of its part runs
        // alone. Three times a part is enough for keypad presses.
        let output_len = (3 * self.part_len).min(OUTPUT_OF_ALL_WORKERS / forks.len());
        run_on_cores(forks, |chain| {
            self.work(chain.and_then(|chain| Fork::new(chain, output_len)))
        });
    }

    fn work(&self, mut fork: Option<Fork>) {
        let _stop = self.stream.turn.stop_on_drop();
        // There is room for the byte before a part, and the part itself stays aligned.
        let mut buffer = ReadBuffer::new(ALIGN + self.part_len);
        let mut part_len = PartLen::new(self.part_len);
        loop {
            match self.parts.next(&mut buffer.as_mut_slice()[ALIGN - 1..ALIGN + part_len.get()]) {
                Ok(part) => match self.transform(part, fork.as_mut()) {
                    ControlFlow::Continue(pace) => part_len.follow(pace),
                    ControlFlow::Break(()) => return,
                },
                Err(end) => {
                    // The parts before the end are still written.
                    self.stream.turn.wait_for(end);
                    return;
                }
            }
        }
    }

    fn transform(&self, part: Part<'_>, fork: Option<&mut Fork>) -> ControlFlow<(), Pace> {
        let len = part.bytes.len();
        let last_byte = part.bytes[len - 1];
        let mut in_turn = self.stream.for_part(part.start, part.byte_before);
        let body = fork.as_ref().and_then(|_| self.body_of(&part));
        let mut result = match (fork, body) {
            (Some(Fork::Sure(fork)), Some(body)) => {
                self.push_with_fork(part, body, fork, &mut in_turn)
            }
            (Some(Fork::Guessing(fork)), Some(body)) => {
                self.push_with_guess(part, body, fork, &mut in_turn)
            }
            _ => in_turn.push_to_chain(part.bytes),
        };
        if self.parts.may_wait() {
            result = result.and_then(|()| in_turn.flush());
        }
        let pace = in_turn.finish(len, last_byte, result)?;
        (self.on_read)(len);
        ControlFlow::Continue(pace)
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

    fn push_with_guess(
        &self,
        part: Part<'_>,
        widest_body: Range<usize>,
        fork: &mut GuessingFork,
        in_turn: &mut InTurn<'_, '_>,
    ) -> Result<(), Error> {
        let byte_before =
            |at: usize| at.checked_sub(1).map_or(part.byte_before, |at| part.bytes[at]);
        let is_fenced = |body: &Range<usize>| {
            body.start <= body.end
                && [body.start, body.end].iter().all(|&at| self.fences.contains(byte_before(at)))
        };
        let body = fork.chain.likely_body(part.bytes).filter(is_fenced).unwrap_or(widest_body);
        let (first_fence, last_fence) = (byte_before(body.start), byte_before(body.end));
        let has_ended_at_fence =
            fork.transform(&part.bytes[body.clone()], first_fence, self.fences);
        in_turn.push_to_chain(&mut part.bytes[..body.start])?;
        let Stream { chain, sink, .. } = in_turn.stream()?;
        if !has_ended_at_fence || !chain.is_at_fence() {
            in_turn.push_to_chain(&mut part.bytes[body.start..])?;
            fork.start_again();
            return Ok(());
        }
        if !fork.output.is_empty() {
            sink.push(&mut fork.output)?;
        }
        chain.skip_part(&mut fork.chain);
        chain.resume_after(last_fence, self.fences);
        in_turn.push_to_chain(&mut part.bytes[body.end..])
    }
}

/// A worker's own copy of the chain.
enum Fork {
    Sure(Chain),
    Guessing(GuessingFork),
}

impl Fork {
    /// `output_len` is how much output it may keep until its turn.
    fn new(mut chain: Chain, output_len: usize) -> Option<Fork> {
        if !chain.guesses_fences() {
            chain.last_link().output_buffer.allow(output_len);
            return Some(Fork::Sure(chain));
        }
        let (input, output) = (Vec::new(), Vec::new());
        let fork = GuessingFork { chain: chain.fork()?, unused: chain, input, output, output_len };
        Some(Fork::Guessing(fork))
    }
}

struct GuessingFork {
    chain: Chain,
    /// The next `chain` is made from this, after a wrong guess.
    unused: Chain,
    /// A stage may overwrite its input, which is needed again after a wrong guess.
    input: Vec<u8>,
    output: Vec<u8>,
    output_len: usize,
}

impl GuessingFork {
    /// Returns whether it has transformed all of `body`, and stands at a fence.
    fn transform(&mut self, body: &[u8], fence_before: u8, fences: &ChainFences) -> bool {
        self.input.clear();
        self.input.extend_from_slice(body);
        self.output.clear();
        self.chain.resume_after(fence_before, fences);
        let mut sink = LimitedSink { bytes: &mut self.output, max_len: self.output_len };
        self.chain.push(&mut self.input, &mut sink).is_ok() && self.chain.is_at_fence()
    }

    fn start_again(&mut self) {
        self.chain = self.unused.fork().expect("it has been forked before");
    }
}

/// The error with which a worker gives up its part. It is never reported.
const CUT_SHORT: Error = Error::Changed;

/// How far the stream has come, and where it goes on.
pub(super) struct Stream<'a> {
    pub(super) chain: &'a mut Chain,
    pub(super) sink: &'a mut (dyn Sink + Send),
    /// The bytes of the parts that have had their turn.
    pub(super) len: u64,
    pub(super) last_byte: u8,
    pub(super) error: Option<Error>,
}

pub(super) struct SharedStream<'a> {
    /// The offset of the next part to write.
    turn: Turn,
    /// Only the worker whose turn it is takes this lock.
    stream: Mutex<Stream<'a>>,
}

impl<'s> SharedStream<'s> {
    pub(super) fn new(stream: Stream<'s>) -> SharedStream<'s> {
        SharedStream { turn: Turn::new(stream.len), stream: Mutex::new(stream) }
    }

    pub(super) fn into_inner(self) -> Stream<'s> {
        self.stream.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    /// The access for the part at the offset `start`, which was read after `byte_before`.
    fn for_part(&self, start: u64, byte_before: u8) -> InTurn<'_, 's> {
        InTurn {
            shared: self,
            start,
            byte_before,
            first_bytes: &mut [],
            stream: None,
            has_waited: false,
        }
    }
}

/// A worker's access to the chain and the sink, which waits for the turn of its part.
struct InTurn<'a, 's> {
    shared: &'a SharedStream<'s>,
    start: u64,
    byte_before: u8,
    /// What the chain gets as soon as the turn has come.
    first_bytes: &'a mut [u8],
    /// This is `None` until the turn has come.
    stream: Option<MutexGuard<'a, Stream<'s>>>,
    has_waited: bool,
}

impl<'a, 's> InTurn<'a, 's> {
    /// Waits for the turn. It fails if there is none, or if the first bytes have ended the run.
    fn stream(&mut self) -> Result<&mut Stream<'s>, Error> {
        if self.stream.is_none() {
            self.has_waited = self.shared.turn.offset() < self.start;
            self.stream = self.wait();
        }
        let Some(stream) = self.stream.as_deref_mut() else { return Err(CUT_SHORT) };
        let first_bytes = mem::take(&mut self.first_bytes);
        if !first_bytes.is_empty() {
            stream.error = stream.chain.push(first_bytes, stream.sink).err();
        }
        if stream.error.is_some() { Err(CUT_SHORT) } else { Ok(stream) }
    }

    fn push_to_chain(&mut self, bytes: &mut [u8]) -> Result<(), Error> {
        let stream = self.stream()?;
        if bytes.is_empty() { Ok(()) } else { stream.chain.push(bytes, stream.sink) }
    }

    /// Ends the turn of a part of `len` bytes, and starts the next one if the run goes on.
    fn finish(self, len: usize, last_byte: u8, result: Result<(), Error>) -> ControlFlow<(), Pace> {
        let Some(mut stream) = self.stream else { return ControlFlow::Break(()) };
        stream.len += len as u64;
        stream.last_byte = last_byte;
        if stream.error.is_none() {
            stream.error = result.err();
        }
        if stream.error.is_some() {
            return ControlFlow::Break(());
        }
        drop(stream);
        let pace = match (self.has_waited, self.shared.turn.is_awaited()) {
            (true, _) => Pace::Ahead,
            (false, true) => Pace::Behind,
            (false, false) => Pace::Even,
        };
        self.shared.turn.advance_to(self.start + len as u64);
        ControlFlow::Continue(pace)
    }

    /// A part has no turn if the workers have stopped, or if the file has changed between the two
    /// reads of the byte before it.
    fn wait(&self) -> Option<MutexGuard<'a, Stream<'s>>> {
        self.shared.turn.wait_for(self.start)?;
        let stream = self.shared.stream.lock().unwrap_or_else(PoisonError::into_inner);
        (stream.last_byte == self.byte_before).then_some(stream)
    }
}

impl Sink for InTurn<'_, '_> {
    fn push(&mut self, bytes: &mut [u8]) -> Result<(), Error> {
        self.stream()?.sink.push(bytes)
    }

    fn flush(&mut self) -> Result<(), Error> {
        self.stream()?.sink.flush()
    }
}
