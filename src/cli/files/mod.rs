//! The files that a job reads, writes and replaces, and the checks that keep them whole.

mod backup;
mod descriptor;
mod destination;
mod guards;
mod input;
mod replacement;
mod resolve;
mod same_file;
mod temp;

pub(super) use self::{
    descriptor::Descriptor,
    destination::Destination,
    guards::{Guard, mark_of},
    input::Input,
    replacement::{Force, Replacement},
    same_file::{SameFile, SameFileRule},
};
