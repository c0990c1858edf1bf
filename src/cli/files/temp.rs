//! The temporary file that new content is written to.

use std::{fs, io, path::Path};

use tempfile::{Builder, TempPath};

use super::descriptor::Descriptor;
use crate::cli::{
    cleanup::{self, Leftovers},
    sys::{self, Access},
};

/// Where the system allows, it has no name until it is complete, so not even SIGKILL leaves it
/// behind. Elsewhere its name is in [`Leftovers`], for a signal to remove. There is one at a time.
pub(super) struct Temp {
    pub(super) descriptor: Descriptor,
}

impl Temp {
    pub(super) fn create(dir: &Path, access: Access) -> io::Result<Temp> {
        cleanup::watch_signals()?;
        let file = match sys::create_unnamed(dir, access) {
            Some(file) => file,
            None => cleanup::without_signals(|leftovers| {
                let named = builder().make_in(dir, |path| sys::create_new(path, access))?;
                let (file, path) = named.into_parts();
                leftovers.temp = Some(path);
                io::Result::Ok(file)
            })?,
        };
        Ok(Temp { descriptor: Descriptor::to_be_synced(file) })
    }

    pub(super) fn rename(&self, target: &Path, leftovers: &mut Leftovers) -> io::Result<()> {
        let mut path = match leftovers.temp.take() {
            Some(path) => path,
            // A link cannot replace a file, so an unnamed one has a name of its own for an instant.
            None => self.link_in(directory_of(target))?,
        };
        fs::rename(&path, target)?;
        path.disable_cleanup(true);
        Ok(())
    }

    fn link_in(&self, dir: &Path) -> io::Result<TempPath> {
        let linked = builder().make_in(dir, |path| sys::link(&self.descriptor.file, path))?;
        Ok(linked.into_temp_path())
    }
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
