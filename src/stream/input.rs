//! The reused input buffer.

use std::io::{self, Read};

use super::MAX_HELD;
use crate::text::UTF8_MARK;

/// Bytes for each read. Less costs system calls, and more leaves the second-level cache.
pub(super) const CHUNK: usize = 128 * 1024;

/// The system copies fastest to an address that is aligned like the file offset.
const ALIGN: usize = 64;

/// A buffer, and the offset in it of `len` bytes that start at an aligned address.
pub(super) fn aligned_buffer(len: usize) -> (Vec<u8>, usize) {
    let buffer = vec![0; ALIGN + len];
    let offset = buffer.as_ptr().addr().wrapping_neg() % ALIGN;
    (buffer, offset)
}

/// Room for one read at an aligned address, with the bytes held from earlier reads just before it.
pub(super) struct Input {
    buffer: Vec<u8>,
    /// The bytes not yet consumed are `start..end`. Those from `fresh` on are of the latest read.
    start: usize,
    fresh: usize,
    end: usize,
    capacity: usize,
}

impl Input {
    /// For reads of about `len` bytes, and of at most [`CHUNK`].
    pub(super) fn new(len: usize) -> Input {
        let capacity = len.clamp(ALIGN, CHUNK);
        let (buffer, offset) = aligned_buffer(MAX_HELD + capacity);
        let fresh = offset + MAX_HELD;
        Input { buffer, start: fresh, fresh, end: fresh, capacity }
    }

    pub(super) fn unconsumed(&mut self) -> &mut [u8] {
        &mut self.buffer[self.start..self.end]
    }

    pub(super) fn consume(&mut self, len: usize) {
        self.start += len;
    }

    pub(super) fn fresh(&self) -> &[u8] {
        &self.buffer[self.fresh..self.end]
    }

    /// Forgets the first `len` fresh bytes.
    pub(super) fn discard_fresh(&mut self, len: usize) {
        self.buffer.copy_within(self.fresh + len..self.end, self.fresh);
        self.end -= len;
    }

    /// Reads once. Returns whether the reader has ended.
    pub(super) fn refill(&mut self, reader: &mut dyn Read) -> io::Result<bool> {
        let start = self.fresh - (self.end - self.start);
        self.buffer.copy_within(self.start..self.end, start);
        (self.start, self.end) = (start, self.fresh);
        self.read_more(reader)
    }

    /// As `refill`, and reads on while the fresh bytes may be the start of a byte order mark.
    pub(super) fn refill_past_mark(&mut self, reader: &mut dyn Read) -> io::Result<bool> {
        let mut ended = self.refill(reader)?;
        let is_undecided = |fresh: &[u8]| {
            matches!(fresh, [0xFE | 0xFF]) || (fresh.len() < 3 && UTF8_MARK.starts_with(fresh))
        };
        while !ended && is_undecided(self.fresh()) {
            ended = self.read_more(reader)?;
        }
        Ok(ended)
    }

    fn read_more(&mut self, reader: &mut dyn Read) -> io::Result<bool> {
        loop {
            match reader.read(&mut self.buffer[self.end..self.fresh + self.capacity]) {
                Ok(len) => {
                    self.end += len;
                    return Ok(len == 0);
                }
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
    }
}
