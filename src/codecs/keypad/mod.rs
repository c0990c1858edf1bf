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
mod encode;
mod key;
mod worksheet;

use memchr::memchr_iter;

pub use self::key::Key;
use crate::{Filter, stream::Reading};

/// How presses are written.
///
/// ```
/// use xlat::keypad::{self, Key, Options};
///
/// let options = Options::new().separator("-")?.separate_all(true);
/// assert_eq!(keypad::encoder(&Key::default(), &options).apply(b"ad a")?, b"2-3-0-2");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Options {
    separator: Vec<u8>,
    separate_all: bool,
    drop_unknown: bool,
}

impl Options {
    /// `#` between letters of the same key, and an error for what cannot be typed.
    ///
    /// ```
    /// use xlat::keypad::{self, Key, Options};
    ///
    /// assert!(keypad::encoder(&Key::default(), &Options::new()).apply(b"a,b").is_err());
    /// ```
    pub fn new() -> Options {
        Options { separator: b"#".to_vec(), separate_all: false, drop_unknown: false }
    }

    /// Writes `separator` in place of `#`. A decoder accepts its bytes as separators too.
    ///
    /// ```
    /// use xlat::keypad::{self, Key, Options};
    ///
    /// let options = Options::new().separator(" / ")?;
    /// assert_eq!(keypad::decoder(&Key::default(), &options).apply(b"2 / 22")?, b"ab");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn separator(self, separator: impl AsRef<[u8]>) -> Result<Options, SeparatorError> {
        let separator = separator.as_ref().to_vec();
        let is_reserved = |byte| matches!(byte, &(b'0'..=b'9' | b'\n' | b'\r'));
        if !(1..=4).contains(&separator.len()) || separator.iter().any(is_reserved) {
            return Err(SeparatorError);
        }
        Ok(Options { separator, ..self })
    }

    /// Has an encoder separate all the letters and spaces of a line.
    ///
    /// ```
    /// use xlat::keypad::{self, Key, Options};
    ///
    /// let options = Options::new().separate_all(true);
    /// assert_eq!(keypad::encoder(&Key::default(), &options).apply(b"ad")?, b"2#3");
    /// # Ok::<(), xlat::Error>(())
    /// ```
    pub fn separate_all(self, separate_all: bool) -> Options {
        Options { separate_all, ..self }
    }

    /// Has an encoder skip what cannot be typed.
    ///
    /// ```
    /// use xlat::keypad::{self, Key, Options};
    ///
    /// let options = Options::new().drop_unknown(true);
    /// assert_eq!(keypad::encoder(&Key::default(), &options).apply(b"a,b")?, b"2#22");
    /// # Ok::<(), xlat::Error>(())
    /// ```
    pub fn drop_unknown(self, drop_unknown: bool) -> Options {
        Options { drop_unknown, ..self }
    }
}

impl Default for Options {
    fn default() -> Options {
        Options::new()
    }
}

/// A separator that could not be told from presses, or is too long.
///
/// ```
/// assert!(xlat::keypad::Options::new().separator("0").is_err());
/// ```
#[derive(Clone, Debug, thiserror::Error)]
#[error("a separator is one to four bytes, with no digit or line end")]
#[non_exhaustive]
pub struct SeparatorError;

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
    let encoder = encode::Encoder::new(key, options);
    Filter::new(Reading::Text, move || encoder.clone())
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
    let decoder = decode::Decoder::new(key, &options.separator);
    Filter::new(Reading::SeparateTexts, move || decoder.clone())
}

/// Solves a worksheet: a key, and then a message of letters on each line.
///
/// ```
/// let output = xlat::keypad::worksheet().apply(b"2 3 4 5 6 7 8 9 1\nklor\n")?;
/// assert_eq!(output, b"44#444555666\n");
/// # Ok::<(), xlat::Error>(())
/// ```
pub fn worksheet() -> Filter {
    Filter::new(Reading::Document, worksheet::Worksheet::new)
}

/// The offset of the first CR in `rest[..len]` that is not part of a CRLF.
fn find_lone_cr(rest: &[u8], len: usize) -> Option<usize> {
    memchr_iter(b'\r', &rest[..len]).find(|cr| rest.get(cr + 1) != Some(&b'\n'))
}
