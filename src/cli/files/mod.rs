//! The files that a job reads, writes and replaces, and the checks that keep them whole.

pub(crate) mod converted;
pub(crate) mod descriptor;
pub(crate) mod destination;
pub(crate) mod guard;
pub(crate) mod input;
pub(crate) mod replacement;
