//! Replacing a file as a whole, or not at all.
//!
//! The target is checked before anything is written. The new content goes to a temporary file,
//! which gets the original's metadata, is synced, and is renamed over it. A backup is made just
//! before that.

use std::{
    ffi::OsStr,
    fs::{self, File, Metadata},
    io,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};
use tempfile::{Builder, TempPath};

use super::descriptor::{Descriptor, Resolved, resolve};
use crate::{
    cli::{
        cleanup::{self, Leftovers},
        report,
        sys::{self, Access},
    },
    stream::threads::Stamp,
};

/// New content for a file. Dropping it leaves the file, and its directory, as they were.
pub(crate) struct Replacement {
    pub(crate) target: TargetFile,
    backup: Option<Backup>,
    force: Force,
    temp: Temp,
}

impl Replacement {
    pub(crate) fn begin(
        target: TargetFile,
        backup_suffix: Option<&OsStr>,
        force: Force,
    ) -> Result<Replacement> {
        let backup = target.check(backup_suffix, force)?;
        // The original may be secret, and its mode is copied only at the end.
        let access =
            if target.original.is_some() { Access::OwnerOnly } else { Access::AsUmaskAllows };
        let temp =
            Temp::create(target.directory(), access).with_context(|| target.cannot_create())?;
        if let Some(original) = &target.original {
            force.check_kept("owner", sys::copy_owner(original, &temp.descriptor().file))?;
        }
        Ok(Replacement { target, backup, force, temp })
    }

    pub(crate) fn descriptor(&self) -> &Descriptor {
        self.temp.descriptor()
    }

    fn file(&self) -> &File {
        &self.descriptor().file
    }

    /// Puts the new content in the file's place, durably.
    pub(crate) fn commit(mut self) -> Result<()> {
        self.replace().with_context(|| format!("{} is not replaced", self.target.name))?;
        sys::sync_directory(self.target.directory()).with_context(|| {
            format!("{} is replaced, but its directory cannot be synced", self.target.name)
        })
    }

    fn replace(&mut self) -> Result<()> {
        if let Some(original) = &self.target.original {
            // These come after the data, because a write clears set-user-ID and capabilities.
            let attributes = sys::copy_attributes(&self.target.path, self.file());
            self.force.check_kept("extended attributes", attributes)?;
            self.force.check_kept("mode", sys::copy_mode(original, self.file()))?;
        }
        self.force.sync(self.file()).context("cannot sync the new content")?;
        cleanup::without_signals(|leftovers| self.back_up_and_rename(leftovers))
    }

    fn back_up_and_rename(&mut self, leftovers: &mut Leftovers) -> Result<()> {
        self.check_unchanged()?;
        if let Some(backup) = &self.backup {
            backup.make(&self.target.path, self.force, || self.check_unchanged())?;
        }
        let renamed = self.temp.close_and_rename(&self.target.path, leftovers);
        if renamed.is_err()
            && let Some(backup) = &self.backup
        {
            backup.remove();
        }
        renamed
    }

    fn check_unchanged(&self) -> Result<()> {
        let Some(original) = &self.target.original else { return Ok(()) };
        let now = self.target.path.symlink_metadata();
        let is_unchanged = now.is_ok_and(|now| Stamp::of(&now) == Stamp::of(original));
        ensure!(is_unchanged, "the file changed while it was read");
        Ok(())
    }
}

#[derive(Clone)]
pub(crate) struct TargetFile {
    /// The name that messages show.
    pub(crate) name: String,
    /// The path, with any symbolic link at its end followed.
    pub(crate) path: PathBuf,
    /// The file as it was before any reading, if it exists.
    pub(crate) original: Option<Metadata>,
}

impl TargetFile {
    /// The target of `--in-place`, which must be a regular file that exists.
    pub(crate) fn existing(path: &Path) -> Result<TargetFile> {
        let Resolved::File(real_path) = resolve(path)? else {
            bail!("--in-place needs a regular file");
        };
        let original = Some(real_path.symlink_metadata()?);
        Ok(TargetFile { name: report::file_name(path), path: real_path, original })
    }

