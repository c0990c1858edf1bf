//! From an error to its message and its exit status.

use std::io::{self, Write};

use anyhow::{Error, anyhow};

use super::{
    advice,
    message::{os_reason, say},
};
use crate::{
    cli::sys,
    map::TableError,
    text::{Cause, Conflict, TextError},
    tr::SetError,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Status {
    Success,
    Failure,
    BadCommandLine,
}

/// A fault in the command line that the parser cannot see.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct Usage(String);

pub(crate) fn usage(message: impl Into<String>) -> Error {
    Usage(message.into()).into()
}

/// Names the input or output at which a filter stopped.
pub(crate) fn filter_error(error: crate::Error, input: &str, output: &str) -> Error {
    match error {
        crate::Error::Data(error) => {
            let advice = error.remedy().map_or("", advice::for_data);
            anyhow!("{input}:{error}{advice}")
        }
        crate::Error::Read(error) => Error::new(error).context(input.to_owned()),
        crate::Error::Write(error) => write_error(error, output),
        error => Error::new(error).context(input.to_owned()),
    }
}

/// Names the option at fault.
pub(crate) fn text_error(error: TextError) -> Error {
    match error.0 {
        Cause::Conflict(conflict) => self::conflict(conflict),
        Cause::Set(error) => usage(format!("--keep: {error}")),
        Cause::Table(error) => error.into(),
    }
}

pub(crate) fn conflict(conflict: Conflict) -> Error {
    usage(advice::for_conflict(conflict))
}

pub(crate) fn write_error(error: io::Error, output: &str) -> Error {
    Error::new(error).context(format!("cannot write to {output}"))
}

/// Reports `error`, and gives its exit status.
pub(crate) fn failure(error: &Error) -> Status {
    if let Some(parser_message) = error.downcast_ref::<clap::Error>() {
        return print_parser_message(parser_message);
    }
    // Where SIGPIPE does not end the program first, it ends as silently here.
    let io_kind = error.downcast_ref::<io::Error>().map(io::Error::kind);
    if io_kind != Some(io::ErrorKind::BrokenPipe) {
        let causes: Vec<String> = error.chain().map(describe).collect();
        say(causes.join(": "));
    }
    if error.is::<Usage>() { Status::BadCommandLine } else { Status::Failure }
}

/// The parser gives its help and the version as errors too.
fn print_parser_message(message: &clap::Error) -> Status {
    let printed = message.print().and_then(|()| io::stdout().flush());
    if message.use_stderr() {
        return Status::BadCommandLine;
    }
    let closed = printed.and_then(|()| sys::close(sys::duplicate(&io::stdout())?));
    match closed {
        Ok(()) => Status::Success,
        Err(error) => failure(&write_error(error, "standard output")),
    }
}

fn describe(cause: &(dyn std::error::Error + 'static)) -> String {
    if let Some(error) = cause.downcast_ref::<io::Error>() {
        os_reason(error)
    } else if let Some(error) = cause.downcast_ref::<SetError>() {
        error.clone().with_advice(advice::for_set).to_string()
    } else if let Some(error) = cause.downcast_ref::<TableError>() {
        error.clone().with_advice(advice::for_table).to_string()
    } else {
        cause.to_string()
    }
}
