//! The choices of how presses are written.

/// How presses are written.
///
/// ```
/// use xlat::keypad::{self, Key, Options};
///
/// let options = Options::new().separator("-")?.separate_all(true);
/// assert_eq!(keypad::encoder(&Key::default(), &options).apply(b"ad a")?, b"2-3-0-2");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct Options {
    pub(super) separator: Vec<u8>,
    pub(super) separate_all: bool,
    pub(super) drop_unknown: bool,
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
    ///
    /// # Errors
    ///
    /// Unless `separator` is one to four bytes, with no digit or line end.
    pub fn separator(self, separator: impl AsRef<[u8]>) -> Result<Options, SeparatorError> {
        let separator = separator.as_ref().to_vec();
        let is_reserved = |byte: &u8| matches!(byte, b'0'..=b'9' | b'\n' | b'\r');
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
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a separator is one to four bytes, with no digit or line end")]
#[non_exhaustive]
pub struct SeparatorError;
