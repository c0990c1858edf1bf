//! The files that a job reads, writes and replaces, and the checks that keep them whole.

mod backup;
mod converted;
mod descriptor;
mod destination;
mod force;
mod guard;
mod input;
mod lookahead;
mod original;
mod replacement;
mod resolve;
mod same_file;
mod stop;
mod target;
mod temp;

pub(super) use self::{
    converted::would_garble,
    destination::Destination,
    force::Force,
    guard::{Guard, Reads},
    input::Input,
    lookahead::Lookahead,
    original::Original,
    replacement::Replacement,
    same_file::{SameFile, SameFileRule},
    stop::{Applies, Cause, Stop},
    target::TargetFile,
};
