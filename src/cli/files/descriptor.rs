//! Reading and writing a descriptor that someone else opened, in whatever mode.

use std::{
    fs::File,
    io::{self, IsTerminal, Read, Write},
    sync::atomic::{AtomicU64, Ordering},
    time::Duration,
};

use crate::{
    cli::{
        cleanup, report,
        sys::{self, Direction},
    },
    stream::driver::Pipe,
};

/// A stream is long once this many bytes have been read or written.
const LONG_STREAM: u64 = 512 * 1024;

/// A file that will be synced is sent to the disk in steps of this size.
const WRITE_BACK_STEP: u64 = 8 * 1024 * 1024;

/// A file that is waited on if it is non-blocking, and grown if it is a busy pipe.
pub(crate) struct Descriptor {
    pub(crate) file: File,
    /// The bytes read or written so far.
    transferred: AtomicU64,
    role: Role,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Plain,
    /// An output that messages may share the screen with.
    Terminal,
    /// A temporary file.
    ToBeSynced,
}

impl Descriptor {
    pub(super) fn new(file: File) -> Descriptor {
        Descriptor { file, transferred: AtomicU64::new(0), role: Role::Plain }
    }

    pub(super) fn for_output(file: File) -> Descriptor {
        let role = if file.is_terminal() { Role::Terminal } else { Role::Plain };
        Descriptor { role, ..Descriptor::new(file) }
    }

    /// The disk works while the file is written, so that little is left for the sync.
    pub(super) fn to_be_synced(file: File) -> Descriptor {
        Descriptor { role: Role::ToBeSynced, ..Descriptor::new(file) }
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
        let before = self.transferred.fetch_add(len as u64, Ordering::Relaxed);
        let after = before + len as u64;
        // A larger pipe draws on a quota for each user, so a short stream leaves it alone.
        if before < LONG_STREAM && after >= LONG_STREAM {
            sys::grow_pipe(&self.file);
        }
        if self.role == Role::ToBeSynced && before / WRITE_BACK_STEP < after / WRITE_BACK_STEP {
            sys::start_write_back(&self.file);
        }
        Ok(len)
    }
}

impl Read for Descriptor {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.transfer(Direction::Read, |mut file| file.read(buffer))
    }
}

impl Pipe for Descriptor {
    fn is_ready_within(&self, time: Duration) -> bool {
        sys::is_readable_within(&self.file, time)
    }
}

impl Write for &Descriptor {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let len = self.transfer(Direction::Write, |mut file| file.write(bytes))?;
        match self.role {
            Role::Plain => {}
            Role::Terminal => report::note_output_on_terminal(&bytes[..len]),
            // There may be no thread to do this.
            Role::ToBeSynced => cleanup::obey_signal(),
        }
        Ok(len)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
