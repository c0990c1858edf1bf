//! What becomes of bytes that are not valid in the encoding of the input.

use std::fmt::Display;

use super::tag;
use crate::stream::{DataErrorKind, Error, Locator, Output, Problem};

pub(super) const REPLACEMENT: &[u8] = "\u{FFFD}".as_bytes();

/// What becomes of bytes that are not valid in the input's encoding.
///
/// ```
/// use xlat::text::{Invalid, Text};
///
/// let filter = Text::new().invalid(Invalid::Replace).compile()?;
/// assert_eq!(filter.apply(b"caf\xE9")?, "caf\u{FFFD}".as_bytes());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Invalid {
    /// The filter stops, and says where they are.
    #[default]
    Error,
    /// They are left out.
    Drop,
    /// U+FFFD stands for each maximal invalid part, as in a web browser.
    Replace,
    /// They pass through every step. This is only for UTF-8: in a source that a byte order mark
    /// makes UTF-16 or UTF-32, they are an error.
    Keep,
}

/// The choices of [`Invalid`], and two that are only for this crate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum OnInvalid {
    Error,
    Drop,
    Replace,
    Keep,
    /// They are kept in UTF-8, and replaced in any other encoding.
    KeepOrReplace,
    /// Each byte becomes a [`tag`], for a later stage to count.
    Tag,
}

impl From<Invalid> for OnInvalid {
    fn from(invalid: Invalid) -> OnInvalid {
        match invalid {
            Invalid::Error => OnInvalid::Error,
            Invalid::Drop => OnInvalid::Drop,
            Invalid::Replace => OnInvalid::Replace,
            Invalid::Keep => OnInvalid::Keep,
        }
    }
}

/// The remedy of naming the encoding, for bytes that are invalid in another one than UTF-8.
pub(crate) enum NameEncoding {}

impl OnInvalid {
    /// Whether invalid bytes are a fault, outside UTF-8.
    pub(super) fn is_fault(self) -> bool {
        matches!(self, OnInvalid::Error | OnInvalid::Keep)
    }

    /// Deals with one invalid sequence of an encoding other than UTF-8. `locator` stands at its
    /// start.
    pub(super) fn handle(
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

pub(super) fn not_valid(bytes: &[u8], encoding: impl Display) -> Problem {
    let numbers: Vec<String> = bytes.iter().map(|byte| format!("{byte:#04X}")).collect();
    let message = match &numbers[..] {
        [number] => format!("the byte {number} is not valid {encoding}"),
        _ => format!("the bytes {} are not valid {encoding}", numbers.join(" ")),
    };
    Problem::new(DataErrorKind::Encoding, message)
}
