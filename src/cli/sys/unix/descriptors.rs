//! Descriptors that the program was started with.

use std::{
    fs::{File, Metadata},
    io,
    os::{
        fd::{AsFd, AsRawFd, FromRawFd, RawFd},
        unix::fs::FileTypeExt,
    },
    path::Path,
};

use rustix::{
    event::{PollFd, PollFlags, poll},
    fs::{OFlags, fcntl_getfl},
};

use crate::cli::sys::types::Direction;

/// Opens `/dev/null` on each standard stream that is closed, or a file opened later would take
/// its number, and messages would land in it.
pub(crate) fn fill_closed_streams() {
    // A new descriptor gets the lowest number that is free.
    while let Ok(null) = File::options().read(true).write(true).open("/dev/null")
        && null.as_raw_fd() <= libc::STDERR_FILENO
    {
        std::mem::forget(null);
    }
}

/// A standard stream as a plain file: without Rust's buffer, and with the same offset.
pub(crate) fn duplicate(stream: &impl AsFd) -> io::Result<File> {
    Ok(stream.as_fd().try_clone_to_owned()?.into())
}

/// A duplicate of the descriptor that `path` names, if it names one. Opening the path would lose
/// the descriptor's offset and its append mode.
#[expect(unsafe_code)]
pub(crate) fn named_descriptor(path: &Path) -> Option<io::Result<File>> {
    let number = descriptor_number(path)?;
    // SAFETY: `fcntl` accepts any number, and a descriptor that it returns has no other owner.
    Some(unsafe {
        match libc::fcntl(number, libc::F_DUPFD_CLOEXEC, 3) {
            -1 => Err(io::Error::last_os_error()),
            duplicate => Ok(File::from_raw_fd(duplicate)),
        }
    })
}

fn descriptor_number(path: &Path) -> Option<RawFd> {
    match path.to_str()? {
        "/dev/stdout" => Some(libc::STDOUT_FILENO),
        "/dev/stderr" => Some(libc::STDERR_FILENO),
        _ => {
            let number = path.file_name()?.to_str()?.parse().ok()?;
            let dir = path.parent()?.canonicalize().ok()?;
            let is_in = |name: &str| Path::new(name).canonicalize().is_ok_and(|real| real == dir);
            (is_in("/dev/fd") || is_in("/proc/self/fd")).then_some(number)
        }
    }
}

pub(crate) fn appends(file: &File) -> bool {
    fcntl_getfl(file).is_ok_and(|flags| flags.contains(OFlags::APPEND))
}

pub(crate) fn is_pipe(metadata: &Metadata) -> bool {
    metadata.file_type().is_fifo() || metadata.file_type().is_socket()
}

pub(crate) fn wait_until_ready(file: &File, direction: Direction) -> io::Result<()> {
    let event = match direction {
        Direction::Read => PollFlags::IN,
        Direction::Write => PollFlags::OUT,
    };
    poll(&mut [PollFd::new(file, event)], None)?;
    Ok(())
}

/// Fewer, larger transfers. It fails harmlessly on what is no pipe, or when the quota is spent.
#[cfg(target_os = "linux")]
pub(crate) fn grow_pipe(file: &File) {
    const SIZE: usize = 1024 * 1024;
    if rustix::pipe::fcntl_getpipe_size(file).is_ok_and(|size| size < SIZE) {
        let _ = rustix::pipe::fcntl_setpipe_size(file, SIZE);
    }
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn grow_pipe(_: &File) {}
