//! A regular file that is to be replaced or made, and the checks that can come before any writing.

use std::{
    ffi::OsStr,
    fs::Metadata,
    io,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};

use super::{
    backup::Backup,
    force::Force,
    resolve::{Resolved, resolve},
    temp::directory_of,
};
use crate::cli::{report, sys};

#[derive(Clone)]
pub(crate) struct TargetFile {
    /// As messages show it.
    pub(crate) name: String,
    /// It is no symbolic link.
    pub(crate) path: PathBuf,
    /// The file as it was before any reading, if it exists.
    pub(crate) original: Option<Metadata>,
}

impl TargetFile {
    /// For a regular file that exists.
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

    pub(super) fn directory(&self) -> &Path {
        directory_of(&self.path)
    }

    /// Refuses what it can now, and not after an hour of writing.
    pub(super) fn check(
        &self,
        backup_suffix: Option<&OsStr>,
        force: Force,
    ) -> Result<Option<Backup>> {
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

    pub(super) fn cannot_create(&self) -> String {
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
