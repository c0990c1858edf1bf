//! Writing one message.

use std::{
    fmt::Display,
    io::{self, IsTerminal, Write},
    path::Path,
    sync::{
        OnceLock,
        atomic::{AtomicBool, Ordering},
    },
};

use crate::{cli::cleanup, unicode::display::Escaped};

static PROGRAM_NAME: OnceLock<&str> = OnceLock::new();

/// Whether the output is on a terminal, and has stopped in the middle of a line.
static IS_IN_MID_LINE: AtomicBool = AtomicBool::new(false);

/// Starts messages with `name` in place of `xlat`.
pub(crate) fn speak_as(name: &'static str) {
    PROGRAM_NAME.get_or_init(|| name);
}

/// The output has just put `bytes` on a terminal.
pub(crate) fn note_output_on_terminal(bytes: &[u8]) {
    if let Some(&last) = bytes.last() {
        IS_IN_MID_LINE.store(last != b'\n', Ordering::Relaxed);
    }
}

/// Writes a message in place of the progress bar. If stderr fails, there is no one left to tell.
pub(crate) fn say(message: impl Display) {
    let is_in_mid_line = IS_IN_MID_LINE.swap(false, Ordering::Relaxed);
    let line_end = if is_in_mid_line && io::stderr().is_terminal() { "\n" } else { "" };
    let line = format!("{line_end}{}: {message}\n", PROGRAM_NAME.get().unwrap_or(&"xlat"));
    // The write may block, so signals are not held off for it.
    let mut stderr = cleanup::without_signals(|leftovers| {
        leftovers.clear_bar();
        io::stderr().lock()
    });
    let _ = stderr.write_all(line.as_bytes());
}

pub(crate) fn warn(message: impl Display) {
    say(format_args!("warning: {message}"));
}

/// A path as messages show it.
pub(crate) fn file_name(path: &Path) -> String {
    Escaped(path.as_os_str().as_encoded_bytes()).to_string()
}

/// The system's reason for `error`, without its number.
pub(crate) fn os_reason(error: &io::Error) -> String {
    let mut text = error.to_string();
    if let Some(number_start) = text.find(" (os error ") {
        text.truncate(number_start);
    }
    text
}
