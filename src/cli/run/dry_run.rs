//! A job that shows what `--in-place` would change, and writes no file.

use anyhow::{Context, Result};

use super::{
    difference::Difference,
    each_file::for_each_file,
    job::{IfChanged, Job, Settings},
    own_target::OwnTarget,
};
use crate::cli::{
    files::{Destination, SameFileRule},
    progress::Progress,
    report::Status,
};

pub(super) fn run(job: &Job, if_changed: IfChanged) -> Result<Status> {
    let stdout = Destination::open(None, job.settings.force)?;
    let kind = stdout.kind()?;
    SameFileRule::Refuse.check(&job.inputs, &stdout.descriptor().file, &kind)?;
    let progress = Progress::start(job.settings.progress.beside(&kind), &job.inputs);
    let mut would_change = false;
    let status = for_each_file(job, |mut file| {
        if let Some(difference) = find_difference(&mut file, &job.settings, &progress)? {
            would_change = true;
            let text = format!("{}:{difference}", file.target.name);
            stdout.write_all(text.as_bytes())?;
        }
        Ok(None)
    });
    stdout.finish()?;
    Ok(if would_change && if_changed == IfChanged::Fail { Status::Failure } else { status })
}

fn find_difference(
    file: &mut OwnTarget<'_>,
    settings: &Settings,
    progress: &Progress,
) -> Result<Option<Difference>> {
    let backup_suffix = settings.backup_suffix.as_deref();
    let force = settings.force;
    let difference = file.transform(progress, |target, original| {
        target.rehearse(backup_suffix, force)?;
        Ok(Difference::in_file(original)?)
    })?;
    if difference.is_none() && backup_suffix.is_some() {
        file.target.rehearse(backup_suffix, force).with_context(|| file.target.name.clone())?;
    }
    Ok(difference)
}
