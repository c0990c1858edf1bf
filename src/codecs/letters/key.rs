//! The 52-letter key, and the two alphabets that it joins.

use std::{fmt, io, str::FromStr};

use crate::{
    codecs::permutation::{self, Alphabet, Permutation},
    kernels::DecimalTable,
    stream::{Chunk, DataError, Error},
};

pub(super) const KEY_LEN: usize = 52;

/// The order in which plain letters index the key. Small letters come first.
const PLAIN: [u8; KEY_LEN] = *b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
static ALPHABET: Alphabet = Alphabet::new(&PLAIN, b"", "each of the 52 letters once");

/// The number that a letter of the key is written as. Here capitals come first.
fn number(letter: u8) -> u8 {
    debug_assert!(letter.is_ascii_alphabetic());
    if letter >= b'a' { letter - b'a' + 26 } else { letter - b'A' }
}

/// A permutation of the 52 Latin letters.
///
/// It parses with or without separators, and displays without.
///
/// ```
/// let text = "EcdPMfrnoxKDeyCvAXzajmVTQhIsFNlHJYupbSWkZUGqwBOgRtLi";
/// assert_eq!(text.parse::<xlat::letters::Key>()?.to_string(), text);
/// # Ok::<(), xlat::DataError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Key(pub(crate) [u8; KEY_LEN]);

impl Key {
    /// A uniformly random key.
    ///
    /// ```
    /// assert_eq!(xlat::letters::Key::random()?.to_string().len(), 52);
    /// # Ok::<(), std::io::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the system gives no random numbers.
    pub fn random() -> io::Result<Key> {
        permutation::shuffle(PLAIN).map(Key)
    }

    /// The key for `seed`: the same in every release and on every platform.
    ///
    /// ```
    /// let key = xlat::letters::Key::from_seed(1);
    /// assert_eq!(key.to_string(), "tiqHuRxsVkrzcoKEGDbnSmMJWXwUlQfgNeAZFYLyvpPadBhjCOIT");
    /// ```
    pub fn from_seed(seed: u64) -> Key {
        Key(permutation::shuffle_seeded(PLAIN, seed))
    }

    /// Reads the run of letters at `start`, or gives `None` if the chunk may end inside it.
    pub(super) fn read(chunk: &Chunk<'_>, start: usize) -> Result<Option<Key>, Error> {
        let mut key = Permutation::new(&ALPHABET);
        let mut at = start;
        while chunk.bytes.get(at).is_some_and(u8::is_ascii_alphabetic) {
            key.push(&chunk.bytes[at..]).map_err(|problem| chunk.fault(at, problem))?;
            at += 1;
        }
        if at == chunk.bytes.len() && chunk.may_continue() {
            return Ok(None);
        }
        if at == start {
            return Err(chunk.unexpected(at, "a key of 52 letters"));
        }
        key.check_complete().map_err(|problem| chunk.fault(at, problem))?;
        Ok(Some(Key(key.to_array())))
    }

    /// The number that `byte` is written as, if it is a letter.
    pub(super) fn number_of(&self, byte: u8) -> Option<u8> {
        let place = PLAIN.iter().position(|&plain| plain == byte)?;
        Some(number(self.0[place]))
    }

    /// The plain letter of each number.
    pub(super) fn plain_letters(&self) -> DecimalTable {
        let mut table = [0; 64];
        for (&letter, plain) in self.0.iter().zip(PLAIN) {
            table[usize::from(number(letter))] = plain;
        }
        DecimalTable(table)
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
