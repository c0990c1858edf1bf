//! The digit codebook: each digit becomes another.
//!
//! ```
//! let key = "9 0 1 2 3 4 5 6 7 8".parse()?;
//! assert_eq!(xlat::digits::encoder(&key).apply(b"room 101")?, b"room 090");
//! # Ok::<(), xlat::Error>(())
//! ```

mod key;
mod worksheet;

pub use self::key::Key;
use self::{key::DIGITS, worksheet::FirstPassPlan};
use crate::{decode::Decoding, engine::bytes::BytePlan, stream::Filter};

/// Replaces each digit by its entry in the codebook. Other bytes pass unchanged.
///
/// ```
/// assert_eq!(xlat::digits::encoder(&"9012345678".parse()?).apply(b"0-2")?, b"9-1");
/// # Ok::<(), xlat::Error>(())
/// ```
pub fn encoder(key: &Key) -> Filter {
    substitute(&DIGITS, &key.0)
}

/// Undoes [`encoder`].
///
/// ```
/// assert_eq!(xlat::digits::decoder(&"9012345678".parse()?).apply(b"9-1")?, b"0-2");
/// # Ok::<(), xlat::Error>(())
/// ```
pub fn decoder(key: &Key) -> Filter {
    substitute(&key.0, &DIGITS)
}

/// Solves a worksheet: a count, that many digits, and then the codebook.
///
/// The codebook comes last, so [`Filter::copy`] keeps the input for a second pass: up to 1 MiB in
/// memory, and beyond that in an unnamed file in `$TMPDIR`, or else `/var/tmp` on Unix.
///
/// ```
/// let output = xlat::digits::worksheet().apply(b"4\n0 2 0 3\n9 0 1 2 3 4 5 6 7 8\n")?;
/// assert_eq!(output, b"9 1 9 2\n");
/// # Ok::<(), xlat::Error>(())
/// ```
pub fn worksheet() -> Filter {
    Decoding::SAVED_FILE.before(Filter::new(FirstPassPlan))
}

fn substitute(from: &[u8; 10], to: &[u8; 10]) -> Filter {
    let plan = BytePlan::new(|byte| {
        let place = from.iter().position(|&digit| digit == byte);
        Some(place.map_or(byte, |place| to[place]))
    });
    Decoding::ASCII_COMPATIBLE.before(Filter::new(plan))
}
