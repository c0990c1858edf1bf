//! A job whose inputs give one output.

use std::{fs::Metadata, num::NonZeroUsize, path::Path};

use anyhow::{Context, Result};

use super::job::{Job, transform};
use crate::cli::{
    files::{Destination, Replacement, SameFile},
    progress::{Progress, When},
    sys,
};

const ONE_THREAD: Option<NonZeroUsize> = NonZeroUsize::new(1);

/// With no `path`, the output is standard output.
pub(super) fn run(job: &Job, path: Option<&Path>) -> Result<()> {
    let destination = Destination::open(path, job.settings.force)?;
    let output = destination.descriptor();
    let metadata = output.file.metadata().with_context(|| destination.name().to_owned())?;
    let same_file = match &destination {
        Destination::Direct { .. } => {
            job.same_file_rule.check(&job.inputs, &output.file, &metadata)?
        }
        Destination::Replace(replacement) => {
            if replaces_an_input(job, replacement) {
                job.refuse_likely_damage(replacement, "--force")?;
            }
            SameFile::No
        }
    };
    let threads = match same_file {
        SameFile::Emptied => return Ok(()),
        SameFile::Overwritten => ONE_THREAD,
        // The second core is left to the program that reads the pipe.
        SameFile::No if sys::is_pipe(&metadata) => job.settings.threads.or(ONE_THREAD),
        SameFile::No => job.settings.threads,
    };
    let progress = Progress::start(when_to_show_progress(job, &metadata), &job.inputs);
    transform(&job.filter, &job.inputs, output, destination.name(), threads, &progress)?;
    destination.finish()
}

fn replaces_an_input(job: &Job, replacement: &Replacement) -> bool {
    let Some(original) = &replacement.original else { return false };
    job.inputs.iter().any(|input| input.is_same_file(original))
}

fn when_to_show_progress(job: &Job, output: &Metadata) -> When {
    match job.settings.progress {
        // The output may be on the screen or in a pager, and a bar must not be drawn over it.
        When::Auto if !output.is_file() => When::Never,
        when => when,
    }
}
