//! The files that a job reads, writes and replaces, and the checks that keep them whole.

mod backup;
mod converted;
mod descriptor;
mod destination;
mod doubt;
mod force;
mod guard;
mod input;
mod original;
mod replacement;
mod resolve;
mod same_file;
mod target;
mod temp;

pub(super) use self::{
    destination::Destination,
    doubt::Doubt,
    force::Force,
    guard::{Guard, LineEndChange, Warns},
    input::Input,
    original::Original,
    replacement::Replacement,
    same_file::{SameFile, SameFileRule},
    target::TargetFile,
};
