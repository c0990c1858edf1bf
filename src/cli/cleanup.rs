//! Tidying up when SIGINT, SIGTERM or SIGHUP ends the program.

use std::{
    io::{self, Write},
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicBool, Ordering},
    },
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
}

static LEFTOVERS: Mutex<Leftovers> = Mutex::new(Leftovers { temp: None, has_bar: false });

/// From now on, a signal ends the program only after the leftovers are gone.
pub(super) fn watch_signals() -> io::Result<()> {
    static WATCHING: AtomicBool = AtomicBool::new(false);
    if !WATCHING.load(Ordering::Relaxed) {
        sys::watch_signals(obey_signal)?;
        WATCHING.store(true, Ordering::Relaxed);
    }
    Ok(())
}

/// Runs `step` whole, or, if a signal has come, not at all.
///
/// The check cannot be left to the watching thread. Ctrl-C also kills the program that feeds this
/// one, and the end of its output must not be taken for the end of the data.
pub(super) fn without_signals<T>(step: impl FnOnce(&mut Leftovers) -> T) -> T {
    let mut leftovers = LEFTOVERS.lock().unwrap_or_else(PoisonError::into_inner);
    sys::die_if_signalled(|| {
        leftovers.temp = None;
        leftovers.clear_bar();
    });
    step(&mut leftovers)
}

/// Ends the program if a signal has come.
pub(super) fn obey_signal() {
    without_signals(|_| ());
}
