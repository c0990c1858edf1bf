//! A job whose inputs give one output.

use std::{io, num::NonZeroUsize, path::Path};

use anyhow::{Context, Result};

use super::{
    compare::OwnTarget,
    job::Job,
    transfer::{self, Transfer},
};
use crate::cli::{
    driver::Driver,
    files::{
        destination::{Destination, SameFile},
        input::Input,
        replacement::TargetFile,
    },
    progress::{Progress, When},
    sys::FileKind,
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
            refuse_likely_damage(job, &replacement.target)?;
            SameFile::No
        }
    };
    let count = match same_file {
        SameFile::Emptied => return Ok(()),
        SameFile::Overwritten => ONE_THREAD,
        SameFile::No => job.settings.threads,
    };

    transfer::check_command(job)?;
    let progress = &Progress::start(job.settings.progress.beside(&kind), &job.inputs);
    let writes_to_pipe = matches!(kind, FileKind::Pipe);
    let driver = Driver { writes_to_pipe, ..Driver::new(count, progress.counter()) };
    Transfer { driver, output: &mut output, output_name: destination.name() }.run_job(job)?;
    destination.finish()
}

/// An input that is `target` is stopped as it would be under `--in-place`.
fn refuse_likely_damage(job: &Job, target: &TargetFile) -> Result<()> {
    let (Some(guard), Some(original)) = (job.replacement_guard(), &target.original) else {
        return Ok(());
    };
    let name = || target.name.clone();
    if !job.inputs.iter().any(|input| input.is_same_file(original)) {
        return guard.target_stop(target).map_or(Ok(()), Err).with_context(name);
    }
    // The input may be standard input, whose offset must stay where it is.
    let input = Input::Path(target.path.clone());
    let mut file = OwnTarget::open(job, &input, target.clone()).with_context(name)?;
    if file.stop_on_change.is_some() || guard.risk_stop(target).with_context(name)?.is_some() {
        file.transform(&Progress::start(When::Never, &[]), |_, _| Ok(io::sink()))?;
    }
    Ok(())
}
