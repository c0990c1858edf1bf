//! A worker's way to the chain and the sink, which waits for the turn of its part.

use std::{
    mem,
    ops::ControlFlow,
    sync::{Mutex, MutexGuard, PoisonError},
};

use super::turn::Turn;
use crate::stream::{chain::Chain, error::Error, sink::Sink};

/// It only makes a worker give up its part, and is never reported.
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
    pub(super) turn: Turn,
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

    /// For the part at the offset `start`, which was read after `byte_before`.
    pub(super) fn for_part(&self, start: u64, byte_before: u8) -> InTurn<'_, 's> {
        InTurn { shared: self, start, byte_before, first_bytes: &mut [], stream: None }
    }
}

pub(super) struct InTurn<'a, 's> {
    shared: &'a SharedStream<'s>,
    start: u64,
    byte_before: u8,
    /// What the chain gets as soon as the turn has come.
    pub(super) first_bytes: &'a mut [u8],
    /// It is there once the turn has come.
    stream: Option<MutexGuard<'a, Stream<'s>>>,
}

impl<'a, 's> InTurn<'a, 's> {
    /// Waits for the turn. It fails if there is none, or if the first bytes have ended the run.
    pub(super) fn stream(&mut self) -> Result<&mut Stream<'s>, Error> {
        if self.stream.is_none() {
            self.stream = self.wait();
        }
        let Some(stream) = self.stream.as_deref_mut() else { return Err(CUT_SHORT) };
        let first_bytes = mem::take(&mut self.first_bytes);
        if !first_bytes.is_empty() {
            stream.error = stream.chain.push(first_bytes, stream.sink).err();
        }
        if stream.error.is_some() { Err(CUT_SHORT) } else { Ok(stream) }
    }

    pub(super) fn push_to_chain(&mut self, bytes: &mut [u8]) -> Result<(), Error> {
        let stream = self.stream()?;
        if bytes.is_empty() { Ok(()) } else { stream.chain.push(bytes, stream.sink) }
    }

    /// Ends the turn of a part of `len` bytes, and starts the next one if the run goes on.
    pub(super) fn finish(
        self,
        len: usize,
        last_byte: u8,
        result: Result<(), Error>,
    ) -> ControlFlow<()> {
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
        self.shared.turn.advance_to(self.start + len as u64);
        ControlFlow::Continue(())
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
