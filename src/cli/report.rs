//! Messages on stderr, and the exit status for each sort of failure.
//!
//! The library's messages name no option or command, so the advice that does is added here.

use std::{
    any::TypeId,
    fmt::Display,
    io::{self, IsTerminal, Write},
    path::Path,
    sync::{
        OnceLock,
        atomic::{AtomicBool, Ordering},
    },
};

use anyhow::{Error, anyhow};

use super::{cleanup, sys};
use crate::{
    codecs::keypad::{encode::DropUnknown, worksheet::UseEncoder},
    decode::{
        invalid::NameEncoding,
        stage::{ConvertFromWide, Unpack},
    },
    fields::stage::ReadAsText,
    map::{TableError, error::TableRemedy},
    probe::guess::Reading,
    stream::{DataError, DataErrorKind},
    text::{
        TextError,
        command::{Conflict, Reason},
    },
    tr::{SetError, error::SetRemedy},
    unicode::display::Escaped,
};

static PROGRAM_NAME: OnceLock<&str> = OnceLock::new();

/// Whether the output is on a terminal, and has stopped in the middle of a line.
static IS_IN_MID_LINE: AtomicBool = AtomicBool::new(false);

/// Starts messages with `name` in place of `xlat`.
pub(super) fn speak_as(name: &'static str) {
    PROGRAM_NAME.get_or_init(|| name);
}

/// The output has just put `bytes` on a terminal.
pub(super) fn note_output_on_terminal(bytes: &[u8]) {
    if let Some(&last) = bytes.last() {
        IS_IN_MID_LINE.store(last != b'\n', Ordering::Relaxed);
    }
}

/// Writes a message in place of the progress bar. If stderr fails, there is no one left to tell.
pub(super) fn say(message: impl Display) {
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

pub(super) fn warn(message: impl Display) {
    say(format_args!("warning: {message}"));
}

/// A path as messages show it.
pub(super) fn file_name(path: &Path) -> String {
    Escaped(path.as_os_str().as_encoded_bytes()).to_string()
}

/// The system's reason for `error`, without its number.
pub(super) fn os_reason(error: &io::Error) -> String {
    let mut text = error.to_string();
    if let Some(number_start) = text.find(" (os error ") {
        text.truncate(number_start);
    }
    text
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Status {
    Success,
    Failure,
    BadCommandLine,
}

/// A fault in the command line that the parser cannot see.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct Usage(String);

pub(super) fn usage(message: impl Into<String>) -> Error {
    Usage(message.into()).into()
}

/// Names the input or output at which a filter stopped.
pub(super) fn filter_error(error: crate::Error, input: &str, output: &str) -> Error {
    match error {
        crate::Error::Data(error) => {
            let advice = advice_for_data(&error);
            anyhow!("{input}:{error}{advice}")
        }
        crate::Error::Read(error) => Error::new(error).context(input.to_owned()),
        crate::Error::Write(error) => write_error(error, output),
        error => Error::new(error).context(input.to_owned()),
    }
}

/// Names the option at fault.
pub(super) fn text_error(error: TextError) -> Error {
    match error.0 {
        Reason::Conflict(conflict) => self::conflict(conflict),
        Reason::Set(error) => usage(format!("--keep: {error}")),
        Reason::Table(error) => error.into(),
    }
}

pub(super) fn conflict(conflict: Conflict) -> Error {
    usage(advice_for_conflict(conflict))
}

pub(super) fn write_error(error: io::Error, output: &str) -> Error {
    Error::new(error).context(format!("cannot write to {output}"))
}

/// Reports `error`, and gives its exit status.
pub(super) fn failure(error: &Error) -> Status {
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
        // The advice ends the first line, above the picture of the set.
        let advice = error.remedy.map_or("", advice_for_set);
        error.to_string().replacen('\n', &format!("{advice}\n"), 1)
    } else if let Some(error) = cause.downcast_ref::<TableError>() {
        format!("{error}{}", error.remedy.map_or("", advice_for_table))
    } else {
        cause.to_string()
    }
}

/// The remedy for invalid bytes in an input whose encoding has been guessed already.
pub(super) enum GiveUpInvalid {}

fn advice_for_data(error: &DataError) -> &'static str {
    let is = |remedy: TypeId| error.problem.remedy == Some(remedy);
    match error.kind() {
        _ if is(TypeId::of::<DropUnknown>()) => "; --drop-unknown skips the rest",
        _ if is(TypeId::of::<UseEncoder>()) => "; `xlat keypad encode` types spaces too",
        _ if is(TypeId::of::<ConvertFromWide>()) => "; convert the input with `xlat text`",
        _ if is(TypeId::of::<Unpack>()) => "; unpack it first, or read it as text with --force",
        _ if is(TypeId::of::<ReadAsText>()) => "; --format text takes the input as plain text",
        _ if is(TypeId::of::<GiveUpInvalid>()) => {
            "; the text is damaged there, and --invalid drop or replace goes on"
        }
        _ if is(TypeId::of::<NameEncoding>()) => {
            "; --from auto finds the input's encoding, or use --invalid drop or replace"
        }
        DataErrorKind::Encoding => {
            "; --from auto finds the input's encoding, or name it with --from, read only such bytes \
             in one with --stray, or use --invalid drop, replace or keep"
        }
        DataErrorKind::Unmappable => "; in `xlat text`, use --unmappable drop, replace or ascii",
        _ => "",
    }
}

