//! Replacing a file as a whole, or not at all.

use std::{
    fs::{self, File, Metadata},
    io,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};

use super::{
    args::OutputArgs,
    cleanup,
    descriptor::Descriptor,
    report, sys,
    temp::{self, Temp},
};
use crate::stream::Stamp;

/// New content for a file. Dropping it leaves the file, and its directory, as they were.
pub(super) struct Replacement {
    /// As messages show it.
    pub(super) name: String,
    pub(super) target: PathBuf,
    /// The target as it was before any reading, if it exists.
    pub(super) original: Option<Metadata>,
    backup: Option<PathBuf>,
    force: bool,
    temp: Temp,
}

impl Replacement {
    /// Refuses what it can now, and not after an hour of writing. `target` is no symbolic link.
    pub(super) fn begin(target: PathBuf, name: String, args: &OutputArgs) -> Result<Replacement> {
        let original = match target.symlink_metadata() {
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            found => Some(found?),
        };
        if let Some(original) = original.as_ref().filter(|_| !args.force) {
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
        }
        let backup = args.backup.as_ref().map(|suffix| {
            let mut path = target.clone().into_os_string();
            path.push(suffix);
            PathBuf::from(path)
        });
        if let Some(backup) = &backup {
            match backup.symlink_metadata() {
                Ok(_) => bail!(
                    "the backup {} exists; remove it, or give another suffix",
                    report::name(backup)
                ),
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                Err(error) => return Err(error).with_context(|| cannot_back_up(backup)),
            }
        }
        let dir = directory_of(&target);
        let temp = Temp::create(dir, original.is_some()).with_context(|| {
            format!("cannot create a file in the directory {}", report::name(dir))
        })?;
        let replacement = Replacement { name, target, original, backup, force: args.force, temp };
        if let Some(original) = &replacement.original {
            replacement.unless_forced("owner", sys::copy_owner(original, replacement.file()))?;
        }
        Ok(replacement)
    }

    pub(super) fn descriptor(&self) -> &Descriptor {
        &self.temp.descriptor
    }

    fn file(&self) -> &File {
        &self.temp.descriptor.file
    }

    /// Puts the new content in the file's place, durably.
    pub(super) fn commit(self) -> Result<()> {
        self.swap().with_context(|| format!("{} is not replaced", self.name))?;
        sys::sync_directory(directory_of(&self.target)).with_context(|| {
            format!("{} is replaced, but its directory cannot be synced", self.name)
        })
    }

    fn swap(&self) -> Result<()> {
        if let Some(original) = &self.original {
            // These come after the data, because a write clears set-user-ID and capabilities.
            self.unless_forced(
                "extended attributes",
                sys::copy_attributes(&self.target, self.file()),
            )?;
            self.unless_forced("mode", sys::copy_mode(original, self.file()))?;
        }
        self.file().sync_all().context("cannot sync the new content")?;
        cleanup::without_signals(|leftovers| {
            self.check_unchanged()?;
            if let Some(backup) = &self.backup {
                self.back_up(backup).with_context(|| cannot_back_up(backup))?;
            }
            self.temp
                .rename(&self.target, leftovers)
                .context("cannot rename the new content")
                .inspect_err(|_| {
                    let _ = self.backup.as_ref().map(fs::remove_file);
                })
        })
    }

    fn check_unchanged(&self) -> Result<()> {
        let Some(original) = &self.original else { return Ok(()) };
        let now = self.target.symlink_metadata().map(|now| Stamp::of(&now));
        ensure!(
            now.is_ok_and(|now| now == Stamp::of(original)),
            "the file changed while it was read"
        );
        Ok(())
    }

    /// A second name for the original costs nothing. Where links are not to be had, it is copied.
    fn back_up(&self, backup: &Path) -> Result<()> {
        if fs::hard_link(&self.target, backup).is_ok() {
            return Ok(());
        }
        let mut source = File::open(&self.target)?;
        let original = source.metadata()?;
        let temp = temp::namer().tempfile_in(directory_of(backup))?;
        let mut copy = temp.as_file();
        io::copy(&mut source, &mut copy)?;
        // A file system without links often has none of these either.
        let _ = sys::copy_owner(&original, copy);
        let _ = sys::copy_attributes(&self.target, copy);
        let _ = sys::copy_mode(&original, copy);
        let _ = original.modified().and_then(|time| copy.set_modified(time));
        copy.sync_all()?;
        // Copying takes time, in which someone may have written to the file.
        self.check_unchanged()?;
        temp.persist_noclobber(backup).map_err(|failure| failure.error)?;
        Ok(())
    }

    fn unless_forced(&self, what: &str, kept: io::Result<()>) -> Result<()> {
        match kept {
            Err(error) if !self.force => {
                let reason = crate::text::os_reason(&error);
                bail!("the file's {what} cannot be kept ({reason}); --force replaces it anyway")
            }
            _ => Ok(()),
        }
    }
}

pub(super) fn directory_of(path: &Path) -> &Path {
    path.parent().filter(|dir| !dir.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn cannot_back_up(backup: &Path) -> String {
    format!("cannot make the backup {}", report::name(backup))
}
