//! A job that replaces each of its inputs.

use std::io;

use anyhow::{Context, Result};

use super::{
    each_file::for_each_file,
    job::{Job, Settings},
    own_target::OwnTarget,
    recycling::Recycling,
};
use crate::cli::{
    files::{Original, Replacement, TargetFile},
    progress::Progress,
    report::Status,
    sys::{self, FileId},
};

pub(super) fn run(job: &Job) -> Status {
    let progress = Progress::start(job.settings.progress, &job.inputs);
    for_each_file(job, |file| replace(file, &job.settings, &progress))
}

/// Gives the new file, if there is one.
fn replace(
    mut file: OwnTarget<'_>,
    settings: &Settings,
    progress: &Progress,
) -> Result<Option<FileId>> {
    let backup_suffix = settings.backup_suffix.as_deref();
    let done_before = progress.done();
    let begin = |target: &TargetFile, original: &mut Original| {
        let replacement = Replacement::begin(target.clone(), backup_suffix, settings.force)?;
        let old = original.file().try_clone()?;
        let mut output = Recycling::new(replacement, old, progress, done_before);
        io::copy(&mut original.same_part()?, &mut output)
            .context("cannot copy the part that stays")?;
        Ok(output)
    };
    let output = match file.transform(progress, begin)? {
        Some(output) => output,
        // The original itself becomes the backup, so even the same content needs a new file.
        None if backup_suffix.is_some() => {
            begin(&file.target, &mut file.original).with_context(|| file.target.name.clone())?
        }
        None => return Ok(None),
    };
    // Windows may refuse to replace a file that is open.
    drop(file);
    let replacement = output.into_replacement();
    let new_file = replacement.descriptor().file.metadata().ok();
    replacement.commit()?;
    Ok(new_file.as_ref().and_then(sys::file_id))
}
