//! Starting a thread that the work can do without.

use std::{
    io,
    thread::{self, JoinHandle},
};

use crate::stream::threads::has_room_for_threads;

/// Starts a thread, unless that would take memory that the work may need.
pub(crate) fn spawn(task: impl FnOnce() + Send + 'static) -> io::Result<JoinHandle<()>> {
    if !has_room_for_threads(1) {
        return Err(io::ErrorKind::OutOfMemory.into());
    }
    thread::Builder::new().spawn(task)
}
