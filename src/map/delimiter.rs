//! The delimiters of table files.

use std::{fmt, str::FromStr};

use super::error::ParseNameError;

/// What stands between the two cells of a row.
///
/// ```
/// let options = xlat::map::CsvOptions::new().delimiter(xlat::map::Delimiter::Tab);
/// xlat::map::Table::new().insert_csv("t.tsv", &b"1,5\t1.5"[..], &options)?;
/// # Ok::<(), xlat::map::TableError>(())
/// ```
///
/// It displays as its name, and parses from that or from the character itself.
///
/// ```
/// use xlat::map::Delimiter;
///
/// assert_eq!(Delimiter::Semicolon.to_string(), "semicolon");
/// assert_eq!("semicolon".parse(), Ok(Delimiter::Semicolon));
/// assert_eq!(";".parse(), Ok(Delimiter::Semicolon));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Delimiter {
    /// `,`
    Comma,
    /// `;`
    Semicolon,
    /// The tab character.
    Tab,
}

impl Delimiter {
    pub(crate) const ALL: [Delimiter; 3] = [Delimiter::Comma, Delimiter::Semicolon, Delimiter::Tab];

    fn byte(self) -> u8 {
        match self {
            Delimiter::Comma => b',',
            Delimiter::Semicolon => b';',
            Delimiter::Tab => b'\t',
        }
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Delimiter::Comma => "comma",
            Delimiter::Semicolon => "semicolon",
            Delimiter::Tab => "tab",
        }
    }

    /// The other ways to name it.
    fn aliases(self) -> &'static [&'static str] {
        match self {
            Delimiter::Comma => &[","],
            Delimiter::Semicolon => &[";"],
            Delimiter::Tab => &["\t", r"\t"],
        }
    }
}

impl fmt::Display for Delimiter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Delimiter {
    type Err = ParseNameError;

    fn from_str(name: &str) -> Result<Delimiter, ParseNameError> {
        let is_named =
            |delimiter: &Delimiter| delimiter.name() == name || delimiter.aliases().contains(&name);
        let found = Delimiter::ALL.into_iter().find(is_named);
        found.ok_or_else(|| ParseNameError::new("delimiter", name, &Delimiter::ALL))
    }
}

/// Any delimiter that a file may have: a [`Delimiter`], or other punctuation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct DelimiterByte(u8);

impl DelimiterByte {
    pub(super) fn new(character: char) -> Option<DelimiterByte> {
        let is_punctuation = character.is_ascii_punctuation() && character != '"';
        (is_punctuation || character == '\t').then_some(DelimiterByte(character as u8))
    }

    pub(super) fn byte(self) -> u8 {
        self.0
    }
}

impl From<Delimiter> for DelimiterByte {
    fn from(delimiter: Delimiter) -> DelimiterByte {
        DelimiterByte(delimiter.byte())
    }
}

impl fmt::Display for DelimiterByte {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match Delimiter::ALL.into_iter().find(|named| named.byte() == self.0) {
            Some(named) => named.fmt(f),
            None => write!(f, "'{}'", char::from(self.0)),
        }
    }
}
