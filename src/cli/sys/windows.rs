//! What the program needs of Windows. Where std has nothing, a safeguard is absent: see the
//! platform notes in `docs/files.md`.

use std::{
    fs::{File, Metadata},
    io,
    ops::Range,
    os::windows::io::AsHandle,
    path::{self, Component, Path, Prefix},
};

use super::types::{Access, Direction, FileId, FileKind};

pub(crate) fn fill_closed_streams() {}

pub(crate) fn duplicate(stream: &impl AsHandle) -> io::Result<File> {
    Ok(stream.as_handle().try_clone_to_owned()?.into())
}

pub(crate) fn named_descriptor(_: &Path) -> Option<io::Result<File>> {
    None
}

pub(crate) fn appends(_: &File) -> bool {
    false
}

/// `File::metadata` fails on a console, and calls a pipe a file. So it is asked only on a disk.
pub(crate) fn kind_of(file: &File) -> io::Result<FileKind> {
    Ok(match winapi_util::file::typ(file) {
        Ok(file_type) if file_type.is_disk() => kind_on_disk(file.metadata()?),
        Ok(file_type) if file_type.is_pipe() => FileKind::Pipe,
        Ok(_) | Err(_) => FileKind::Other,
    })
}

/// The absolute name of `NUL`, `CON` or a named pipe starts with `\\.\`. Such a one is not opened
/// here, since that would use up the pipe.
pub(crate) fn kind_at(path: &Path) -> io::Result<FileKind> {
    if let Some(Component::Prefix(prefix)) = path::absolute(path)?.components().next()
        && let Prefix::DeviceNS(device) = prefix.kind()
        && !device.as_encoded_bytes().ends_with(b":")
    {
        return Ok(FileKind::Other);
    }
    path.metadata().map(kind_on_disk)
}

fn kind_on_disk(metadata: Metadata) -> FileKind {
    if metadata.is_file() { FileKind::Regular(metadata) } else { FileKind::Other }
}

pub(crate) fn names_closed_descriptor(_: &Path) -> bool {
    false
}

pub(crate) fn names_descriptor_by_process(_: &Path) -> bool {
    false
}

pub(crate) fn close(file: File) -> io::Result<()> {
    drop(file);
    Ok(())
}

pub(crate) fn wait_until_ready(_: &File, _: Direction) -> io::Result<()> {
    std::thread::sleep(std::time::Duration::from_millis(1));
    Ok(())
}

/// There is no way to ask, so a pipe is left to one thread.
pub(crate) fn is_readable_within(_: &File, _: std::time::Duration) -> bool {
    false
}

pub(crate) fn grow_pipe(_: &File) {}

pub(crate) fn die_on_closed_pipe() {}

pub(crate) fn fail_on_size_limit() {}

pub(crate) fn end_on_signals_as_first_process() {}

pub(crate) fn catch_signals() -> io::Result<()> {
    Ok(())
}

pub(crate) fn defer_signals(_: bool) {}

pub(crate) fn watch_signals(_: fn()) -> io::Result<()> {
    Ok(())
}

pub(crate) fn is_signalled() -> bool {
    false
}

pub(crate) fn die_if_signalled(_: impl FnOnce()) {}

pub(crate) fn file_id(_: &Metadata) -> Option<FileId> {
    None
}

pub(crate) fn link_count(_: &Metadata) -> u64 {
    1
}

pub(crate) fn create_new(path: &Path, _: Access) -> io::Result<File> {
    File::create_new(path)
}

pub(crate) fn create_unnamed(_: &Path, _: Access) -> Option<File> {
    None
}

pub(crate) fn link(_: &File, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

pub(crate) fn copy_owner(_: &Metadata, _: &File) -> io::Result<()> {
    Ok(())
}

pub(crate) fn may_create_in(_: &Path) -> io::Result<()> {
    Ok(())
}

pub(crate) fn may_copy_owner(_: &Metadata, _: &Path) -> io::Result<()> {
    Ok(())
}

pub(crate) fn copy_mode(from: &Metadata, to: &File) -> io::Result<()> {
    to.set_permissions(from.permissions())
}

pub(crate) fn copy_attributes(_: &Path, _: &File) -> io::Result<()> {
    Ok(())
}

pub(crate) fn start_write_back(_: &File) {}

pub(crate) fn free_cached_pages(_: &File, _: Range<u64>) {}

pub(crate) fn sync(file: &File) -> io::Result<()> {
    const ERROR_INVALID_FUNCTION: i32 = 1;
    const ERROR_NOT_SUPPORTED: i32 = 50;
    file.sync_all().map_err(|error| match error.raw_os_error() {
        Some(ERROR_INVALID_FUNCTION | ERROR_NOT_SUPPORTED) => io::ErrorKind::Unsupported.into(),
        _ => error,
    })
}

pub(crate) fn sync_directory(_: &Path) -> io::Result<()> {
    Ok(())
}
