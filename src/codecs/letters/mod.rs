//! The 52-letter key cipher: each letter becomes two digits.
//!
//! It is a classroom substitution, not encryption: a ciphertext starts with its own key.
//!
//! ```
//! use xlat::letters;
//!
//! let ciphertext = letters::encoder(&letters::Key::from_seed(7)).apply(b"Hi there!")?;
//! assert_eq!(letters::decoder().apply(&ciphertext)?, b"Hithere\n");
//! # Ok::<(), xlat::Error>(())
//! ```

mod decode;
mod encode;
mod key;
mod worksheet;

pub use self::key::Key;
use self::{
    decode::DecodePlan,
    encode::{EncodePlan, Scope},
    worksheet::WorksheetPlan,
};
use crate::{decode::Decoding, stream::Filter};

/// Makes the whole input one ciphertext and a newline. All but its letters are dropped.
///
/// ```
/// let key = "EcdPMfrnoxKDeyCvAXzajmVTQhIsFNlHJYupbSWkZUGqwBOgRtLi";
/// let output = xlat::letters::encoder(&key.parse()?).apply(b"H4.e")?;
/// assert_eq!(output, format!("{key}2412\n").as_bytes());
/// # Ok::<(), xlat::Error>(())
/// ```
pub fn encoder(key: &Key) -> Filter {
    Decoding::UTF8.before(Filter::new(EncodePlan::new(key.clone(), Scope::Stream)))
}

/// As [`encoder`], with one ciphertext for each line.
///
/// ```
/// use xlat::letters;
///
/// let ciphertexts = letters::line_encoder(&letters::Key::from_seed(7)).apply(b"one\n\ntwo")?;
/// assert_eq!(letters::decoder().apply(&ciphertexts)?, b"one\n\ntwo\n");
/// # Ok::<(), xlat::Error>(())
/// ```
pub fn line_encoder(key: &Key) -> Filter {
    Decoding::UTF8.before(Filter::new(EncodePlan::new(key.clone(), Scope::Line)))
}

/// Decodes one ciphertext a line, each with the key that starts it.
///
/// ```
/// let ciphertext = b"eUghSptuVmwOkPMQAZXRjHoJFzDsKxIdBvyLTrcfEiYnWqlbGNaC312624423109";
/// assert_eq!(xlat::letters::decoder().apply(ciphertext)?, b"NYQTNx\n");
/// # Ok::<(), xlat::Error>(())
/// ```
pub fn decoder() -> Filter {
    Decoding::UTF8.before(Filter::new(DecodePlan))
}

/// Solves a worksheet: a ciphertext to decode, and then a key and a message to encode.
///
/// ```
/// let key = "EcdPMfrnoxKDeyCvAXzajmVTQhIsFNlHJYupbSWkZUGqwBOgRtLi";
/// let output = xlat::letters::worksheet().apply(format!("{key}2412\n{key} He").as_bytes())?;
/// assert_eq!(output, format!("He\n{key}2412\n").as_bytes());
/// # Ok::<(), xlat::Error>(())
/// ```
pub fn worksheet() -> Filter {
    Decoding::SAVED_FILE.before(Filter::new(WorksheetPlan))
}
