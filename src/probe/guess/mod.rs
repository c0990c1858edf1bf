//! Guessing which encoding an input has.
//!
//! ```
//! use xlat::{guess::Guesser, text::Text};
//!
//! let input = b"Op\xB3ata za pr\xB9d, \xA3\xF3d\x9F";
//! let guess = Guesser::new().guess(input);
//! let sure = guess.sure().ok_or("ask the user")?;
//! assert_eq!(sure.encoding().to_string(), "windows-1250");
//! assert_eq!(Text::new().decode_as(sure).compile()?.apply(input)?, "Opłata za prąd, Łódź".as_bytes());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A byte order mark, wide text, UTF-8 and ISO-2022 are known by their structure. Of any other
//! input, some words beyond ASCII are read in each encoding, and a model of pairs of letters says
//! which reading is the likeliest text in any language. A later version may have a better model,
//! and so give other candidates and other words for the same input.

mod answer;
mod ebcdic;
pub(crate) mod evidence;
mod glyph;
mod model;
mod picker;
mod priors;
mod ranking;
mod reading;
mod score;
mod verdict;
pub(crate) mod words;

use std::io::{self, Read};

pub use self::{
    answer::{Candidate, Guess},
    model::{Language, UnknownLanguageError},
};
pub(crate) use self::{
    evidence::Evidence,
    model::{Cost, nats},
    reading::{Reach, Reading, Stray},
    score::{is_ordinary, least_cost},
};
use super::SAMPLE_LEN;
use crate::{
    encoding::Encoding,
    kernels::Backend,
    stream::io::{CHUNK, ReadBuffer},
};

/// The settings of a guess. It judges all of an input, in constant memory.
///
/// ```
/// let guess = xlat::guess::Guesser::new().guess(b"\xCF\xF0\xE8\xE2\xE5\xF2, \xEC\xE8\xF0");
/// assert_eq!(guess.sure().unwrap().encoding().to_string(), "windows-1251");
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Guesser {
    language: Option<Language>,
    /// It counts as a declaration does, and in place of one.
    pub(crate) presumed: Option<Encoding>,
    backend: Backend,
}

impl Default for Guesser {
    fn default() -> Guesser {
        Guesser::new()
    }
}

impl Guesser {
    /// For a text in any language.
    ///
    /// ```
    /// assert!(xlat::guess::Guesser::new().guess(b"").sure().is_some());
    /// ```
    pub fn new() -> Guesser {
        Guesser { language: None, presumed: None, backend: Backend::best() }
    }

    /// `auto:LANG`: the language to expect. It decides where the words are few, and a longer text
    /// in another language overrules it.
    ///
    /// ```
    /// let guess = xlat::guess::Guesser::new().language("lt".parse()?).guess(b"\xE0\xFEuolas");
    /// assert_eq!(guess.sure().unwrap().words(), ["ąžuolas"]);
    /// # Ok::<(), xlat::guess::UnknownLanguageError>(())
    /// ```
    pub fn language(self, language: Language) -> Guesser {
        Guesser { language: Some(language), ..self }
    }

    /// Runs on `backend` in place of the best one. The guess is the same.
    ///
    /// ```
    /// let guesser = xlat::guess::Guesser::new();
    /// let on_best = guesser.guess(b"\xE9t\xE9");
    /// assert_eq!(guesser.with_backend("scalar".parse()?).guess(b"\xE9t\xE9"), on_best);
    /// # Ok::<(), xlat::BackendError>(())
    /// ```
    pub fn with_backend(self, backend: Backend) -> Guesser {
        Guesser { backend, ..self }
    }

    /// Judges a whole input that is in memory.
    ///
    /// ```
    /// let guess = xlat::guess::Guesser::new().guess(b"h\0i\0!\0");
    /// assert_eq!(guess.sure().unwrap().encoding().to_string(), "utf-16le");
    /// ```
    #[must_use]
    pub fn guess(&self, input: &[u8]) -> Guess {
        self.guess_reader(input).expect("a slice can be read")
    }

    /// Reads `reader` to its end, unless its start settles the guess, as a byte order mark does. It
    /// needs no buffer of its own.
    ///
    /// ```
    /// let guess = xlat::guess::Guesser::new().guess_reader("déjà".as_bytes())?;
    /// assert_eq!(guess.sure().unwrap().encoding().to_string(), "utf-8");
    /// # Ok::<(), std::io::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the reader fails.
    pub fn guess_reader(&self, mut reader: impl Read) -> io::Result<Guess> {
        let mut evidence = self.evidence();
        // Full pieces make the words that are picked the same for any reader.
        let mut buffer = ReadBuffer::new(SAMPLE_LEN);
        while !evidence.is_settled() {
            let piece = buffer.as_mut_slice();
            let len = fill(&mut reader, piece)?;
            evidence.add(&piece[..len]);
            if len < piece.len() {
                break;
            } else if len < CHUNK {
                buffer = ReadBuffer::new(CHUNK);
            }
        }
        evidence.end_line();
        Ok(evidence.guess())
    }

    pub(crate) fn evidence(&self) -> Evidence {
        Evidence::new(self.backend, self.language, self.presumed)
    }
}

/// Reads until `buffer` is full or the input ends. `read_to_end` would start with small reads each
/// time.
fn fill(reader: &mut impl Read, buffer: &mut [u8]) -> io::Result<usize> {
    let mut len = 0;
    while len < buffer.len() {
        match reader.read(&mut buffer[len..]) {
            Ok(0) => break,
            Ok(read) => len += read,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    Ok(len)
}
