//! The codebook.

use std::{fmt, io, str::FromStr};

use crate::{
    codecs::permutation::{self, Alphabet, Permutation},
    stream::DataError,
};

pub(super) const DIGITS: [u8; 10] = *b"0123456789";
pub(super) static ALPHABET: Alphabet = Alphabet::new(&DIGITS, b"", "each digit once");

/// A codebook: ten distinct digits, of which the first is what 0 becomes.
///
/// It parses with or without separators, and displays without.
///
/// ```
/// let key: xlat::digits::Key = "9, 0, 1, 2, 3, 4, 5, 6, 7, 8".parse()?;
/// assert_eq!(key.to_string(), "9012345678");
/// # Ok::<(), xlat::DataError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Key(pub(crate) [u8; 10]);

impl Key {
    /// A uniformly random key.
    ///
    /// ```
    /// assert_eq!(xlat::digits::Key::random()?.to_string().len(), 10);
    /// # Ok::<(), std::io::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the system gives no random numbers.
    pub fn random() -> io::Result<Key> {
        permutation::shuffle(DIGITS).map(Key)
    }

    /// The key for `seed`: the same in every release and on every platform.
    ///
    /// ```
    /// assert_eq!(xlat::digits::Key::from_seed(1).to_string(), "4281930675");
    /// ```
    pub fn from_seed(seed: u64) -> Key {
        Key(permutation::shuffle_seeded(DIGITS, seed))
    }
}

impl FromStr for Key {
    type Err = DataError;

    fn from_str(text: &str) -> Result<Key, DataError> {
        Ok(Key(Permutation::parse(&ALPHABET, text)?.to_array()))
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        permutation::display_key(&self.0, f)
    }
}
