//! Keeping the original of a file that is replaced.

use std::{
    ffi::OsStr,
    fs::{self, File},
    io,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail};

use super::{
    force::Force,
    temp::{self, directory_of},
};
use crate::cli::{report, sys};

pub(super) struct Backup {
    path: PathBuf,
}

impl Backup {
    /// Checks that the name is free, and makes nothing yet.
    pub(super) fn plan(original: &Path, suffix: &OsStr) -> Result<Backup> {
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
    pub(super) fn make(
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
        let (mut copy, temp) = temp::builder().tempfile_in(directory_of(&self.path))?.into_parts();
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

    /// For a backup whose original was not replaced after all.
    pub(super) fn remove(&self) {
        let _ = fs::remove_file(&self.path);
    }

    fn failure(&self) -> String {
        format!("cannot make the backup {}", report::file_name(&self.path))
    }
}
