//! A job whose inputs give one output.

use std::{num::NonZeroUsize, path::Path};

use anyhow::{Context, Result};

use super::{job::Job, transfer::Transfer};
use crate::{
    cli::{
        files::{Destination, Original, SameFile, TargetFile},
        progress::Progress,
        sys::FileKind,
    },
    stream::driver::Threads,
};

const ONE_THREAD: Option<NonZeroUsize> = NonZeroUsize::new(1);

/// With no `path`, the output is standard output.
pub(super) fn run(job: &Job, path: Option<&Path>) -> Result<()> {
    let destination = Destination::open(path, job.settings.force)?;
    let mut output = destination.descriptor();
    let kind = destination.kind()?;
    let same_file = match &destination {
        Destination::Direct { .. } => job.same_file_rule.check(&job.inputs, &output.file, &kind)?,
        Destination::Replace(replacement) => {
            let target = &replacement.target;
            refuse_likely_damage(job, target).with_context(|| target.name.clone())?;
            SameFile::No
        }
    };
    let count = match same_file {
        SameFile::Emptied => return Ok(()),
        SameFile::Overwritten => ONE_THREAD,
        SameFile::No => job.settings.threads,
    };
    let threads = Threads { has_pipe: matches!(kind, FileKind::Pipe), ..Threads::at_most(count) };
    let warning_guard = job.active_guard().filter(|guard| guard.is_heard());
    if let Some(guard) = warning_guard {
        guard.warn_about_command();
    }
    let progress = &Progress::start(job.settings.progress.beside(&kind), &job.inputs);
    let transfer = Transfer { filter: &job.filter, threads, progress, warning_guard };
    let stream_len = if job.keeps_inputs_apart { 1 } else { job.inputs.len() };
    for inputs in job.inputs.chunks(stream_len) {
        transfer.run(inputs, &mut output, destination.name())?;
    }
    destination.finish()
}

fn refuse_likely_damage(job: &Job, target: &TargetFile) -> Result<()> {
    let (Some(guard), Some(original)) = (job.active_guard(), &target.original) else {
        return Ok(());
    };
    let doubt = if job.inputs.iter().any(|input| input.is_same_file(original)) {
        guard.doubt_about_input(target, Original::open(target)?.head(), &job.filter)
    } else {
        guard.doubt_about_replacing(target)
    };
    doubt.map_or(Ok(()), |doubt| Err(doubt.refusal("--force")))
}