    /// `path` is no symbolic link.
    pub(super) fn new_or_existing(path: PathBuf, name: String) -> io::Result<TargetFile> {
        let original = match path.symlink_metadata() {
            Ok(metadata) => Some(metadata),
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };
        Ok(TargetFile { name, path, original })
    }

    fn directory(&self) -> &Path {
        directory_of(&self.path)
    }

    /// Refuses what it can now, and not after an hour of writing.
    fn check(&self, backup_suffix: Option<&OsStr>, force: Force) -> Result<Option<Backup>> {
        if let Some(original) = &self.original
            && force == Force::Refuse
        {
            check_replaceable(original)?;
        }
        backup_suffix.map(|suffix| Backup::plan(&self.path, suffix)).transpose()
    }

    /// Fails as the start of a replacement would, but makes no file.
    pub(crate) fn rehearse(&self, backup_suffix: Option<&OsStr>, force: Force) -> Result<()> {
        self.check(backup_suffix, force)?;
        sys::may_create_in(self.directory()).with_context(|| self.cannot_create())?;
        let Some(original) = &self.original else { return Ok(()) };
        force.check_kept("owner", sys::may_copy_owner(original, self.directory()))
    }

    fn cannot_create(&self) -> String {
        format!("cannot create a file in the directory {}", report::file_name(self.directory()))
    }
}

fn check_replaceable(original: &Metadata) -> Result<()> {
    let links = sys::link_count(original);
    ensure!(
        links < 2,
        "the file has {links} hard links, and the others would keep the old content; \
         --force replaces it anyway"
    );
    ensure!(
        !original.permissions().readonly(),
        "the file is read-only; --force replaces it anyway"
    );
    Ok(())
}

/// What to do where replacing a file may do harm.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Force {
    Refuse,
    ReplaceAnyway,
}

impl Force {
    /// Refuses to go on without `what` of the original, unless forced.
    fn check_kept(self, what: &str, copied: io::Result<()>) -> Result<()> {
        if let Err(error) = copied
            && self == Force::Refuse
        {
            let reason = report::os_reason(&error);
            bail!("the file's {what} cannot be kept ({reason}); --force replaces it anyway");
        }
        Ok(())
    }

    /// Syncs `file`. If its file system cannot, that is refused, unless forced.
    fn sync(self, file: &File) -> Result<()> {
        match sys::sync(file) {
            Err(error) if error.kind() != io::ErrorKind::Unsupported => Err(error.into()),
            Err(_) if self == Force::Refuse => bail!(
                "the file system has no sync, so a crash could lose both the old and the new; \
                 --force replaces it anyway"
            ),
            Ok(()) | Err(_) => Ok(()),
        }
    }
}

/// Where the system allows, it has no name until it is complete, so not even SIGKILL leaves it
/// behind. Elsewhere its name is in [`Leftovers`], for a signal to remove.
struct Temp {
    /// `None` once it is closed.
    descriptor: Option<Descriptor>,
    /// The name that it has in [`Leftovers`], if any.
    path: Option<PathBuf>,
}

impl Temp {
    fn create(dir: &Path, access: Access) -> io::Result<Temp> {
        sys::catch_signals()?;
        let (file, path) = match sys::create_unnamed(dir, access) {
            Some(file) => (file, None),
            None => create_named(dir, access).map(|(file, path)| (file, Some(path)))?,
        };
        Ok(Temp { descriptor: Some(Descriptor::to_be_synced(file)), path })
    }

    fn descriptor(&self) -> &Descriptor {
        self.descriptor.as_ref().expect("it is not used after the rename")
    }

