//! Reading and writing a descriptor that someone else opened, in whatever mode.

use std::{
    fs::File,
    io::{self, Read, Write},
    sync::atomic::{AtomicU64, Ordering},
};

use super::sys;

/// A stream is long once this much has passed.
const LONG_STREAM: u64 = 512 * 1024;

#[derive(Clone, Copy)]
pub(crate) enum Direction {
    Read,
    Write,
}

/// A file that is waited on if it is non-blocking, and grown if it is a busy pipe.
pub(super) struct Descriptor {
    pub(super) file: File,
    passed: AtomicU64,
}

impl Descriptor {
    pub(super) fn new(file: File) -> Descriptor {
        Descriptor { file, passed: AtomicU64::new(0) }
    }

    fn transfer(
        &self,
        direction: Direction,
        mut call: impl FnMut(&File) -> io::Result<usize>,
    ) -> io::Result<usize> {
        let len = loop {
            match call(&self.file) {
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {
                    sys::wait_until_ready(&self.file, direction)?;
                }
                result => break result?,
            }
        };
        // A larger pipe draws on a quota for each user, so a short stream leaves it alone.
        let before = self.passed.fetch_add(len as u64, Ordering::Relaxed);
        if before < LONG_STREAM && before + len as u64 >= LONG_STREAM {
            sys::grow_pipe(&self.file);
        }
        Ok(len)
    }
}

impl Read for Descriptor {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.transfer(Direction::Read, |mut file| file.read(buffer))
    }
}

impl Write for &Descriptor {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.transfer(Direction::Write, |mut file| file.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
