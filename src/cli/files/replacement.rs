//! Replacing a file as a whole, or not at all.

use std::{
    ffi::OsStr,
    fs::{File, Metadata},
    io,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};

use super::{
    backup::Backup,
    descriptor::Descriptor,
    resolve::{Resolved, resolve},
    temp::{Temp, directory_of},
};
use crate::{
    cli::{
        cleanup::{self, Leftovers},
        report,
        sys::{self, Access},
    },
    stream::driver::Stamp,
};

/// What to do where replacing a file may do harm.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Force {
    Refuse,
    ReplaceAnyway,
}

/// New content for a file. Dropping it leaves the file, and its directory, as they were.
pub(crate) struct Replacement {
    /// As messages show it.
    pub(crate) name: String,
    pub(crate) target: PathBuf,
    /// The target as it was before any reading, if it exists.
    pub(crate) original: Option<Metadata>,
    backup: Option<Backup>,
    force: Force,
    temp: Temp,
}

impl Replacement {
    /// For a regular file that exists.
    pub(crate) fn in_place(
        path: &Path,
        backup_suffix: Option<&OsStr>,
        force: Force,
    ) -> Result<Replacement> {
        path.metadata()?;
        let Resolved::File(target) = resolve(path)? else {
            bail!("--in-place needs a regular file");
        };
        Replacement::begin(target, report::file_name(path), backup_suffix, force)
    }

    /// Refuses what it can now, and not after an hour of writing. `target` is no symbolic link.
    pub(super) fn begin(
        target: PathBuf,
        name: String,
        backup_suffix: Option<&OsStr>,
        force: Force,
    ) -> Result<Replacement> {
        let original = match target.symlink_metadata() {
            Ok(metadata) => Some(metadata),
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            Err(error) => return Err(error.into()),
        };
        if let Some(original) = &original
            && force == Force::Refuse
        {
            check_replaceable(original)?;
        }
        let backup = backup_suffix.map(|suffix| Backup::plan(&target, suffix)).transpose()?;
        // The original may be secret, and its mode is copied only at the end.
        let access = if original.is_some() { Access::OwnerOnly } else { Access::AsUmaskAllows };
        let dir = directory_of(&target);
        let temp = Temp::create(dir, access).with_context(|| {
            format!("cannot create a file in the directory {}", report::file_name(dir))
        })?;
        let replacement = Replacement { name, target, original, backup, force, temp };
        if let Some(original) = &replacement.original {
            replacement.check_kept("owner", sys::copy_owner(original, replacement.file()))?;
        }
        Ok(replacement)
    }

    pub(crate) fn descriptor(&self) -> &Descriptor {
        &self.temp.descriptor
    }

    fn file(&self) -> &File {
        &self.temp.descriptor.file
    }

    /// Puts the new content in the file's place, durably.
    pub(crate) fn commit(self) -> Result<()> {
        self.replace().with_context(|| format!("{} is not replaced", self.name))?;
        sys::sync_directory(directory_of(&self.target)).with_context(|| {
            format!("{} is replaced, but its directory cannot be synced", self.name)
        })
    }

    fn replace(&self) -> Result<()> {
        if let Some(original) = &self.original {
            // These come after the data, because a write clears set-user-ID and capabilities.
            let attributes = sys::copy_attributes(&self.target, self.file());
            self.check_kept("extended attributes", attributes)?;
            self.check_kept("mode", sys::copy_mode(original, self.file()))?;
        }
        self.file().sync_all().context("cannot sync the new content")?;
        cleanup::without_signals(|leftovers| self.back_up_and_rename(leftovers))
    }

    fn back_up_and_rename(&self, leftovers: &mut Leftovers) -> Result<()> {
        self.check_unchanged()?;
        if let Some(backup) = &self.backup {
            backup.make(&self.target, || self.check_unchanged())?;
        }
        let renamed = self.temp.rename(&self.target, leftovers);
        if renamed.is_err()
            && let Some(backup) = &self.backup
        {
            backup.remove();
        }
        renamed.context("cannot rename the new content")
    }

    fn check_unchanged(&self) -> Result<()> {
        let Some(original) = &self.original else { return Ok(()) };
        let now = self.target.symlink_metadata();
        let is_unchanged = now.is_ok_and(|now| Stamp::of(&now) == Stamp::of(original));
        ensure!(is_unchanged, "the file changed while it was read");
        Ok(())
    }

    /// Refuses to go on without `what` of the original, unless forced.
    fn check_kept(&self, what: &str, copied: io::Result<()>) -> Result<()> {
        if let Err(error) = copied
            && self.force == Force::Refuse
        {
            let reason = report::os_reason(&error);
            bail!("the file's {what} cannot be kept ({reason}); --force replaces it anyway");
        }
        Ok(())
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
