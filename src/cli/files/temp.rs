//! The temporary file that new content is written to.

use std::{
    fs::{self, File},
    io,
    path::Path,
};

use anyhow::{Context, Result};
use tempfile::{Builder, TempPath};

use super::descriptor::Descriptor;
use crate::cli::{
    cleanup::{self, Leftovers},
    sys::{self, Access},
};

/// Where the system allows, it has no name until it is complete, so not even SIGKILL leaves it
/// behind. Elsewhere its name is in [`Leftovers`], for a signal to remove. There is one at a time.
pub(super) struct Temp {
    /// `None` once it is closed.
    descriptor: Option<Descriptor>,
}

impl Temp {
    pub(super) fn create(dir: &Path, access: Access) -> io::Result<Temp> {
        sys::catch_signals()?;
        let file = match sys::create_unnamed(dir, access) {
            Some(file) => file,
            None => create_named(dir, access)?,
        };
        Ok(Temp { descriptor: Some(Descriptor::to_be_synced(file)) })
    }

    pub(super) fn descriptor(&self) -> &Descriptor {
        self.descriptor.as_ref().expect("it is not used after the rename")
    }

    /// Some file systems report a failed write only when the file is closed.
    pub(super) fn close_and_rename(
        &mut self,
        target: &Path,
        leftovers: &mut Leftovers,
    ) -> Result<()> {
        const CANNOT_RENAME: &str = "cannot rename the new content";
        let file = self.descriptor.take().expect("it is renamed once").file;
        let mut path = match leftovers.temp.take() {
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

fn create_named(dir: &Path, access: Access) -> io::Result<File> {
    cleanup::watch_signals();
    cleanup::without_signals(|leftovers| {
        let named = builder().make_in(dir, |path| sys::create_new(path, access))?;
        let (file, path) = named.into_parts();
        leftovers.temp = Some(path);
        Ok(file)
    })
}

fn link_in(dir: &Path, unnamed: &File) -> io::Result<TempPath> {
    Ok(builder().make_in(dir, |path| sys::link(unnamed, path))?.into_temp_path())
}

impl Drop for Temp {
    fn drop(&mut self) {
        cleanup::without_signals(|leftovers| leftovers.temp = None);
    }
}

/// Makes temporary files whose names show where they came from.
pub(super) fn builder() -> Builder<'static, 'static> {
    let mut builder = Builder::new();
    builder.prefix(".xlat-");
    builder
}

/// Where the temporary file for `target` goes, so that a rename can put it in place.
pub(super) fn directory_of(target: &Path) -> &Path {
    target.parent().filter(|dir| !dir.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
