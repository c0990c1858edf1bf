//! The things that the program does.

use std::path::PathBuf;

use anyhow::Result;

use super::{
    count, dry_run, in_place,
    job::{Job, Target},
    one_stream,
    scan::ScanJob,
};
use crate::{
    Backend,
    cli::{
        files::{Destination, Force},
        report::Status,
    },
    map::Counter,
};

pub(crate) enum Action {
    /// With no `path`, the text goes to standard output.
    Print {
        text: Vec<u8>,
        path: Option<PathBuf>,
        force: Force,
    },
    Transform(Job),
    /// The job's filter is that of the counter.
    Count(Job, Counter),
    Scan(ScanJob),
}

impl Action {
    pub(crate) fn print(text: impl Into<Vec<u8>>) -> Action {
        Action::Print { text: text.into(), path: None, force: Force::Refuse }
    }

    pub(crate) fn run(self, backend: Backend) -> Result<Status> {
        match self {
            Action::Print { text, path, force } => {
                let destination = Destination::open(path.as_deref(), force)?;
                destination.write_all(&text)?;
                destination.finish()?;
                Ok(Status::Success)
            }
            Action::Transform(job) => transform(&job.with_backend(backend)),
            Action::Count(job, counter) => {
                count::run(&job.with_backend(backend), counter)?;
                Ok(Status::Success)
            }
            Action::Scan(job) => job.run(backend),
        }
    }
}

fn transform(job: &Job) -> Result<Status> {
    match &job.settings.target {
        Target::OneStream { path } => {
            one_stream::run(job, path.as_deref())?;
            Ok(Status::Success)
        }
        Target::InPlace => Ok(in_place::run(job)),
        Target::DryRun(if_changed) => dry_run::run(job, *if_changed),
    }
}
