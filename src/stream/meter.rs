//! Counting the work done, for a progress bar that another thread draws.

use std::{
    io::{self, Read},
    sync::atomic::{AtomicU64, Ordering},
};

#[derive(Clone, Copy)]
pub(super) struct Meter<'a> {
    pub(super) total: Option<&'a AtomicU64>,
    /// How often each byte is read.
    pub(super) passes: u64,
}

impl Meter<'_> {
    pub(super) fn add(self, len: usize) {
        if let Some(total) = self.total {
            total.fetch_add(len as u64 / self.passes, Ordering::Relaxed);
        }
    }
}

pub(super) struct Metered<'a> {
    pub(super) reader: &'a mut dyn Read,
    pub(super) meter: Meter<'a>,
}

impl Read for Metered<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.reader.read(buffer).inspect(|&len| self.meter.add(len))
    }
}
