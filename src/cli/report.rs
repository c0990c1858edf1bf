//! Messages on stderr, and the exit status for each sort of failure.

use std::{
    fmt::Display,
    io::{self, Write},
    path::Path,
    sync::OnceLock,
};

use anyhow::{Error, anyhow};
use clap::error::{ContextKind, ContextValue};

use super::cleanup;
use crate::text::{Escaped, os_reason};

static SPEAKER: OnceLock<&str> = OnceLock::new();

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Status {
    Success,
    Failure,
    BadCommandLine,
}

/// Starts messages with `name` in place of `xlat`.
pub(super) fn speak_as(name: &'static str) {
    SPEAKER.get_or_init(|| name);
}

/// A fault in the command line that the parser cannot see.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct Usage(String);

pub(super) fn usage(message: impl Into<String>) -> Error {
    Usage(message.into()).into()
}

/// A file's name as messages show it.
pub(super) fn name(path: &Path) -> String {
    Escaped(path.as_os_str().as_encoded_bytes()).to_string()
}

/// Names the input or output at which a filter stopped.
pub(super) fn filter_error(error: crate::Error, input: &str, output: &str) -> Error {
    match error {
        crate::Error::Data(error) => anyhow!("{input}:{error}"),
        crate::Error::Read(error) => Error::new(error).context(input.to_owned()),
        crate::Error::Write(error) => write_error(error, output),
        error => Error::new(error).context(input.to_owned()),
    }
}

pub(super) fn write_error(error: io::Error, output: &str) -> Error {
    Error::new(error).context(format!("cannot write to {output}"))
}

/// The parser quotes arguments as they are, control characters and all.
pub(super) fn parser_error(mut error: clap::Error) -> clap::Error {
    for kind in [ContextKind::InvalidArg, ContextKind::InvalidValue, ContextKind::InvalidSubcommand]
    {
        if let Some(ContextValue::String(text)) = error.get(kind)
            && text.contains(char::is_control)
        {
            error.insert(kind, ContextValue::String(Escaped(text.as_bytes()).to_string()));
            error.remove(ContextKind::Suggested);
        }
    }
    error
}

/// Writes one message, in place of the progress bar. If stderr fails too, there is no one left to tell.
pub(super) fn say(message: impl Display) {
    let line = format!("{}: {message}\n", SPEAKER.get().unwrap_or(&"xlat"));
    // The write may block, so signals are not held off for it.
    let mut stderr = cleanup::without_signals(|leftovers| {
        leftovers.show_bar("");
        io::stderr().lock()
    });
    let _ = stderr.write_all(line.as_bytes());
}

/// Reports `error`, and gives its exit status.
pub(super) fn failure(error: &Error) -> Status {
    if let Some(parser) = error.downcast_ref::<clap::Error>() {
        // Help and the version come this way too.
        return match parser.print().and_then(|()| io::stdout().flush()) {
            _ if parser.use_stderr() => Status::BadCommandLine,
            Ok(()) => Status::Success,
            Err(error) => failure(&write_error(error, "standard output")),
        };
    }
    // Where SIGPIPE does not end the program first, this does it as silently.
    if error.downcast_ref::<io::Error>().is_none_or(|e| e.kind() != io::ErrorKind::BrokenPipe) {
        say(describe(error));
    }
    if error.is::<Usage>() { Status::BadCommandLine } else { Status::Failure }
}

/// The error and its causes, joined by colons.
fn describe(error: &Error) -> String {
    let causes =
        error.chain().map(|cause| cause.downcast_ref().map_or(cause.to_string(), os_reason));
    causes.collect::<Vec<_>>().join(": ")
}
