//! Freeing a file's old content from the page cache while its new content is written.
//!
//! Else the cache would hold both. That pushes other files out of it, and in a virtual machine
//! fresh pages can cost more than the disk does.

use std::{
    fs::File,
    io::{self, Write},
};

use crate::cli::{files::Replacement, progress::Progress, sys};

/// Pages are freed once this many bytes can be.
const STEP: u64 = 8 * 1024 * 1024;

/// Frees as much of the old file as has been written of the new, but none that is still to be read.
pub(super) struct Recycling<'a> {
    replacement: Replacement,
    old: File,
    progress: &'a Progress,
    /// What `progress` had counted before the old file was read.
    done_before: u64,
    written: u64,
    freed: u64,
}

impl<'a> Recycling<'a> {
    pub(super) fn new(
        replacement: Replacement,
        old: File,
        progress: &'a Progress,
        done_before: u64,
    ) -> Recycling<'a> {
        Recycling { replacement, old, progress, done_before, written: 0, freed: 0 }
    }

    pub(super) fn into_replacement(self) -> Replacement {
        self.replacement
    }
}

impl Write for Recycling<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let len = self.replacement.descriptor().write(bytes)?;
        self.written += len as u64;
        let read = self.progress.done() - self.done_before;
        let end = self.written.min(read) / STEP * STEP;
        if end > self.freed {
            sys::free_cached_pages(&self.old, self.freed..end);
            self.freed = end;
        }
        Ok(len)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
