//! What `--in-place` and `--dry-run` share: each operand is a regular file, and is done on its own.

use std::{collections::HashSet, io::Write, path::Path, slice};

use anyhow::{Context, Result, bail};

use super::{job::Job, on_change::OnChange, transfer::Transfer};
use crate::{
    Filter,
    cli::{
        files::{Doubt, Input, Original, TargetFile},
        progress::Progress,
        report::{self, Status},
    },
};

/// The options under which a file that is in doubt is replaced.
const OVERRIDES: &str = "--backup or --force";

/// Calls `handle` for each input, but once for a file that is named twice. One that fails is
/// reported, and the others still run.
pub(super) fn for_each_file(job: &Job, mut handle: impl FnMut(&Input) -> Result<()>) -> Status {
    let mut seen_paths = HashSet::new();
    let mut status = Status::Success;
    for input in &job.inputs {
        // If it cannot be resolved, opening it will say what is wrong.
        let real_path = input.path().and_then(|path| path.canonicalize().ok());
        let is_first_mention = real_path.is_none_or(|path| seen_paths.insert(path));
        if is_first_mention && let Err(error) = handle(input) {
            status = report::failure(&error);
        }
    }
    status
}

/// An input that its own result would replace.
pub(super) struct OwnTarget<'a> {
    job: &'a Job,
    input: &'a Input,
    pub(super) target: TargetFile,
    pub(super) original: Original,
    filter: &'a Filter,
    /// It counts once the file proves to change.
    doubt: Option<Doubt>,
}

impl<'a> OwnTarget<'a> {
    /// Refuses a file that is in doubt whether it changes or not.
    pub(super) fn open(job: &'a Job, input: &'a Input) -> Result<OwnTarget<'a>> {
        let Some(path) = input.path() else {
            bail!("--in-place needs files, not standard input, and so do --dry-run and --check");
        };
        OwnTarget::open_path(job, input, path).with_context(|| input.name())
    }

    fn open_path(job: &'a Job, input: &'a Input, path: &Path) -> Result<OwnTarget<'a>> {
        let target = TargetFile::existing(path)?;
        let mut original = Original::open(&target.path)?;
        let head = original.head()?;
        let filter = job.filter_for(&head);
        let doubt =
            job.active_guard().and_then(|guard| guard.doubt_about_input(&target, &head, filter));
        if let Some(doubt) = doubt.as_ref().filter(|doubt| !doubt.needs_a_change()) {
            return Err(doubt.refusal(OVERRIDES));
        }
        Ok(OwnTarget { job, input, target, original, filter, doubt })
    }

    /// Transforms the whole file. At the first byte that differs, `start` makes the writer that
    /// gets the output from there on. If none differs, there is no writer.
    pub(super) fn transform<W: Write + Send>(
        &mut self,
        progress: &Progress,
        start: impl Fn(&TargetFile, &mut Original) -> Result<W> + Send + Sync,
    ) -> Result<Option<W>> {
        let name = &self.target.name;
        let mut output = OnChange::new(&mut self.original, |original| match &self.doubt {
            Some(doubt) => Err(doubt.refusal(OVERRIDES)),
            None => start(&self.target, original),
        });
        let threads = self.job.settings.threads;
        let transfer = Transfer { filter: self.filter, threads, progress, warning_guard: None };
        let result = transfer.run(slice::from_ref(self.input), &mut output, name);
        if let Some(failure) = output.take_failure() {
            return Err(failure.context(name.clone()));
        }
        result?;
        output.finish().with_context(|| name.clone())
    }
}
