//! What a guess says.

use super::{reading::Reading, words::Seen};
use crate::{
    encoding::{Bom, Encoding},
    probe::Content,
};

/// Which encoding an input has. [`Guesser`](super::Guesser) makes it.
///
/// ```
/// let guess = xlat::guess::Guesser::new().guess(b"x \xD7\xFE\xA6 y");
/// assert!(guess.sure().is_none());
/// assert_eq!(guess.candidates().len(), 3);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Guess {
    pub(crate) content: Content,
    pub(super) candidates: Vec<Candidate>,
    pub(super) is_sure: bool,
    pub(crate) seen: Seen,
    pub(crate) bom: Option<Bom>,
}

impl Guess {
    /// The first candidate, if it is far likelier than any other and gives an ordinary text.
    ///
    /// ```
    /// let guess = xlat::guess::Guesser::new().guess(b"Total \xA312.50");
    /// assert_eq!(guess.sure().unwrap().encoding().to_string(), "windows-1252");
    /// ```
    #[must_use]
    pub fn sure(&self) -> Option<&Candidate> {
        self.candidates.first().filter(|_| self.is_sure)
    }

    /// Up to three ways to read the input, the likeliest first. Each gives another text. Binary
    /// data has none.
    ///
    /// ```
    /// assert!(xlat::guess::Guesser::new().guess(&[0; 100]).candidates().is_empty());
    /// ```
    #[must_use]
    pub fn candidates(&self) -> &[Candidate] {
        &self.candidates
    }

    /// Whether the guess is sure, and `encoding` gives the input that same text. This tests a name
    /// that came with the input, as in the header of a mail.
    ///
    /// ```
    /// use xlat::text::Encoding;
    ///
    /// let guess = xlat::guess::Guesser::new().guess(b"Gr\xF6\xDFe");
    /// assert!(guess.confirms(Encoding::ISO_8859_15) && !guess.confirms(Encoding::CP850));
    /// ```
    #[must_use]
    pub fn confirms(&self, encoding: Encoding) -> bool {
        self.confirms_reading(Reading::of(encoding))
    }

    pub(crate) fn confirms_reading(&self, reading: Reading) -> bool {
        self.sure().is_some_and(|sure| match self.bom {
            Some(bom) => reading.encoding.bom() == Some(bom),
            None => sure.reading.agrees_with(reading, self.seen),
        })
    }
}

/// One way to read an input. [`Text::decode_as`](crate::text::Text::decode_as) takes it.
///
/// ```
/// let guess = xlat::guess::Guesser::new().guess(b"Gr\x94\xE1e und H\x94he");
/// assert_eq!(guess.candidates()[0].words(), ["Größe", "Höhe"]);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Candidate {
    pub(crate) reading: Reading,
    pub(super) words: Vec<String>,
}

impl Candidate {
    /// Of the encodings that give this input the same text, the commonest. For ASCII that is UTF-8.
    ///
    /// ```
    /// let guess = xlat::guess::Guesser::new().guess(b"plain");
    /// assert_eq!(guess.candidates()[0].encoding(), xlat::text::Encoding::UTF_8);
    /// ```
    #[must_use]
    pub fn encoding(&self) -> Encoding {
        self.reading.encoding
    }

    /// The code page that UTF-8 is mixed with, if any.
    ///
    /// ```
    /// let guess = xlat::guess::Guesser::new().guess(b"Gr\xC3\xB6\xC3\x9Fe\nGr\xF6\xDFe\n");
    /// assert_eq!(guess.candidates()[0].stray(), Some(xlat::text::Encoding::WINDOWS_1252));
    /// ```
    #[must_use]
    pub fn stray(&self) -> Option<Encoding> {
        self.reading.stray.map(|stray| stray.page)
    }

    /// A few words of the input as this candidate reads them, for a person to judge by. All
    /// candidates of a guess have the same ones. They may hold control characters. Wide text and
    /// ISO-2022-JP have none.
    ///
    /// ```
    /// let guess = xlat::guess::Guesser::new().guess(b"a caf\xE9");
    /// assert_eq!(guess.candidates()[0].words(), ["café"]);
    /// ```
    #[must_use]
    pub fn words(&self) -> &[String] {
        &self.words
    }
}
