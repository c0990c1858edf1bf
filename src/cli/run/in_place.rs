//! A job that replaces each of its inputs.

use std::{
    collections::HashSet,
    ffi::OsStr,
    path::{Path, PathBuf},
    slice,
};

use anyhow::{Context, Result, bail};

use super::job::{Job, transform};
use crate::cli::{
    files::{Input, Replacement},
    progress::Progress,
    report::{self, Status},
    sys::{self, FileId},
};

/// A file that fails is reported, and the others still run.
pub(super) fn run(job: &Job, backup_suffix: Option<&OsStr>) -> Status {
    let mut in_place = InPlace {
        job,
        backup_suffix,
        progress: Progress::start(job.settings.progress, &job.inputs),
        seen_paths: HashSet::new(),
        new_files: HashSet::new(),
    };
    let mut status = Status::Success;
    for input in &job.inputs {
        if let Err(error) = in_place.replace(input) {
            status = report::failure(&error);
        }
    }
    status
}

struct InPlace<'a> {
    job: &'a Job,
    backup_suffix: Option<&'a OsStr>,
    progress: Progress,
    /// With links resolved. A file that is named twice is transformed once.
    seen_paths: HashSet<PathBuf>,
    /// These catch the names that only the file system knows to be one, such as `a` and `A`.
    new_files: HashSet<FileId>,
}

impl InPlace<'_> {
    fn replace(&mut self, input: &Input) -> Result<()> {
        let Input::Path(path) = input else {
            bail!("--in-place needs files, not standard input");
        };
        let is_new_file = input.file_id().is_some_and(|id| self.new_files.contains(&id));
        if is_new_file || !self.is_first_mention(path) {
            return Ok(());
        }
        let job = self.job;
        let replacement = Replacement::in_place(path, self.backup_suffix, job.settings.force)
            .with_context(|| input.name())?;
        if self.backup_suffix.is_none() {
            job.refuse_likely_damage(&replacement, "--backup or --force")?;
        }
        let inputs = slice::from_ref(input);
        let output = replacement.descriptor();
        let filter = job.filter_for(&replacement.target);
        transform(filter, inputs, output, &replacement.name, job.settings.threads, &self.progress)?;
        let new_file = output.file.metadata().ok().as_ref().and_then(sys::file_id);
        replacement.commit()?;
        self.new_files.extend(new_file);
        Ok(())
    }

    fn is_first_mention(&mut self, path: &Path) -> bool {
        match path.canonicalize() {
            Ok(real_path) => self.seen_paths.insert(real_path),
            // Opening it will say what is wrong.
            Err(_) => true,
        }
    }
}
