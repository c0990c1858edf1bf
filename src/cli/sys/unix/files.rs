//! Creating files, and giving them another's metadata.

use std::{
    ffi::OsString,
    fs::{File, Metadata, Permissions},
    io,
    os::{
        fd::AsRawFd,
        unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt, fchown},
    },
    path::Path,
};

use rustix::fs::{AtFlags, CWD, linkat};
use xattr::FileExt;

/// A device and an inode.
pub(crate) type FileId = (u64, u64);

pub(crate) fn file_id(metadata: &Metadata) -> Option<FileId> {
    Some((metadata.dev(), metadata.ino()))
}

pub(crate) fn link_count(metadata: &Metadata) -> u64 {
    metadata.nlink()
}

fn creation_mode(private: bool) -> u32 {
    if private { 0o600 } else { 0o666 }
}

pub(crate) fn create_new(path: &Path, private: bool) -> io::Result<File> {
    File::options().write(true).create_new(true).mode(creation_mode(private)).open(path)
}

/// A file in `dir` that has no name until [`link`] gives it one, if that is to be had there.
#[cfg(target_os = "linux")]
pub(crate) fn create_unnamed(dir: &Path, private: bool) -> Option<File> {
    // This lets the tests see what other systems do.
    if cfg!(debug_assertions) && std::env::var_os("XLAT_TEST_NAMED_TEMP").is_some() {
        return None;
    }
    let mut options = File::options();
    let file =
        options.write(true).custom_flags(libc::O_TMPFILE).mode(creation_mode(private)).open(dir);
    file.ok().filter(|file| Path::new(&proc_path(file)).exists())
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn create_unnamed(_: &Path, _: bool) -> Option<File> {
    None
}

pub(crate) fn link(unnamed: &File, path: &Path) -> io::Result<()> {
    Ok(linkat(CWD, proc_path(unnamed), CWD, path, AtFlags::SYMLINK_FOLLOW)?)
}

fn proc_path(file: &File) -> String {
    format!("/proc/self/fd/{}", file.as_raw_fd())
}

/// Where the user cannot be kept, the group still may be.
pub(crate) fn copy_owner(from: &Metadata, to: &File) -> io::Result<()> {
    let now = to.metadata()?;
    let group = (now.gid() != from.gid()).then(|| fchown(to, None, Some(from.gid())));
    let user = (now.uid() != from.uid()).then(|| fchown(to, Some(from.uid()), None));
    user.into_iter().chain(group).collect()
}

/// Set-user-ID and set-group-ID never pass to another owner.
pub(crate) fn copy_mode(from: &Metadata, to: &File) -> io::Result<()> {
    let now = to.metadata()?;
    let mut mode = from.mode() & 0o7777;
    mode &= if now.uid() == from.uid() { !0 } else { !0o4000 };
    mode &= if now.gid() == from.gid() { !0 } else { !0o2000 };
    to.set_permissions(Permissions::from_mode(mode))?;
    // The system drops some bits without a word.
    match to.metadata()?.mode() & 0o7777 == mode {
        true => Ok(()),
        false => Err(io::ErrorKind::PermissionDenied.into()),
    }
}

/// Copies all that it can, and gives the first error.
pub(crate) fn copy_attributes(from: &Path, to: &File) -> io::Result<()> {
    const ACL: &str = "system.posix_acl_access";
    let mut names: Vec<OsString> = match xattr::list(from) {
        Err(error) if error.kind() == io::ErrorKind::Unsupported => return Ok(()),
        Err(error) if error.raw_os_error() == Some(libc::ENOTSUP) => return Ok(()),
        names => names?.collect(),
    };
    // The ACL is last, as it may take the write permission that the others need. It is looked at
    // even if the original has none, since the directory may have given the new file one. The
    // integrity attributes describe the old content.
    names.retain(|name| ![ACL, "security.ima", "security.evm"].iter().any(|other| name == other));
    let is_inherited = to.list_xattr()?.any(|name| name == ACL);
    let has_acl = is_inherited || xattr::get(from, ACL).is_ok_and(|acl| acl.is_some());
    names.extend(has_acl.then(|| ACL.into()));
    // Setting an attribute takes write permission, which the umask may have withheld.
    if !names.is_empty() {
        to.set_permissions(Permissions::from_mode(creation_mode(true)))?;
    }
    let copy = |name: &OsString| match xattr::get(from, name)? {
        value if value == to.get_xattr(name)? => Ok(()),
        Some(value) => to.set_xattr(name, &value),
        None => to.remove_xattr(name),
    };
    names.iter().map(copy).fold(Ok(()), Result::and)
}

/// Starts writing the changed pages to the disk. This is only a hint: as it waits for nothing, a
/// write that fails is still reported by the next sync.
#[cfg(target_os = "linux")]
#[expect(unsafe_code)]
pub(crate) fn start_write_back(file: &File) {
    // SAFETY: the call takes no pointer, and the descriptor is open.
    unsafe { libc::sync_file_range(file.as_raw_fd(), 0, 0, libc::SYNC_FILE_RANGE_WRITE) };
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn start_write_back(_: &File) {}

/// A directory that cannot be opened for reading, or does not take a sync, is left to the system.
pub(crate) fn sync_directory(dir: &Path) -> io::Result<()> {
    use io::ErrorKind::{InvalidInput, PermissionDenied, Unsupported};
    match File::open(dir).and_then(|dir| dir.sync_all()) {
        Err(error) if matches!(error.kind(), PermissionDenied | InvalidInput | Unsupported) => {
            Ok(())
        }
        synced => synced,
    }
}
