//! An input that its own result would replace.

use std::{io::Write, slice};

use anyhow::{Context, Result};

use super::{job::Job, on_change::OnChange, transfer::Transfer};
use crate::{
    Filter,
    cli::{
        files::{Doubt, Input, Original, TargetFile},
        progress::Progress,
    },
    stream::driver::Threads,
};

/// The options under which a file that is in doubt is replaced.
const OVERRIDES: &str = "--backup or --force";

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
    pub(super) fn open(
        job: &'a Job,
        input: &'a Input,
        target: TargetFile,
    ) -> Result<OwnTarget<'a>> {
        let original = Original::open(&target)?;
        let head = original.head();
        let filter = job.filter_for(head);
        let doubt =
            job.active_guard().and_then(|guard| guard.doubt_about_input(&target, head, filter));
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
        let threads = Threads::at_most(self.job.settings.threads);
        let transfer = Transfer { filter: self.filter, threads, progress, warning_guard: None };
        let result = transfer.run(slice::from_ref(self.input), &mut output, name);
        if let Some(failure) = output.take_failure() {
            return Err(failure.context(name.clone()));
        }
        result?;
        output.finish().with_context(|| name.clone())
    }
}
