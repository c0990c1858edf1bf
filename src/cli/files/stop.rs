//! A *stop* is a reason to think that a command would give a wrong result for an input. Nothing is
//! written for that input, unless `--force` is given.

use std::fmt;

use crate::{
    probe::{Container, Format, Iso2022},
    text::Encoding,
};

/// It displays as its cause and its fix.
#[derive(Clone, Debug)]
pub(crate) enum Cause {
    /// A doubt about the command line, which holds whatever the input is.
    Command(String),
    /// The job loses data by design, so a backup is as good as `--force`.
    MeantLoss(&'static str),
    /// The file is the job's own table or key.
    OwnSettings,
    Format(Format),
    /// The sample has a NUL.
    Binary,
    MarkedWide(Encoding),
    UnmarkedWide(Encoding),
    Iso2022(Iso2022),
    /// The input is UTF-8, at least in part, and would be read in this encoding.
    ConvertedAlready(Encoding),
}

#[derive(Clone, Debug, thiserror::Error)]
pub(crate) struct Stop {
    pub(crate) cause: Cause,
    pub(crate) applies: Applies,
}

/// When a cause stops a job. Each of these is part of the one before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Applies {
    Always,
    IfReplaced,
    /// A folder often holds binary files beside its texts, and nobody expects those to change.
    IfReplacedAndChanged,
}

impl Cause {
    pub(crate) fn stops(self, applies: Applies) -> Stop {
        Stop { cause: self, applies }
    }
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let way_past = match (&self.cause, self.applies) {
            (Cause::MeantLoss(_), _) => "a file is replaced only with --backup or --force",
            (_, Applies::Always) => "--force goes on anyway",
            (_, Applies::IfReplaced | Applies::IfReplacedAndChanged) => {
                "--force replaces it anyway"
            }
        };
        write!(f, "{}; {way_past}", self.cause)
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Cause::Command(message) => f.write_str(message),
            Cause::MeantLoss(message) => f.write_str(message),
            Cause::OwnSettings => {
                f.write_str("this is the command's own table or key; leave it out of the files")
            }
            Cause::Format(format) => {
                let fix = match format.container {
                    Some(Container::Compressed | Container::Archive) => "unpack it first",
                    None => "leave it out of the files",
                };
                write!(f, "this is {format} data, not text; {fix}")
            }
            Cause::Binary => f.write_str(
                "this holds NUL bytes, as binary data does; \
                 if it is text, delete them in the same command",
            ),
            Cause::MarkedWide(encoding) => {
                let name = encoding.to_string().to_uppercase();
                write!(f, "this is {name}; convert it with `xlat text --to utf-8`")
            }
            Cause::UnmarkedWide(encoding) => write!(
                f,
                "this looks like UTF-{} without a byte order mark; \
                 `xlat text` and `xlat map` read it with --from {encoding}",
                8 * encoding.unit_len()
            ),
            Cause::Iso2022(Iso2022::Japanese) => f.write_str(
                "this looks like ISO-2022-JP; \
                 `xlat text` and `xlat map` read it with --from iso-2022-jp",
            ),
            Cause::Iso2022(Iso2022::Korean) => f.write_str(
                "this looks like ISO-2022-KR; convert it with `iconv -f ISO-2022-KR -t UTF-8`",
            ),
            Cause::ConvertedAlready(encoding) => {
                write!(
                    f,
                    "text here is valid UTF-8 already, and reading it as {encoding} would garble it; \
                     leave out --from"
                )?;
                match encoding.is_single_byte() && encoding.reads_ascii() {
                    true => write!(f, ", or read only the other bytes with --stray {encoding}"),
                    false => f.write_str(" (--stray is for UTF-8 mixed with a code page)"),
                }
            }
        }
    }
}
