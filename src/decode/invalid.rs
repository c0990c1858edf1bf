//! Carrying out the choice for invalid bytes, which all decoders share.

use std::fmt::Display;

use super::tag;
use crate::{
    encoding::OnInvalid,
    stream::{DataErrorKind, Error, Locator, Output, Problem},
};

pub(crate) const REPLACEMENT: &[u8] = "\u{FFFD}".as_bytes();

/// The remedy of naming the encoding, for bytes that are invalid in another one than UTF-8.
pub(crate) enum NameEncoding {}

impl OnInvalid {
    /// Whether invalid bytes are a fault, outside UTF-8.
    pub(crate) fn is_fault(self) -> bool {
        matches!(self, OnInvalid::Error | OnInvalid::Keep)
    }

    /// For one invalid part, which starts where `locator` stands. It is not UTF-8.
    pub(crate) fn handle(
        self,
        bytes: &[u8],
        encoding: impl Display,
        locator: &Locator,
        out: &mut Output<'_>,
    ) -> Result<(), Error> {
        match self {
            OnInvalid::Drop => Ok(()),
            OnInvalid::Replace | OnInvalid::KeepOrReplace => out.put(REPLACEMENT),
            OnInvalid::Tag => bytes.iter().try_for_each(|&byte| out.put(&tag::of(byte))),
            OnInvalid::Error | OnInvalid::Keep => {
                let problem = not_valid(bytes, encoding).with_remedy::<NameEncoding>();
                Err(problem.at(locator.position()).into())
            }
        }
    }
}

pub(crate) fn not_valid(bytes: &[u8], encoding: impl Display) -> Problem {
    let numbers: Vec<String> = bytes.iter().map(|byte| format!("{byte:#04X}")).collect();
    let message = match &numbers[..] {
        [number] => format!("the byte {number} is not valid {encoding}"),
        _ => format!("the bytes {} are not valid {encoding}", numbers.join(" ")),
    };
    Problem::new(DataErrorKind::Encoding, message)
}
