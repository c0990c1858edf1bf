//! A job that replaces each of its inputs.

use std::{collections::HashSet, io};

use anyhow::{Context, Result};

use super::{
    each_file::{OwnTarget, for_each_file},
    job::Job,
};
use crate::cli::{
    files::{Input, Original, Replacement, TargetFile},
    progress::Progress,
    report::Status,
    sys::{self, FileId},
};

pub(super) fn run(job: &Job) -> Status {
    let progress = Progress::start(job.settings.progress, &job.inputs);
    let mut in_place = InPlace { job, progress, new_files: HashSet::new() };
    for_each_file(job, |input| in_place.replace(input))
}

struct InPlace<'a> {
    job: &'a Job,
    progress: Progress,
    /// These catch the names that only the file system knows to be one, such as `a` and `A`.
    new_files: HashSet<FileId>,
}

impl InPlace<'_> {
    fn replace(&mut self, input: &Input) -> Result<()> {
        if !self.new_files.is_empty()
            && input.file_id().is_some_and(|id| self.new_files.contains(&id))
        {
            return Ok(());
        }
        let backup_suffix = self.job.settings.backup_suffix.as_deref();
        let force = self.job.settings.force;
        let begin = |target: &TargetFile, original: &mut Original| {
            let mut replacement = Replacement::begin(target.clone(), backup_suffix, force)?;
            io::copy(&mut original.same_part()?, &mut replacement).context("cannot copy it")?;
            Ok(replacement)
        };
        let mut file = OwnTarget::open(self.job, input)?;
        let replacement = match file.transform(&self.progress, begin)? {
            Some(replacement) => replacement,
            // The original itself becomes the backup, so even the same content needs a new file.
            None if backup_suffix.is_some() => {
                begin(&file.target, &mut file.original).with_context(|| input.name())?
            }
            None => return Ok(()),
        };
        // Windows may refuse to replace a file that is open.
        drop(file);
        let new_file = replacement.descriptor().file.metadata().ok();
        replacement.commit()?;
        self.new_files.extend(new_file.as_ref().and_then(sys::file_id));
        Ok(())
    }
}
