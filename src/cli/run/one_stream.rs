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
        guard,
        input::Input,
        replacement::TargetFile,
    },
    packed::packer::Packer,
    progress::Progress,
    sys::FileKind,
};

const ONE_THREAD: Option<NonZeroUsize> = NonZeroUsize::new(1);

/// With no `path`, the output is standard output.
pub(super) fn run(job: &Job, path: Option<&Path>) -> Result<()> {
    let destination = Destination::open(path, job.settings.force)?;
    let kind = destination.kind()?;
    let mut packer = job.packer_for(path);
    let same_file = match &destination {
        Destination::Direct { descriptor, .. } => {
            job.same_file_rule.check(&job.inputs, &descriptor.file, &kind)?
        }
        Destination::Replace(replacement) => {
            let target = &replacement.target;
            refuse_likely_damage(job, target)?;
            packer = packer.or(own_packer(job, target).with_context(|| target.name.clone())?);
            SameFile::No
        }
    };
    let threads = match same_file {
        SameFile::Emptied => return Ok(()),
        SameFile::Overwritten => ONE_THREAD,
        SameFile::No => job.opener.threads,
    };

    transfer::check_command(job)?;
    let progress = Progress::start(job.settings.progress.beside(&kind), &job.inputs);
    let on_progress = |len| progress.add(len);
    let writes_to_pipe = matches!(kind, FileKind::Pipe);
    let driver = Driver { writes_to_pipe, ..Driver::new(threads, &on_progress) };
    destination.write_with(packer, threads, |output| {
        Transfer { driver, output, output_name: destination.name() }.run_job(job)
    })?;
    destination.finish()
}

fn is_input(job: &Job, target: &TargetFile) -> bool {
    target
        .original
        .as_ref()
        .is_some_and(|file| job.inputs.iter().any(|input| input.is_same_file(file)))
}

/// An input that is `target` stays packed, whatever its name is.
fn own_packer(job: &Job, target: &TargetFile) -> Result<Option<Packer>> {
    if !job.opener.unpacks || !is_input(job, target) {
        return Ok(None);
    }
    let packer = job.opener.open(&Input::Path(target.path.clone()))?.packer();
    // The file is packed again even if its text stays as it is.
    let stop = guard::index_stop(target, packer)?.filter(|_| job.replacement_guard().is_some());
    stop.map_or(Ok(packer), |stop| Err(stop.into()))
}

/// An input that is `target` is stopped as it would be under `--in-place`.
fn refuse_likely_damage(job: &Job, target: &TargetFile) -> Result<()> {
    let Some(guard) = job.replacement_guard() else { return Ok(()) };
    let name = || target.name.clone();
    if !is_input(job, target) {
        return guard.target_stop(target).map_or(Ok(()), Err).with_context(name);
    }
    // The input may be standard input, whose offset must stay where it is.
    let input = Input::Path(target.path.clone());
    let (file, original) = OwnTarget::open(job, &input, target.clone()).with_context(name)?;
    if file.stop_on_change().with_context(name)?.is_some() {
        file.transform(original, &|_| {}, |_| Ok(io::sink()))?;
    }
    Ok(())
}
