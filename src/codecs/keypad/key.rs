//! The settings of a phone: what each physical key registers as, and how presses are written.

use std::{fmt, io, str::FromStr};

use crate::{
    codecs::permutation::{self, Alphabet, Permutation},
    stream::DataError,
};

const WORKING: [u8; 8] = *b"23456789";
pub(super) static ALPHABET: Alphabet =
    Alphabet::new(&WORKING, b"1", "each of the digits 2 to 9, or 1 to 9, once");

/// The letters of the keys 0 to 9 on a working phone, but for the space on 0.
const LETTERS: [&[u8]; 10] =
    [b"", b"", b"abc", b"def", b"ghi", b"jkl", b"mno", b"pqrs", b"tuv", b"wxyz"];

/// A broken phone: what its physical keys 2 to 9, or 1 to 9, register as.
///
/// It parses with or without separators, and displays without. The default is a working phone.
///
/// ```
/// use xlat::keypad::Key;
///
/// assert_eq!("2 3 4 5 6 7 8 9".parse::<Key>()?, Key::default());
/// assert_eq!("7 8 9 1 2 3 6 5 4".parse::<Key>()?.to_string(), "789123654");
/// # Ok::<(), xlat::DataError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Key([u8; 9]);

impl Key {
    /// A uniformly random key of eight digits.
    ///
    /// ```
    /// assert_eq!(xlat::keypad::Key::random()?.to_string().len(), 8);
    /// # Ok::<(), std::io::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the system gives no random numbers.
    pub fn random() -> io::Result<Key> {
        Ok(Key::from_symbols(&permutation::shuffle(WORKING)?))
    }

    /// The key for `seed`: the same in every release and on every platform.
    ///
    /// ```
    /// assert_eq!(xlat::keypad::Key::from_seed(1).to_string(), "65497823");
    /// ```
    pub fn from_seed(seed: u64) -> Key {
        Key::from_symbols(&permutation::shuffle_seeded(WORKING, seed))
    }

    pub(super) fn from_complete(permutation: &Permutation) -> Key {
        debug_assert!(permutation.is_complete());
        Key::from_symbols(permutation.symbols())
    }

    /// Eight digits leave key 1 as it is.
    fn from_symbols(symbols: &[u8]) -> Key {
        let mut key = [b'1'; 9];
        key[9 - symbols.len()..].copy_from_slice(symbols);
        Key(key)
    }

    /// The letters that the physical key 1 to 9 types.
    pub(super) fn letters(&self, physical: u8) -> &'static [u8] {
        debug_assert!((1..=9).contains(&physical));
        let registers_as = self.0[usize::from(physical) - 1] - b'0';
        LETTERS[usize::from(registers_as)]
    }
}

impl Default for Key {
    fn default() -> Key {
        Key::from_symbols(&WORKING)
    }
}

impl FromStr for Key {
    type Err = DataError;

    fn from_str(text: &str) -> Result<Key, DataError> {
        Ok(Key::from_complete(&Permutation::parse(&ALPHABET, text)?))
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        permutation::display_key(self.0.strip_prefix(b"1").unwrap_or(&self.0), f)
    }
}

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
