//! Descriptors that the program was started with.

use std::{
    fs::{File, Metadata},
    io,
    os::{
        fd::{AsFd, AsRawFd, FromRawFd, IntoRawFd, RawFd},
        unix::fs::FileTypeExt,
    },
    path::{Path, PathBuf},
    time::Duration,
};

use rustix::{
    event::{PollFd, PollFlags, Timespec, poll},
    fs::{OFlags, fcntl_getfl},
};

use crate::cli::sys::types::{Direction, FileKind};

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

/// Whether `path` names a descriptor that the program was not started with.
#[expect(unsafe_code)]
pub(crate) fn names_closed_descriptor(path: &Path) -> bool {
    let Some(number) = descriptor_number(path) else { return false };
    // SAFETY: `fcntl` accepts any number, and this command only reads its flags.
    let flags = unsafe { libc::fcntl(number, libc::F_GETFD) };
    // All that the program opens is closed on exec, and so none that it has inherited can be.
    flags == -1 || flags & libc::FD_CLOEXEC != 0
}

/// Whether `path` is such as `/proc/1/fd/1`, `/proc/1/task/1/fd/1` or `/proc/thread-self/fd/1`.
pub(crate) fn names_descriptor_by_process(path: &Path) -> bool {
    let Some((_, dir)) = numbered_entry(path) else { return false };
    let is_in_proc = dir.starts_with("/proc") && dir.ends_with("fd");
    let is_spelled_so = path.starts_with("/proc") && !path.starts_with("/proc/self/fd");
    is_in_proc && (is_spelled_so || !lists_own_descriptors(&dir))
}

/// The number of a descriptor of this process that `path` names.
fn descriptor_number(path: &Path) -> Option<RawFd> {
    match path.to_str()? {
        "/dev/stdout" => Some(libc::STDOUT_FILENO),
        "/dev/stderr" => Some(libc::STDERR_FILENO),
        _ => numbered_entry(path)
            .filter(|(_, dir)| lists_own_descriptors(dir))
            .map(|(number, _)| number),
    }
}

/// If the last part of `path` is a number: that, and its directory with all links resolved.
fn numbered_entry(path: &Path) -> Option<(RawFd, PathBuf)> {
    let number = path.file_name()?.to_str()?.parse().ok()?;
    let dir = path.parent()?;
    let dir = if dir.as_os_str().is_empty() { Path::new(".") } else { dir };
    Some((number, dir.canonicalize().ok()?))
}

fn lists_own_descriptors(real_dir: &Path) -> bool {
    let is = |name: &str| Path::new(name).canonicalize().is_ok_and(|real| real == real_dir);
    real_dir.ends_with("fd") && (is("/dev/fd") || is("/proc/self/fd") || is("/proc/thread-self/fd"))
}

/// Dropping a file would lose the error. The descriptor is gone whatever the result.
#[expect(unsafe_code)]
pub(crate) fn close(file: File) -> io::Result<()> {
    // SAFETY: the descriptor is open, and has no other owner.
    match unsafe { libc::close(file.into_raw_fd()) } {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    }
}

pub(crate) fn appends(file: &File) -> bool {
    fcntl_getfl(file).is_ok_and(|flags| flags.contains(OFlags::APPEND))
}

pub(crate) fn kind_of(file: &File) -> io::Result<FileKind> {
    file.metadata().map(kind_from)
}

pub(crate) fn kind_at(path: &Path) -> io::Result<FileKind> {
    path.metadata().map(kind_from)
}

fn kind_from(metadata: Metadata) -> FileKind {
    let file_type = metadata.file_type();
    if file_type.is_file() {
        FileKind::Regular(metadata)
    } else if file_type.is_fifo() || file_type.is_socket() {
        FileKind::Pipe
    } else {
        FileKind::Other
    }
}

pub(crate) fn wait_until_ready(file: &File, direction: Direction) -> io::Result<()> {
    let event = match direction {
        Direction::Read => PollFlags::IN,
        Direction::Write => PollFlags::OUT,
    };
    poll(&mut [PollFd::new(file, event)], None)?;
    Ok(())
}

/// The end of the input counts too.
pub(crate) fn is_readable_within(file: &File, time: Duration) -> bool {
    let timeout = Timespec::try_from(time).expect("the time is short");
    poll(&mut [PollFd::new(file, PollFlags::IN)], Some(&timeout)) == Ok(1)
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
