//! Carrying out what a valid command line asks for.

mod action;
mod count;
mod difference;
mod dry_run;
mod each_file;
mod in_place;
mod job;
mod on_change;
mod one_stream;
mod own_target;
mod recycling;
mod scan;
mod transfer;

pub(super) use self::{
    action::Action,
    job::{IfChanged, Job, Settings, Target},
    scan::ScanJob,
};
