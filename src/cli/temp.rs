//! The temporary file that new content is written to.

use std::{fs, io, path::Path};

use tempfile::{Builder, TempPath};

use super::{
    cleanup::{self, Leftovers},
    descriptor::Descriptor,
    replace::directory_of,
    sys,
};

/// Where the system allows, it has no name until it is complete, so not even SIGKILL leaves it
/// behind. Elsewhere its name is in [`Leftovers`], for a signal to remove. There is one at a time.
pub(super) struct Temp {
    pub(super) descriptor: Descriptor,
}

impl Temp {
    /// One that is not `private` gets the mode that the umask allows.
    pub(super) fn create(dir: &Path, private: bool) -> io::Result<Temp> {
        cleanup::watch_signals()?;
        let file = match sys::create_unnamed(dir, private) {
            Some(file) => file,
            None => cleanup::without_signals(|leftovers| {
                let named = namer().make_in(dir, |path| sys::create_new(path, private))?;
                let (file, path) = named.into_parts();
                leftovers.temp = Some(path);
                io::Result::Ok(file)
            })?,
        };
        Ok(Temp { descriptor: Descriptor::to_be_synced(file) })
    }

    pub(super) fn rename(&self, target: &Path, leftovers: &mut Leftovers) -> io::Result<()> {
        // A link cannot replace a file, so an unnamed one has a name of its own for an instant.
        let link =
            || namer().make_in(directory_of(target), |path| sys::link(&self.descriptor.file, path));
        let mut path: TempPath = match leftovers.temp.take() {
            Some(path) => path,
            None => link()?.into_temp_path(),
        };
        fs::rename(&path, target)?;
        path.disable_cleanup(true);
        Ok(())
    }
}

impl Drop for Temp {
    fn drop(&mut self) {
        cleanup::without_signals(|leftovers| leftovers.temp = None);
    }
}

pub(super) fn namer() -> Builder<'static, 'static> {
    let mut builder = Builder::new();
    builder.prefix(".xlat-");
    builder
}
