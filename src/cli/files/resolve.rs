//! What a name given for the output stands for.

use std::{
    fs::{self, File},
    io, iter,
    path::{Path, PathBuf},
};

use anyhow::{Result, ensure};

use crate::cli::sys;

/// More than any system follows.
const MAX_LINKS: usize = 64;

pub(super) enum Resolved {
    /// One of this process's descriptors, as in `/dev/stdout`.
    Descriptor(File),
    /// A regular file that is named by way of a process, as in `/proc/1/fd/1`. That process would
    /// not see a replacement.
    HeldOpen,
    /// A device, a FIFO or anything else that is no regular file.
    Special,
    /// A regular file or a free name, which is no symbolic link.
    File(PathBuf),
}

/// Follows links one at a time: the last may dangle, and any may name a descriptor.
pub(super) fn resolve(path: &Path) -> Result<Resolved> {
    // The system's own walk comes first, since it refuses loops and links that it must not follow.
    let kind = match sys::kind_at(path) {
        Ok(kind) => Some(kind),
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        Err(error) => return Err(error.into()),
    };
    let is_regular = kind.as_ref().is_some_and(|kind| kind.regular().is_some());
    let paths: Vec<PathBuf> = links_from(path).collect();
    for path in &paths {
        if is_regular && sys::names_descriptor_by_process(path) {
            return Ok(Resolved::HeldOpen);
        }
        if let Some(file) = sys::named_descriptor(path) {
            return Ok(Resolved::Descriptor(file?));
        }
    }
    ensure!(paths.len() < MAX_LINKS, "too many levels of symbolic links");
    if kind.is_some() && !is_regular {
        return Ok(Resolved::Special);
    }
    let last = paths.into_iter().next_back().expect("the first is the path itself");
    ensure!(ends_in_file_name(&last), "this is not the name of a file");
    Ok(Resolved::File(last))
}

/// `path`, then its target if it is a symbolic link, and so on.
pub(super) fn links_from(path: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let target_of = |link: &PathBuf| Some(link.with_file_name(fs::read_link(link).ok()?));
    iter::successors(Some(path.to_owned()), target_of).take(MAX_LINKS)
}

/// `new/` and `new/.` do not, though `Path` gives them the file name `new`.
fn ends_in_file_name(path: &Path) -> bool {
    let text = path.as_os_str().as_encoded_bytes();
    path.file_name().is_some_and(|name| text.ends_with(name.as_encoded_bytes()))
}
