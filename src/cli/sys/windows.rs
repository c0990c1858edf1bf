//! What the program needs of Windows. Where std has nothing, a safeguard is absent: see the
//! platform notes in `docs/files.md`.

use std::{
    fs::{File, Metadata},
    io,
    os::windows::io::AsHandle,
    path::Path,
};

use super::types::{Access, Direction, FileId};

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

pub(crate) fn is_pipe(metadata: &Metadata) -> bool {
    !metadata.is_file()
}

pub(crate) fn wait_until_ready(_: &File, _: Direction) -> io::Result<()> {
    std::thread::sleep(std::time::Duration::from_millis(1));
    Ok(())
}

pub(crate) fn grow_pipe(_: &File) {}

pub(crate) fn die_on_closed_pipe() {}

pub(crate) fn fail_on_size_limit() {}

pub(crate) fn watch_signals(_: fn()) -> io::Result<()> {
    Ok(())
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

pub(crate) fn copy_mode(from: &Metadata, to: &File) -> io::Result<()> {
    to.set_permissions(from.permissions())
}

pub(crate) fn copy_attributes(_: &Path, _: &File) -> io::Result<()> {
    Ok(())
}

pub(crate) fn start_write_back(_: &File) {}

pub(crate) fn sync_directory(_: &Path) -> io::Result<()> {
    Ok(())
}
