//! What stands between the fields of CSV, in an input or in a table file.

use std::fmt;

use bstr::ByteSlice;

/// What may stand between two fields: a tab, or ASCII punctuation other than the quote.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct DelimiterByte(u8);

impl DelimiterByte {
    pub(crate) const COMMA: DelimiterByte = DelimiterByte(b',');
    pub(crate) const SEMICOLON: DelimiterByte = DelimiterByte(b';');
    pub(crate) const TAB: DelimiterByte = DelimiterByte(b'\t');

    /// Those that are tried if none is named.
    pub(super) const USUAL: [DelimiterByte; 4] =
        [Self::COMMA, Self::SEMICOLON, Self::TAB, Self(b'|')];

    pub(crate) fn new(character: char) -> Option<DelimiterByte> {
        let is_punctuation = character.is_ascii_punctuation() && character != '"';
        (is_punctuation || character == '\t').then_some(DelimiterByte(character as u8))
    }

    /// The delimiter that Excel's first line `sep=;` names. That line has [`DECLARATION_LEN`]
    /// bytes.
    pub(crate) fn declared_in(start: &[u8]) -> Option<DelimiterByte> {
        let (name, rest) = start.split_at_checked("sep=".len())?;
        let [byte, b'\r' | b'\n', ..] = *rest else { return None };
        DelimiterByte::new(char::from(byte)).filter(|_| name.eq_ignore_ascii_case(b"sep="))
    }

    pub(crate) fn byte(self) -> u8 {
        self.0
    }
}

pub(crate) const DECLARATION_LEN: usize = "sep=;".len();

impl fmt::Display for DelimiterByte {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            DelimiterByte::COMMA => f.write_str("comma"),
            DelimiterByte::SEMICOLON => f.write_str("semicolon"),
            DelimiterByte::TAB => f.write_str("tab"),
            DelimiterByte(other) => write!(f, "'{}'", char::from(other)),
        }
    }
}

/// Whether each comma in `text` stands between two digits, as that of `1,5` does.
pub(crate) fn are_commas_decimal(text: &[u8]) -> bool {
    let is_digit = |byte: Option<&u8>| byte.is_some_and(u8::is_ascii_digit);
    text.find_iter(",").all(|at| is_digit(text[..at].last()) && is_digit(text.get(at + 1)))
}
