//! What the program needs of Windows. Where std has nothing, a safeguard is absent: see the
//! platform notes in `docs/files.md`.

use std::{
    fs::{File, Metadata},
    io,
    os::windows::io::AsHandle,
    path::Path,
};

use crate::cli::descriptor::Direction;

pub(super) fn fill_closed_streams() {}

pub(super) fn duplicate(stream: &impl AsHandle) -> io::Result<File> {
    Ok(stream.as_handle().try_clone_to_owned()?.into())
}

pub(super) fn named_descriptor(_: &Path) -> Option<io::Result<File>> {
    None
}

pub(super) fn appends(_: &File) -> bool {
    false
}

pub(super) fn is_pipe(metadata: &Metadata) -> bool {
    !metadata.is_file()
}

pub(super) fn wait_until_ready(_: &File, _: Direction) -> io::Result<()> {
    std::thread::sleep(std::time::Duration::from_millis(1));
    Ok(())
}

pub(super) fn grow_pipe(_: &File) {}

pub(super) fn die_on_closed_pipe() {}

pub(super) fn fail_on_size_limit() {}

pub(super) fn watch_signals(_: fn()) -> io::Result<()> {
    Ok(())
}

pub(super) fn die_if_signalled(_: impl FnOnce()) {}

pub(super) fn file_id(_: &Metadata) -> Option<(u64, u64)> {
    None
}

pub(super) fn link_count(_: &Metadata) -> u64 {
    1
}

pub(super) fn create_new(path: &Path, _private: bool) -> io::Result<File> {
    File::create_new(path)
}

pub(super) fn create_unnamed(_: &Path, _private: bool) -> Option<File> {
    None
}

pub(super) fn link(_: &File, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

pub(super) fn copy_owner(_: &Metadata, _: &File) -> io::Result<()> {
    Ok(())
}

pub(super) fn copy_mode(from: &Metadata, to: &File) -> io::Result<()> {
    to.set_permissions(from.permissions())
}

pub(super) fn copy_attributes(_: &Path, _: &File) -> io::Result<()> {
    Ok(())
}

pub(super) fn start_write_back(_: &File) {}

pub(super) fn sync_directory(_: &Path) -> io::Result<()> {
    Ok(())
}