fn advice_for_set(remedy: SetRemedy) -> &'static str {
    match remedy {
        SetRemedy::Delete => "; use -d to delete",
        SetRemedy::Truncate => ", or use -t",
        SetRemedy::DoNotTruncate => ", without -t",
    }
}

fn advice_for_table(remedy: TableRemedy) -> &'static str {
    match remedy {
        TableRemedy::SkipTitle => "; --header skips a title",
        TableRemedy::SkipTitleOrNameDelimiter => {
            "; --header skips a title, and --delimiter names another delimiter"
        }
        TableRemedy::KeepFirstRow => "; --trim drops blanks, and --no-header takes it as a pair",
        TableRemedy::SkipOrKeepFirstRow => "; --header skips it, and --no-header says it is meant",
        TableRemedy::NameDelimiter => ", and --delimiter names another delimiter",
        TableRemedy::ConfirmDelimiter => ", or give --delimiter if this is meant",
        TableRemedy::ChooseColumns => "; --columns chooses two",
        TableRemedy::NameColumns => {
            "; --header and its names in --columns skip it, and --no-header says it is meant"
        }
        TableRemedy::TrimOrConfirmDelimiter => {
            "; --trim drops it, and --delimiter says it is meant"
        }
        TableRemedy::ChooseDelimiter => "; choose with --delimiter",
        TableRemedy::ConvertToUtf8 => ", or convert it, as with `xlat text --from auto`",
        TableRemedy::RaiseLimit => "; with `xlat map --words` it may have 1 GiB",
        TableRemedy::KeepCase => "; --keep-case allows each spelling its own value",
    }
}

/// The message, with the option at fault.
fn advice_for_conflict(conflict: Conflict) -> String {
    let option = match conflict {
        Conflict::KeepOutsideUtf8 => "--invalid keep",
        Conflict::BomOutsideUnicode => "--bom",
        Conflict::WritesCesu8 => "--to",
        Conflict::StrayOutsideUtf8 | Conflict::StrayNotSingleByte => "--stray",
        Conflict::TooManySteps => return format!("{conflict}; pipe one `xlat text` into another"),
    };
    format!("{option}: {conflict}")
}

/// Names the encoding of an input, if a person is there to see it.
pub(super) fn announce(name: &str, reading: Reading) {
    if io::stderr().is_terminal() {
        say(format_args!("{name}: read as {reading}"));
    }
}
