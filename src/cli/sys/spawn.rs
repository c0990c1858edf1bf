//! Starting threads that the work can do without.

use std::{
    io,
    num::NonZeroUsize,
    sync::RwLock,
    thread::{self, JoinHandle},
};

use crate::stream::threads::{MAX_DEFAULT_THREADS, MAX_THREADS, has_room_for_threads};

/// Starts a thread, unless that would take memory that the work may need.
pub(crate) fn spawn(task: impl FnOnce() + Send + 'static) -> io::Result<JoinHandle<()>> {
    if !has_room_for_threads(1) {
        return Err(io::ErrorKind::OutOfMemory.into());
    }
    thread::Builder::new().spawn(task)
}

/// How many threads there can be for work that keeps any number busy. `max` is that of the job.
///
/// They are started once on trial, as zstd and xz fail where the system refuses them one.
pub(crate) fn usable_threads(max: Option<NonZeroUsize>) -> usize {
    let cores = || thread::available_parallelism().map_or(1, usize::from).min(MAX_DEFAULT_THREADS);
    let wanted = max.map_or_else(cores, |max| max.get().min(MAX_THREADS));
    // A thread of xz needs as much again for its work.
    let Some(with_room) = (2..=wanted).rfind(|&count| has_room_for_threads(2 * count)) else {
        return 1;
    };
    let gate = RwLock::new(());
    thread::scope(|scope| {
        let closed = gate.write();
        let start = |_| thread::Builder::new().spawn_scoped(scope, || drop(gate.read())).ok();
        let started = Vec::from_iter((0..with_room).map_while(start));
        drop(closed);
        started.into_iter().flat_map(|thread| thread.join()).count().max(1)
    })
}
