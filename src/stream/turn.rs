//! Taking turns, in the order of offsets.

use std::sync::{
    Condvar, Mutex, PoisonError,
    atomic::{AtomicU64, Ordering},
};

/// Looks at the turn before sleeping. A chunk takes less time than waking a thread does.
const SPINS: usize = 4000;

/// The offset once no turn is left. It is past all others, so it ends every wait.
const STOPPED: u64 = u64::MAX;

/// An offset that only grows, and that threads can wait on.
pub(super) struct Turn {
    offset: AtomicU64,
    /// How many threads sleep. The offset changes only under this lock, so none misses a change.
    sleepers: Mutex<usize>,
    changed: Condvar,
}

impl Turn {
    pub(super) fn new(offset: u64) -> Turn {
        Turn { offset: AtomicU64::new(offset), sleepers: Mutex::new(0), changed: Condvar::new() }
    }

    /// Waits until the offset is at least `least`, and returns it, unless the turns have stopped.
    pub(super) fn wait_for(&self, least: u64) -> Option<u64> {
        let offset = || self.offset.load(Ordering::Acquire);
        (0..SPINS).take_while(|_| offset() < least).for_each(|_| std::hint::spin_loop());
        if offset() < least {
            let mut sleepers = self.sleepers.lock().unwrap_or_else(PoisonError::into_inner);
            *sleepers += 1;
            let woken = self.changed.wait_while(sleepers, |_| offset() < least);
            *woken.unwrap_or_else(PoisonError::into_inner) -= 1;
        }
        Some(offset()).filter(|&offset| offset != STOPPED)
    }

    pub(super) fn pass(&self, offset: u64) {
        let sleepers = self.sleepers.lock().unwrap_or_else(PoisonError::into_inner);
        self.offset.fetch_max(offset, Ordering::Release);
        // Waking costs a system call, even with no one to wake.
        if *sleepers > 0 {
            drop(sleepers);
            self.changed.notify_all();
        }
    }

    pub(super) fn stop(&self) {
        self.pass(STOPPED);
    }
}
