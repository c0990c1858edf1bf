//! Carrying out what a valid command line asks for.

mod compare;
mod count;
mod dry_run;
pub(super) mod file_set;
pub(super) mod filters;
mod in_place;
pub(super) mod job;
mod one_stream;
pub(super) mod scan;
pub(super) mod scan_input;
mod side_by_side;
mod transfer;

use std::path::PathBuf;

use anyhow::Result;

use self::{
    job::{Job, Target},
    scan::ScanJob,
};
use super::{
    files::{destination::Destination, replacement::Force},
    packed::packer::Packer,
    report::{self, Status},
};
use crate::{Backend, map::Counter};

pub(super) enum Action {
    /// With no `path`, the text goes to standard output.
    Print {
        text: Vec<u8>,
        path: Option<PathBuf>,
        force: Force,
        packer: Option<Packer>,
    },
    Transform(Job),
    /// The job's filter is that of the counter.
    Count(Job, Counter),
    Scan(ScanJob),
}

impl Action {
    pub(super) fn print(text: impl Into<Vec<u8>>) -> Action {
        Action::Print { text: text.into(), path: None, force: Force::Refuse, packer: None }
    }

    pub(super) fn run(self, backend: Backend) -> Result<Status> {
        match self {
            Action::Print { text, path, force, packer } => {
                let destination = Destination::open(path.as_deref(), force)?;
                destination.write_with(packer, None, |output| {
                    output
                        .write_all(&text)
                        .map_err(|error| report::write_error(error, destination.name()))
                })?;
                destination.finish()?;
                Ok(Status::Success)
            }
            Action::Transform(job) => transform(job.with_backend(backend)),
            Action::Count(job, counter) => count::run(job.with_backend(backend), counter),
            Action::Scan(job) => job.run(backend),
        }
    }
}

fn transform(job: Job) -> Result<Status> {
    match job.settings.target {
        Target::OneStream { ref path } => {
            one_stream::run(&job, path.as_deref())?;
            Ok(Status::Success)
        }
        Target::InPlace => in_place::run(job),
        Target::DryRun(if_changed) => dry_run::run(job, if_changed),
    }
}
