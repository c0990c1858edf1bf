//! Tidying up when SIGINT, SIGTERM or SIGHUP ends the program.
//!
//! With nothing to tidy up, a signal ends it at once. Else the signal is deferred, and is obeyed
//! here.

use std::{
    io::{self, Write},
    sync::{Mutex, Once, PoisonError},
};

use tempfile::TempPath;

use super::sys;

/// Goes to the start of the line, and erases it.
const ERASE_LINE: &str = "\r\x1b[2K";

/// What must not outlive the program.
pub(super) struct Leftovers {
    /// Dropping it removes the file.
    pub(super) temp: Option<TempPath>,
    /// Whether the progress bar is on the screen.
    has_bar: bool,
}

impl Leftovers {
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
        self.temp = None;
        self.clear_bar();
    }

    fn die_if_signalled(&mut self) {
        sys::die_if_signalled(|| self.tidy_up());
    }
}

static LEFTOVERS: Mutex<Leftovers> = Mutex::new(Leftovers { temp: None, has_bar: false });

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
    sys::defer_signals(leftovers.temp.is_some() || leftovers.has_bar);
    leftovers.die_if_signalled();
    result
}

/// For an exit from the middle of any step, which may itself hold the lock.
pub(super) fn tidy_up_if_free() {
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
