//! The files that a job reads, writes and replaces, and the checks that keep them whole.

pub(crate) mod converted;
mod descriptor;
pub(super) mod destination;
pub(super) mod guard;
pub(super) mod input;
pub(super) mod lookahead;
pub(super) mod replacement;
pub(super) mod walk;