    /// Some file systems report a failed write only when the file is closed.
    fn close_and_rename(&mut self, target: &Path, leftovers: &mut Leftovers) -> Result<()> {
        const CANNOT_RENAME: &str = "cannot rename the new content";
        let file = self.descriptor.take().expect("it is renamed once").file;
        let mut path = match self.path.take().and_then(|path| leftovers.take_temp(&path)) {
            Some(path) => path,
            // A link cannot replace a file, so an unnamed one has a name of its own for an instant.
            None => link_in(directory_of(target), &file).context(CANNOT_RENAME)?,
        };
        sys::close(file).context("cannot write the new content")?;
        fs::rename(&path, target).context(CANNOT_RENAME)?;
        path.disable_cleanup(true);
        Ok(())
    }
}

fn create_named(dir: &Path, access: Access) -> io::Result<(File, PathBuf)> {
    cleanup::watch_signals();
    cleanup::without_signals(|leftovers| {
        let named = temp_builder().make_in(dir, |path| sys::create_new(path, access))?;
        let (file, temp) = named.into_parts();
        let path = temp.to_path_buf();
        leftovers.temps.push(temp);
        Ok((file, path))
    })
}

fn link_in(dir: &Path, unnamed: &File) -> io::Result<TempPath> {
    Ok(temp_builder().make_in(dir, |path| sys::link(unnamed, path))?.into_temp_path())
}

impl Drop for Temp {
    fn drop(&mut self) {
        if let Some(path) = &self.path {
            cleanup::without_signals(|leftovers| drop(leftovers.take_temp(path)));
        }
    }
}

/// Makes temporary files whose names show where they came from.
fn temp_builder() -> Builder<'static, 'static> {
    let mut builder = Builder::new();
    builder.prefix(".xlat-");
    builder
}

/// Where the temporary file for `target` goes, so that a rename can put it in place.
fn directory_of(target: &Path) -> &Path {
    target.parent().filter(|dir| !dir.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

struct Backup {
    path: PathBuf,
}

impl Backup {
    /// Checks that the name is free, and makes nothing yet.
    fn plan(original: &Path, suffix: &OsStr) -> Result<Backup> {
        let mut path = original.as_os_str().to_owned();
        path.push(suffix);
        let backup = Backup { path: path.into() };
        match backup.path.symlink_metadata() {
            Ok(_) => bail!(
                "the backup {} exists; remove it, or give another suffix",
                report::file_name(&backup.path)
            ),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(backup),
            Err(error) => Err(error).with_context(|| backup.failure()),
        }
    }

    /// A second name for the original costs nothing. Where there are no hard links, it is copied.
    /// That takes time, in which someone may write to it, so `check_unchanged` is called after.
    fn make(
        &self,
        original: &Path,
        force: Force,
        check_unchanged: impl FnOnce() -> Result<()>,
    ) -> Result<()> {
        if fs::hard_link(original, &self.path).is_ok() {
            return Ok(());
        }
        self.copy(original, force, check_unchanged).with_context(|| self.failure())
    }

    fn copy(
        &self,
        original: &Path,
        force: Force,
        check_unchanged: impl FnOnce() -> Result<()>,
    ) -> Result<()> {
        let mut source = File::open(original)?;
        let metadata = source.metadata()?;
        let (mut copy, temp) = temp_builder().tempfile_in(directory_of(&self.path))?.into_parts();
        io::copy(&mut source, &mut copy)?;
        // A file system without links often has none of these either.
        let _ = sys::copy_owner(&metadata, &copy);
        let _ = sys::copy_attributes(original, &copy);
        let _ = sys::copy_mode(&metadata, &copy);
        let _ = metadata.modified().and_then(|time| copy.set_modified(time));
        force.sync(&copy)?;
        sys::close(copy)?;
        check_unchanged()?;
        temp.persist_noclobber(&self.path).map_err(|failure| failure.error)?;
        Ok(())
    }

    /// Removes the backup of an original that was not replaced after all.
    fn remove(&self) {
        let _ = fs::remove_file(&self.path);
    }

    fn failure(&self) -> String {
        format!("cannot make the backup {}", report::file_name(&self.path))
    }
}
