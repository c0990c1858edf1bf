//! Tidying up when the program ends early: by SIGINT, SIGTERM or SIGHUP, or for lack of memory.
//!
//! With nothing to tidy up, a signal ends the program at once. Otherwise the signal is deferred,
//! and is obeyed here.

use std::{
    alloc::{GlobalAlloc, Layout, System},
    io::{self, Write},
    path::Path,
    process,
    sync::{Mutex, Once, PoisonError},
};

use tempfile::TempPath;

use super::sys;
use crate::stream::threads::IS_TRIAL_ALLOCATION;

/// Goes to the start of the line, and erases it.
const ERASE_LINE: &str = "\r\x1b[2K";

/// What must not outlive the program.
pub(super) struct Leftovers {
    /// Dropping one removes its file.
    pub(super) temps: Vec<TempPath>,
    /// Whether the progress bar is on the screen.
    has_bar: bool,
}

impl Leftovers {
    /// Takes over a temporary file.
    pub(super) fn take_temp(&mut self, path: &Path) -> Option<TempPath> {
        let index = self.temps.iter().position(|temp| **temp == *path)?;
        Some(self.temps.swap_remove(index))
    }

    /// Draws the progress bar over the last one.
    pub(super) fn show_bar(&mut self, line: &str) {
        self.has_bar = true;
        let _ = io::stderr().write_all(format!("{ERASE_LINE}{line}").as_bytes());
    }

    pub(super) fn clear_bar(&mut self) {
        if self.has_bar {
            self.has_bar = false;
            let _ = io::stderr().write_all(ERASE_LINE.as_bytes());
        }
    }

    fn tidy_up(&mut self) {
        self.temps.clear();
        self.clear_bar();
    }

    fn die_if_signalled(&mut self) {
        sys::die_if_signalled(|| self.tidy_up());
    }
}

static LEFTOVERS: Mutex<Leftovers> = Mutex::new(Leftovers { temps: Vec::new(), has_bar: false });

/// Has a thread obey a signal even while the others wait for input. If the system has no thread to
/// give, the signal waits for the next write.
pub(super) fn watch_signals() {
    static STARTED: Once = Once::new();
    STARTED.call_once(|| drop(sys::watch_signals(obey_signal)));
}

/// Runs `step` whole, or, if a signal has come, not at all.
///
/// The check cannot be left to another thread. Ctrl-C also kills the program that feeds this one,
/// and the end of its output must not be taken for the end of the data.
pub(super) fn without_signals<T>(step: impl FnOnce(&mut Leftovers) -> T) -> T {
    let mut leftovers = LEFTOVERS.lock().unwrap_or_else(PoisonError::into_inner);
    // Each check comes after the change, so that no signal falls between the two.
    sys::defer_signals(true);
    leftovers.die_if_signalled();
    let result = step(&mut leftovers);
    sys::defer_signals(!leftovers.temps.is_empty() || leftovers.has_bar);
    leftovers.die_if_signalled();
    result
}

/// Tidies up before an exit from the middle of any step. That step may hold the lock, so this does
/// not wait for it.
fn tidy_up_if_free() {
    if let Ok(mut leftovers) = LEFTOVERS.try_lock() {
        leftovers.tidy_up();
    }
}

/// Ends the program if a signal has come.
pub(super) fn obey_signal() {
    // This is asked after each write, which should not wait for the lock while the bar is drawn.
    if sys::is_signalled() {
        without_signals(|_| ());
    }
}

/// The system's allocator. If that has no memory to give, the program exits with a message
/// and the status 1, where Rust by itself would abort.
#[derive(Debug)]
pub struct ExitingAllocator;

#[expect(unsafe_code)]
// SAFETY: each call goes to `System` as it is, and what that returns is passed on.
unsafe impl GlobalAlloc for ExitingAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        or_exit(unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        or_exit(unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        or_exit(unsafe { System.realloc(memory, layout, new_size) })
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        // SAFETY: the caller keeps the same contract.
        unsafe { System.dealloc(memory, layout) }
    }
}

/// Nothing here allocates.
fn or_exit(memory: *mut u8) -> *mut u8 {
    if memory.is_null() && !IS_TRIAL_ALLOCATION.get() {
        tidy_up_if_free();
        let message =
            "xlat: out of memory; a table needs up to several times the size of its file\n";
        let _ = io::stderr().write_all(message.as_bytes());
        process::exit(1);
    }
    memory
}
