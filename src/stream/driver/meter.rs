//! Counting the work done, for a progress bar that another thread draws.

use std::{
    io::{self, Read},
    sync::atomic::{AtomicU64, Ordering},
};

#[derive(Clone, Copy)]
pub(super) struct Meter<'a> {
    /// Grows to the length of the input.
    counter: Option<&'a AtomicU64>,
    /// How often each byte is read.
    passes: u64,
}

impl<'a> Meter<'a> {
    pub(super) fn new(counter: Option<&'a AtomicU64>, passes: usize) -> Meter<'a> {
        assert!(passes > 0);
        Meter { counter, passes: passes as u64 }
    }

    pub(super) fn add(self, len: usize) {
        if let Some(counter) = self.counter {
            counter.fetch_add(len as u64 / self.passes, Ordering::Relaxed);
        }
    }

    /// Counts what is read from `reader`.
    pub(super) fn watch<R: Read>(self, reader: R) -> Metered<'a, R> {
        Metered { reader, meter: self }
    }
}

pub(super) struct Metered<'a, R> {
    reader: R,
    meter: Meter<'a>,
}

impl<R: Read> Read for Metered<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.reader.read(buffer)?;
        self.meter.add(len);
        Ok(len)
    }
}
