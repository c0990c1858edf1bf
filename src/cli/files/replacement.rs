//! Replacing a file as a whole, or not at all.

use std::{ffi::OsStr, fs::File};

use anyhow::{Context, Result, ensure};

use super::{backup::Backup, descriptor::Descriptor, force::Force, target::TargetFile, temp::Temp};
use crate::{
    cli::{
        cleanup::{self, Leftovers},
        sys::{self, Access},
    },
    stream::driver::Stamp,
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
