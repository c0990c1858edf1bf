//! Threads that take turns in the order of their offsets.

use std::sync::{
    Condvar, Mutex, PoisonError,
    atomic::{AtomicU64, AtomicUsize, Ordering},
};

/// A thread looks at the turn so often before it sleeps. A part takes less time than waking
/// a thread does.
const LOOKS: usize = 400;

/// The offset once no turn is left. It is past all others, so it ends every wait.
const STOPPED: u64 = u64::MAX;

/// An offset that only grows, and that threads can wait on.
pub(super) struct Turn {
    offset: AtomicU64,
    /// How many threads wait, awake or asleep.
    waiters: AtomicUsize,
    /// How many threads sleep. The offset changes only under this lock, so none misses a change.
    sleepers: Mutex<usize>,
    changed: Condvar,
}

impl Turn {
    pub(super) fn new(offset: u64) -> Turn {
        Turn {
            offset: AtomicU64::new(offset),
            waiters: AtomicUsize::new(0),
            sleepers: Mutex::new(0),
            changed: Condvar::new(),
        }
    }

    /// Waits until the offset is at least `least`, and returns it, unless the turns have stopped.
    pub(super) fn wait_for(&self, least: u64) -> Option<u64> {
        if self.offset() < least {
            self.waiters.fetch_add(1, Ordering::Relaxed);
            for _ in (0..LOOKS).take_while(|_| self.offset() < least) {
                // The other programs of a pipeline may be waiting for this core.
                std::thread::yield_now();
            }
            if self.offset() < least {
                self.sleep_until(least);
            }
            self.waiters.fetch_sub(1, Ordering::Relaxed);
        }
        let offset = self.offset();
        (offset != STOPPED).then_some(offset)
    }

    pub(super) fn advance_to(&self, offset: u64) {
        let sleepers = self.sleepers.lock().unwrap_or_else(PoisonError::into_inner);
        self.offset.fetch_max(offset, Ordering::Release);
        // Waking costs a system call, even with no one to wake.
        if *sleepers > 0 {
            drop(sleepers);
            self.changed.notify_all();
        }
    }

    /// When a thread leaves, even by a panic, the others must not wait for it.
    pub(super) fn stop_on_drop(&self) -> StopOnDrop<'_> {
        StopOnDrop(self)
    }

    pub(super) fn is_awaited(&self) -> bool {
        self.waiters.load(Ordering::Relaxed) > 0
    }

    pub(super) fn offset(&self) -> u64 {
        self.offset.load(Ordering::Acquire)
    }

    fn sleep_until(&self, least: u64) {
        let mut sleepers = self.sleepers.lock().unwrap_or_else(PoisonError::into_inner);
        *sleepers += 1;
        while self.offset() < least {
            sleepers = self.changed.wait(sleepers).unwrap_or_else(PoisonError::into_inner);
        }
        *sleepers -= 1;
    }
}

pub(super) struct StopOnDrop<'a>(&'a Turn);

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        self.0.advance_to(STOPPED);
    }
}
