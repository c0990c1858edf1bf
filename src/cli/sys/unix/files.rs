//! Creating files, and giving them another's metadata.

use std::{
    ffi::{OsStr, OsString},
    fs::{File, Metadata, Permissions},
    io,
    ops::Range,
    os::{
        fd::AsRawFd,
        unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt, fchown},
    },
    path::Path,
};

use rustix::{
    fs::{AtFlags, CWD, accessat, linkat},
    process::{getegid, geteuid, getgroups},
};
use xattr::FileExt;

use crate::cli::sys::types::{Access, FileId};

const PERMISSION_BITS: u32 = 0o7777;
const SET_USER_ID: u32 = 0o4000;
const SET_GROUP_ID: u32 = 0o2000;

const ACL: &str = "system.posix_acl_access";

/// Attributes that describe the old content, and would be wrong for the new.
const INTEGRITY_ATTRIBUTES: [&str; 2] = ["security.ima", "security.evm"];

pub(crate) fn file_id(metadata: &Metadata) -> Option<FileId> {
    Some(FileId { device: metadata.dev(), inode: metadata.ino() })
}

pub(crate) fn link_count(metadata: &Metadata) -> u64 {
    metadata.nlink()
}

fn creation_mode(access: Access) -> u32 {
    match access {
        Access::OwnerOnly => 0o600,
        Access::AsUmaskAllows => 0o666,
    }
}

pub(crate) fn create_new(path: &Path, access: Access) -> io::Result<File> {
    File::options().write(true).create_new(true).mode(creation_mode(access)).open(path)
}

/// A file in `dir` that has no name until [`link`] gives it one, if the file system has such files.
#[cfg(target_os = "linux")]
pub(crate) fn create_unnamed(dir: &Path, access: Access) -> Option<File> {
    // This lets the tests see what other systems do.
    if cfg!(debug_assertions) && std::env::var_os("XLAT_TEST_NAMED_TEMP").is_some() {
        return None;
    }
    let mut options = File::options();
    options.write(true).custom_flags(libc::O_TMPFILE).mode(creation_mode(access));
    let file = options.open(dir).ok()?;
    let can_be_linked = Path::new(&proc_path(&file)).exists();
    can_be_linked.then_some(file)
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn create_unnamed(_: &Path, _: Access) -> Option<File> {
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
    let group = if now.gid() == from.gid() { Ok(()) } else { fchown(to, None, Some(from.gid())) };
    let user = if now.uid() == from.uid() { Ok(()) } else { fchown(to, Some(from.uid()), None) };
    user.and(group)
}

/// What creating a file in `dir` would give.
pub(crate) fn may_create_in(dir: &Path) -> io::Result<()> {
    use rustix::fs::Access as Right;
    Ok(accessat(CWD, dir, Right::WRITE_OK | Right::EXEC_OK, AtFlags::EACCESS)?)
}

/// What [`copy_owner`] would give for a new file in `dir`.
pub(crate) fn may_copy_owner(from: &Metadata, dir: &Path) -> io::Result<()> {
    let dir = dir.metadata()?;
    let passes_group_on = dir.mode() & SET_GROUP_ID != 0 || cfg!(not(target_os = "linux"));
    let gets_group = passes_group_on && dir.gid() == from.gid();
    let is_member = getgroups()?.into_iter().chain([getegid()]).any(|id| id.as_raw() == from.gid());
    let is_own = geteuid().as_raw() == from.uid() && (gets_group || is_member);
    if is_own || geteuid().is_root() {
        Ok(())
    } else {
        Err(io::Error::from_raw_os_error(libc::EPERM))
    }
}

/// Set-user-ID and set-group-ID never pass to another owner.
pub(crate) fn copy_mode(from: &Metadata, to: &File) -> io::Result<()> {
    let now = to.metadata()?;
    let mut mode = from.mode() & PERMISSION_BITS;
    if now.uid() != from.uid() {
        mode &= !SET_USER_ID;
    }
    if now.gid() != from.gid() {
        mode &= !SET_GROUP_ID;
    }
    to.set_permissions(Permissions::from_mode(mode))?;
    // The system drops some bits without a word.
    if to.metadata()?.mode() & PERMISSION_BITS != mode {
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    Ok(())
}

/// Copies all that it can, and gives the first error.
pub(crate) fn copy_attributes(from: &Path, to: &File) -> io::Result<()> {
    let mut names: Vec<OsString> = match xattr::list(from) {
        Err(error) if error.kind() == io::ErrorKind::Unsupported => return Ok(()),
        Err(error) if error.raw_os_error() == Some(libc::ENOTSUP) => return Ok(()),
        names => names?.collect(),
    };
    names.retain(|name| name != ACL && !INTEGRITY_ATTRIBUTES.iter().any(|other| name == other));
    // The ACL is last, as it may take away the write permission that the others need. Even if the
    // original has none, the directory may have given the new file one, which must go.
    let is_acl_inherited = to.list_xattr()?.any(|name| name == ACL);
    if is_acl_inherited || xattr::get(from, ACL).is_ok_and(|acl| acl.is_some()) {
        names.push(ACL.into());
    }
    // Setting an attribute takes write permission, which the umask may have withheld.
    if !names.is_empty() {
        to.set_permissions(Permissions::from_mode(creation_mode(Access::OwnerOnly)))?;
    }
    let mut result = Ok(());
    for name in &names {
        let copied = copy_attribute(name, from, to);
        result = result.and(copied);
    }
    result
}

fn copy_attribute(name: &OsStr, from: &Path, to: &File) -> io::Result<()> {
    let value = xattr::get(from, name)?;
    if value == to.get_xattr(name)? {
        return Ok(());
    }
    match value {
        Some(value) => to.set_xattr(name, &value),
        None => to.remove_xattr(name),
    }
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

/// Says that these bytes will not be read again. This too is only a hint.
#[cfg(target_os = "linux")]
pub(crate) fn free_cached_pages(file: &File, bytes: Range<u64>) {
    if let Some(len) = std::num::NonZeroU64::new(bytes.end - bytes.start) {
        let _ = rustix::fs::fadvise(file, bytes.start, Some(len), rustix::fs::Advice::DontNeed);
    }
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn free_cached_pages(_: &File, _: Range<u64>) {}

/// On macOS std asks for a full sync, which SMB lacks. A plain one serves then. If the file system
/// has neither, the error is of the kind `Unsupported`.
pub(crate) fn sync(file: &File) -> io::Result<()> {
    let is_unsupported = |error: &io::Error| {
        let numbers = [libc::ENOTSUP, libc::EOPNOTSUPP, libc::EINVAL, libc::ENOTTY, libc::ENOSYS];
        error.raw_os_error().is_some_and(|number| numbers.contains(&number))
    };
    let synced = match file.sync_all() {
        Err(error) if is_unsupported(&error) => {
            rustix::io::retry_on_intr(|| rustix::fs::fsync(file)).map_err(io::Error::from)
        }
        synced => synced,
    };
    synced.map_err(
        |error| if is_unsupported(&error) { io::ErrorKind::Unsupported.into() } else { error },
    )
}

/// A directory that cannot be opened for reading, or does not take a sync, is left to the system.
pub(crate) fn sync_directory(dir: &Path) -> io::Result<()> {
    use io::ErrorKind::{PermissionDenied, Unsupported};
    match File::open(dir).and_then(|dir| sync(&dir)) {
        Err(error) if matches!(error.kind(), PermissionDenied | Unsupported) => Ok(()),
        synced => synced,
    }
}
