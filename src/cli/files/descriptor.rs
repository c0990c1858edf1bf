//! Descriptors: reading and writing one in whatever mode it was opened, and finding out whether a
//! path names one.

use std::{
    fs::{self, File},
    io::{self, IsTerminal, Read, Write},
    iter,
    path::{Path, PathBuf},
    sync::atomic::{AtomicU64, Ordering},
    time::Duration,
};

use anyhow::{Result, ensure};

use crate::cli::{
    cleanup,
    driver::Pipe,
    report,
    sys::{self, Direction},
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
    fn is_ready_within(&mut self, time: Duration) -> bool {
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

/// More than any system follows.
const MAX_LINKS: usize = 64;

pub(super) enum Resolved {
    /// One of this process's descriptors, as in `/dev/stdout`.
    Descriptor(File),
    /// A regular file that is named by way of a process, as in `/proc/1/fd/1`. That process would
    /// not see a replacement.
    HeldOpen,
    /// A device, a FIFO or anything else that is no regular file.
    Special,
    /// A regular file or a free name, which is no symbolic link.
    File(PathBuf),
}

/// Follows links one at a time: the last may dangle, and any may name a descriptor.
pub(super) fn resolve(path: &Path) -> Result<Resolved> {
    // The system's own walk comes first, since it refuses loops and links that it must not follow.
    let kind = match sys::kind_at(path) {
        Ok(kind) => Some(kind),
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        Err(error) => return Err(error.into()),
    };
    let is_regular = kind.as_ref().is_some_and(|kind| kind.regular().is_some());
    let paths: Vec<PathBuf> = links_from(path).collect();
    for path in &paths {
        if is_regular && sys::names_descriptor_by_process(path) {
            return Ok(Resolved::HeldOpen);
        }
        if let Some(file) = sys::named_descriptor(path) {
            return Ok(Resolved::Descriptor(file?));
        }
    }
    ensure!(paths.len() < MAX_LINKS, "too many levels of symbolic links");
    if kind.is_some() && !is_regular {
        return Ok(Resolved::Special);
    }
    let last = paths.into_iter().next_back().expect("the first is the path itself");
    ensure!(ends_in_file_name(&last), "this is not the name of a file");
    Ok(Resolved::File(last))
}

/// `path`, then its target if it is a symbolic link, and so on.
pub(super) fn links_from(path: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let target_of = |link: &PathBuf| Some(link.with_file_name(fs::read_link(link).ok()?));
    iter::successors(Some(path.to_owned()), target_of).take(MAX_LINKS)
}

/// `new/` and `new/.` do not, though `Path` gives them the file name `new`.
fn ends_in_file_name(path: &Path) -> bool {
    let text = path.as_os_str().as_encoded_bytes();
    path.file_name().is_some_and(|name| text.ends_with(name.as_encoded_bytes()))
}
