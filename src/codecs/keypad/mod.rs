//! Multi-tap typing on a phone whose keys are permuted.
//!
//! ```
//! use xlat::keypad::{self, Key, Options};
//!
//! let encoder = keypad::encoder(&Key::default(), &Options::new());
//! assert_eq!(encoder.apply(b"klor")?, b"55#555666777");
//! # Ok::<(), xlat::Error>(())
//! ```

mod decode;
pub(crate) mod encode;
mod key;
pub(crate) mod worksheet;

pub use self::key::{Key, Options, SeparatorError};
use self::{decode::DecodePlan, encode::EncodePlan, worksheet::WorksheetPlan};
use crate::{decode::Decoding, stream::Filter};

/// Turns lines of letters and spaces into physical presses.
///
/// ```
/// use xlat::keypad::{self, Options};
///
/// // Physical 9 registers as 2, so it types `a`.
/// let encoder = keypad::encoder(&"34567892".parse()?, &Options::new());
/// assert_eq!(encoder.apply(b"a d\n")?, b"902\n");
/// # Ok::<(), xlat::Error>(())
/// ```
pub fn encoder(key: &Key, options: &Options) -> Filter {
    Decoding::UTF8.before(Filter::new(EncodePlan::new(key, options)))
}

/// Turns presses back into lower-case text.
///
/// ```
/// use xlat::keypad::{self, Key, Options};
///
/// assert_eq!(keypad::decoder(&Key::default(), &Options::new()).apply(b"44 444")?, b"hi");
/// # Ok::<(), xlat::Error>(())
/// ```
pub fn decoder(key: &Key, options: &Options) -> Filter {
    Decoding::UTF8.before(Filter::new(DecodePlan::new(key, options)))
}

/// Solves a worksheet: a key, and then a message of letters on each line.
///
/// ```
/// let output = xlat::keypad::worksheet().apply(b"2 3 4 5 6 7 8 9 1\nklor\n")?;
/// assert_eq!(output, b"44#444555666\n");
/// # Ok::<(), xlat::Error>(())
/// ```
pub fn worksheet() -> Filter {
    Decoding::SAVED_FILE.before(Filter::new(WorksheetPlan))
}
