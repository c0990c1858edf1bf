//! An input that its own result would replace.

use std::{io::Write, iter, slice};

use anyhow::{Context, Result};

use super::{job::Job, on_change::OnChange, transfer::Transfer};
use crate::{
    Filter,
    cli::{
        files::{Applies, Input, Lookahead, Original, Stop, TargetFile},
        progress::Progress,
    },
    stream::driver::Threads,
};

pub(super) struct OwnTarget<'a> {
    job: &'a Job,
    input: &'a Input,
    pub(super) target: TargetFile,
    pub(super) original: Original,
    filter: &'a Filter,
    /// It counts once the file proves to change.
    pub(super) stop_on_change: Option<Stop>,
}

impl<'a> OwnTarget<'a> {
    /// Fails for a file that is stopped whether it changes or not.
    pub(super) fn open(
        job: &'a Job,
        input: &'a Input,
        target: TargetFile,
    ) -> Result<OwnTarget<'a>> {
        let original = Original::open(&target)?;
        let filter = job.filter_for(original.sample())?;
        let has_backup = job.settings.backup_suffix.is_some();
        let stop = match job.replacement_guard() {
            Some(guard) => {
                guard.replacement_stop(&target, original.sample(), filter, has_backup)?
            }
            None => None,
        };
        match stop {
            Some(stop) if stop.applies != Applies::IfReplacedAndChanged => Err(stop.into()),
            stop_on_change => {
                Ok(OwnTarget { job, input, target, original, filter, stop_on_change })
            }
        }
    }

    /// Transforms the whole file. At the first byte that differs, `start` makes the writer that
    /// gets the output from there on. If none differs, there is no writer.
    pub(super) fn transform<W: Write + Send>(
        &mut self,
        progress: &Progress,
        start: impl Fn(&TargetFile, &mut Original) -> Result<W> + Send + Sync,
    ) -> Result<Option<W>> {
        let name = &self.target.name;
        let mut output = OnChange::new(&mut self.original, |original| match &self.stop_on_change {
            Some(stop) => Err(stop.clone().into()),
            None => start(&self.target, original),
        });
        let threads = Threads::at_most(self.job.settings.threads);
        let mut source = iter::once(self.input.open().map(Lookahead::into_source));
        let mut transfer = Transfer { threads, progress, output: &mut output, output_name: name };
        let result = transfer.run(self.filter, slice::from_ref(self.input), &mut source);
        if let Some(failure) = output.take_failure() {
            return Err(failure.context(name.clone()));
        }
        result?;
        output.finish().with_context(|| name.clone())
    }
}
