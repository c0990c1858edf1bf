//! Carrying out what a valid command line asks for.

pub(crate) mod compare;
pub(crate) mod count;
pub(crate) mod in_place;
pub(crate) mod job;
pub(crate) mod one_stream;
pub(crate) mod scan;
pub(crate) mod transfer;

use std::path::PathBuf;

use anyhow::Result;

use self::{
    job::{Job, Target},
    scan::ScanJob,
};
use super::{
    files::{destination::Destination, replacement::Force},
    report::Status,
};
use crate::{Backend, map::Counter};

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
        Target::DryRun(if_changed) => in_place::dry_run(job, *if_changed),
    }
}
