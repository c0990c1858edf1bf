//! Handing out the *parts* of a file or a pipe, one read each, to the threads that ask.

use std::{
    fs::File,
    io::Read,
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicU64, Ordering},
    },
    time::Duration,
};

use super::{
    buffer::{ALIGN, ReadBuffer},
    source::Source,
};
use crate::stream::error::Error;

/// A pipe that gives nothing for so long is left to one thread again. A thread must not wait in a
/// read, since it could not be told there that another has found a fault.
const PATIENCE: Duration = Duration::from_millis(20);

/// A stream that can say whether a read would have to wait.
pub(crate) trait Pipe: Read + Send {
    /// Whether bytes or the end are there to be read, or come within `time`.
    fn is_ready_within(&self, time: Duration) -> bool;
}

pub(super) trait Parts: Sync {
    /// Reads the next part into `buffer`, which [`Part::new_buffer`] has made.
    fn next<'a>(&self, buffer: &'a mut ReadBuffer) -> Next<'a>;

    /// Whether the next part may have to be waited for, so that no output may be kept back.
    fn may_wait(&self) -> bool;
}

/// Offsets count from the start of the first part.
pub(super) enum Next<'a> {
    Part(Part<'a>),
    /// What comes from this offset on is left to one thread.
    NoPartAt(u64),
}

pub(super) struct Part<'a> {
    pub(super) start: u64,
    pub(super) byte_before: u8,
    /// There is at least one.
    pub(super) bytes: &'a mut [u8],
}

impl Part<'_> {
    /// It has room for the byte before a part, and keeps the part itself aligned.
    pub(super) fn new_buffer(part_len: usize) -> ReadBuffer {
        ReadBuffer::new(ALIGN + part_len)
    }
}

/// Each thread reads at an offset of its own. The first part that cannot be read whole is left to
/// one thread, and with it the end of the file, a file that shrinks, and a read error.
pub(super) struct FileParts<'a> {
    file: &'a File,
    /// Where the first part is in the file. It is not at the very start.
    origin: u64,
    next_start: AtomicU64,
}

impl<'a> FileParts<'a> {
    pub(super) fn new(file: &'a File, origin: u64) -> FileParts<'a> {
        FileParts { file, origin, next_start: AtomicU64::new(0) }
    }
}

impl Parts for FileParts<'_> {
    fn next<'a>(&self, buffer: &'a mut ReadBuffer) -> Next<'a> {
        let room = &mut buffer.as_mut_slice()[ALIGN - 1..];
        let part_len = room.len() - 1;
        let start = self.next_start.fetch_add(part_len as u64, Ordering::Relaxed);
        match read_exactly(self.file, room, self.origin + start - 1) {
            Some(()) => Next::Part(Part { start, byte_before: room[0], bytes: &mut room[1..] }),
            None => Next::NoPartAt(start),
        }
    }

    fn may_wait(&self) -> bool {
        false
    }
}

/// Fills `buffer` from `offset`, and leaves the file's own offset alone.
#[cfg(unix)]
fn read_exactly(file: &File, buffer: &mut [u8], offset: u64) -> Option<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, buffer, offset).ok()
}

/// Elsewhere such a read moves the file's offset, so a file is left to one thread.
#[cfg(not(unix))]
fn read_exactly(_: &File, _: &mut [u8], _: u64) -> Option<()> {
    None
}

/// The threads read one after another, until the pipe pauses, ends or fails.
pub(super) struct PipeParts<'a>(Mutex<PipeReader<'a>>);

struct PipeReader<'a> {
    pipe: &'a mut dyn Pipe,
    next_start: u64,
    last_byte: u8,
    /// Once it is set, there are no more parts.
    stop: Option<Result<PipeState, Error>>,
}

#[derive(PartialEq, Eq)]
pub(super) enum PipeState {
    Open,
    Ended,
}

impl<'a> PipeParts<'a> {
    /// `last_byte` is the last one that was read.
    pub(super) fn new(pipe: &'a mut dyn Pipe, last_byte: u8) -> PipeParts<'a> {
        PipeParts(Mutex::new(PipeReader { pipe, next_start: 0, last_byte, stop: None }))
    }

    /// What came after the last part.
    pub(super) fn finish(self) -> Result<PipeState, Error> {
        let reader = self.0.into_inner().unwrap_or_else(PoisonError::into_inner);
        reader.stop.unwrap_or(Ok(PipeState::Open))
    }
}

impl Parts for PipeParts<'_> {
    fn next<'a>(&self, buffer: &'a mut ReadBuffer) -> Next<'a> {
        let mut reader = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let start = reader.next_start;
        let byte_before = reader.last_byte;
        match reader.read(&mut buffer.as_mut_slice()[ALIGN..]) {
            Some(bytes) => Next::Part(Part { start, byte_before, bytes }),
            None => Next::NoPartAt(start),
        }
    }

    fn may_wait(&self) -> bool {
        true
    }
}

impl PipeReader<'_> {
    fn read<'a>(&mut self, room: &'a mut [u8]) -> Option<&'a mut [u8]> {
        if self.stop.is_some() {
            return None;
        }
        if !self.pipe.is_ready_within(PATIENCE) {
            self.stop = Some(Ok(PipeState::Open));
            return None;
        }
        match self.pipe.read_some(room) {
            Ok(0) => self.stop = Some(Ok(PipeState::Ended)),
            Err(error) => self.stop = Some(Err(error)),
            Ok(len) => {
                self.next_start += len as u64;
                self.last_byte = room[len - 1];
                return Some(&mut room[..len]);
            }
        }
        None
    }
}
