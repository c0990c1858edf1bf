//! The operands of `--in-place` and `--dry-run`: each is a regular file, and is done on its own.

use std::{collections::HashSet, io, path::PathBuf};

use anyhow::{Context, Result, bail};

use super::{job::Job, own_target::OwnTarget};
use crate::cli::{
    files::{Input, TargetFile},
    report::{self, Status},
    sys::{self, FileId},
};

/// Calls `handle` for each input, but once for a file that is named twice. One that fails is
/// reported, and the others still run. `handle` gives the file that has taken its place, if any.
pub(super) fn for_each_file(
    job: &Job,
    mut handle: impl FnMut(OwnTarget<'_>) -> Result<Option<FileId>>,
) -> Status {
    let mut seen = HashSet::new();
    let mut handle_once = |input: &Input| {
        let Some(path) = input.path() else {
            bail!("--in-place needs files, not standard input, and so do --dry-run and --check");
        };
        let target = TargetFile::existing(path).with_context(|| input.name())?;
        let identity = Identity::of(&target).with_context(|| input.name())?;
        if seen.insert(identity.clone()) {
            let file = OwnTarget::open(job, input, target).with_context(|| input.name())?;
            if let Some(new_file) = handle(file)? {
                // The system may give the old file's number to another.
                seen.remove(&identity);
                seen.insert(Identity::File(new_file));
            }
        }
        Ok(())
    };
    let mut status = Status::Success;
    for input in &job.inputs {
        if let Err(error) = handle_once(input) {
            status = report::failure(&error);
        }
    }
    status
}

/// What two operands share if replacing one replaces the other.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Identity {
    /// This also catches the names that only the file system knows to be one, such as `a` and `A`.
    File(FileId),
    /// Each name of a file with several hard links is replaced on its own.
    Name(PathBuf),
}

impl Identity {
    fn of(target: &TargetFile) -> io::Result<Identity> {
        let with_one_name = target.original.as_ref().filter(|file| sys::link_count(file) == 1);
        match with_one_name.and_then(sys::file_id) {
            Some(id) => Ok(Identity::File(id)),
            None => target.path.canonicalize().map(Identity::Name),
        }
    }
}
