//! What a name given for the output stands for.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
};

use anyhow::{Result, bail, ensure};

use crate::cli::sys;

/// More than any system follows.
const MAX_LINKS: usize = 64;

pub(super) enum Resolved {
    /// One of this process's descriptors, as in `/dev/stdout`.
    Descriptor(File),
    /// A device, a FIFO or anything else that is no regular file.
    Special,
    /// A regular file or a free name, which is no symbolic link.
    File(PathBuf),
}

/// Follows links one at a time: the last may dangle, and any may name a descriptor.
pub(super) fn resolve(path: &Path) -> Result<Resolved> {
    // The system's own walk comes first, since it refuses loops and links that it must not follow.
    let is_special = match path.metadata() {
        Ok(metadata) => !metadata.is_file(),
        Err(error) if error.kind() == io::ErrorKind::NotFound => false,
        Err(error) => return Err(error.into()),
    };
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        if let Some(file) = sys::named_descriptor(&path) {
            return Ok(Resolved::Descriptor(file?));
        }
        if let Ok(target) = fs::read_link(&path) {
            path.set_file_name(target);
            continue;
        }
        if is_special {
            return Ok(Resolved::Special);
        }
        ensure!(ends_in_file_name(&path), "this is not the name of a file");
        return Ok(Resolved::File(path));
    }
    bail!("too many levels of symbolic links")
}

/// `new/` and `new/.` do not, though `Path` gives them the file name `new`.
fn ends_in_file_name(path: &Path) -> bool {
    let text = path.as_os_str().as_encoded_bytes();
    path.file_name().is_some_and(|name| text.ends_with(name.as_encoded_bytes()))
}
