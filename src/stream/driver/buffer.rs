//! The reused input buffer.

use std::ops::Range;

use super::source::Source;
use crate::stream::error::Error;

/// Bytes for each read. Less costs system calls, and more leaves the second-level cache.
pub(in crate::stream) const CHUNK: usize = 128 * 1024;

/// A short source then costs less than clearing a whole chunk would.
const FIRST_READ: usize = 8 * 1024;

/// The system copies fastest to an address that is aligned like the file offset.
pub(super) const ALIGN: usize = 64;

/// Room for one read, at an aligned address.
pub(in crate::stream) struct ReadBuffer {
    allocation: Vec<u8>,
    aligned: Range<usize>,
    /// The length that it takes on before the next read.
    next_len: usize,
    max_len: usize,
}

impl ReadBuffer {
    pub(in crate::stream) fn new(len: usize) -> ReadBuffer {
        assert!(len > 0, "an empty read would be taken for the end");
        let allocation = vec![0; ALIGN + len];
        let start = allocation.as_ptr().addr().wrapping_neg() % ALIGN;
        ReadBuffer { allocation, aligned: start..start + len, next_len: len, max_len: len }
    }

    /// It is short until a read has filled it, and then takes `max_len` bytes.
    pub(super) fn growing(max_len: usize) -> ReadBuffer {
        ReadBuffer { max_len, ..ReadBuffer::new(FIRST_READ.min(max_len)) }
    }

    pub(super) fn as_mut_slice(&mut self) -> &mut [u8] {
        &mut self.allocation[self.aligned.clone()]
    }

    /// The bytes of one read, or `None` at the end of `source`.
    pub(in crate::stream) fn read_from(
        &mut self,
        source: &mut dyn Source,
    ) -> Result<Option<&mut [u8]>, Error> {
        if self.next_len > self.aligned.len() {
            *self = ReadBuffer::new(self.next_len);
        }
        let len = source.read_some(self.as_mut_slice())?;
        if len == self.aligned.len() {
            self.next_len = self.max_len;
        }
        Ok((len > 0).then(|| &mut self.as_mut_slice()[..len]))
    }
}
