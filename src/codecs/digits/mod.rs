//! The digit codebook: each digit becomes another.
//!
//! ```
//! let key = "9 0 1 2 3 4 5 6 7 8".parse()?;
//! assert_eq!(xlat::digits::encoder(&key).apply(b"room 101")?, b"room 090");
//! # Ok::<(), xlat::Error>(())
//! ```

mod worksheet;

use std::{fmt, io, str::FromStr};

use super::{
    key::{self, Alphabet},
    random,
};
use crate::{DataError, Filter, bytewise::Bytewise, stream::Reading};

const DIGITS: [u8; 10] = *b"0123456789";
static ALPHABET: Alphabet = Alphabet::new(&DIGITS, b"", "each digit once");

/// A codebook: ten distinct digits, of which the first is what 0 becomes.
///
/// It parses with or without separators, and displays without.
///
/// ```
/// let key: xlat::digits::Key = "9, 0, 1, 2, 3, 4, 5, 6, 7, 8".parse()?;
/// assert_eq!(key.to_string(), "9012345678");
/// # Ok::<(), xlat::DataError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Key([u8; 10]);

impl Key {
    /// A uniformly random key. It fails only if the system gives no random numbers.
    ///
    /// ```
    /// assert_eq!(xlat::digits::Key::random()?.to_string().len(), 10);
    /// # Ok::<(), std::io::Error>(())
    /// ```
    pub fn random() -> io::Result<Key> {
        random::shuffle(DIGITS).map(Key)
    }

    /// The key for `seed`: the same in every release and on every platform.
    ///
    /// ```
    /// assert_eq!(xlat::digits::Key::from_seed(1).to_string(), "4281930675");
    /// ```
    pub fn from_seed(seed: u64) -> Key {
        Key(random::shuffle_seeded(DIGITS, seed))
    }
}

impl FromStr for Key {
    type Err = DataError;

    fn from_str(text: &str) -> Result<Key, DataError> {
        Ok(Key(ALPHABET.parse(text.as_bytes())?.to_array()))
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        key::display(&self.0, f)
    }
}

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
    Filter::new(Reading::Document, worksheet::Worksheet::new)
}

fn substitute(from: &[u8; 10], to: &[u8; 10]) -> Filter {
    let map = |byte| Some(from.iter().position(|&digit| digit == byte).map_or(byte, |at| to[at]));
    Bytewise::new(map, |_| false).into_filter(Reading::AsciiCompatible)
}
