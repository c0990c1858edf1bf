//! What each physical key registers as.

use std::{fmt, io, str::FromStr};

use crate::{
    codecs::{
        permutation::{self, Alphabet, Permutation},
        random,
    },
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
        Ok(Key::from_symbols(&random::shuffle(WORKING)?))
    }

    /// The key for `seed`: the same in every release and on every platform.
    ///
    /// ```
    /// assert_eq!(xlat::keypad::Key::from_seed(1).to_string(), "65497823");
    /// ```
    pub fn from_seed(seed: u64) -> Key {
        Key::from_symbols(&random::shuffle_seeded(WORKING, seed))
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
        permutation::display(self.0.strip_prefix(b"1").unwrap_or(&self.0), f)
    }
}
