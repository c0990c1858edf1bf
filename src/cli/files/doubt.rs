//! A *doubt* is a reason to think that a command is a mistake, and will damage data.

use std::fmt;

use anyhow::{Error, anyhow};

use crate::text::Encoding;

/// It displays as its cause and its fix.
#[derive(Clone)]
pub(crate) enum Doubt {
    /// It holds whatever the input is.
    Command(String),
    MarkedUtf16,
    UnmarkedUtf16,
    /// With the name of the format.
    Packed(&'static str),
    /// The file is UTF-8, and would be read in this encoding.
    ConvertedAlready(Encoding),
    /// The file is the job's own table or key.
    OwnSettings,
}

impl Doubt {
    /// Whether it falls away for a file that the job leaves as it is. A folder often holds an
    /// archive beside its texts, and nobody expects that to change.
    pub(crate) fn needs_a_change(&self) -> bool {
        matches!(self, Doubt::Packed(_))
    }

    /// For a file that would be replaced. `overrides` names the options that allow it.
    pub(crate) fn refusal(&self, overrides: &str) -> Error {
        anyhow!("{self}; since damage is likely, it is replaced only with {overrides}")
    }
}

impl fmt::Display for Doubt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Doubt::Command(message) => f.write_str(message),
            Doubt::MarkedUtf16 => f.write_str("this is UTF-16; convert it with `xlat text`"),
            Doubt::UnmarkedUtf16 => f.write_str(
                "this looks like UTF-16 without a byte order mark; \
                 read it with `xlat text --from utf-16le`, or utf-16be",
            ),
            Doubt::Packed(format) => write!(f, "this is {format} data, not text; unpack it first"),
            Doubt::ConvertedAlready(encoding) => write!(
                f,
                "the file is valid UTF-8 already, and reading it as {encoding} would garble it"
            ),
            Doubt::OwnSettings => {
                f.write_str("this is the command's own table or key; leave it out of the files")
            }
        }
    }
}
