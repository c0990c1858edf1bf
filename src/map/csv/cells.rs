//! Delimiters, and splitting one row into cells without copying.
//!
//! The `csv` crate does not serve: it reads on after a stray quote, drops a leading U+FEFF, and
//! takes a quote after a blank for text.

use std::{fmt, str::FromStr};

use bstr::ByteSlice;
use memchr::{memchr, memchr3};

use crate::{fields::delimiter::DelimiterByte, map::error::ParseNameError};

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

impl From<Delimiter> for DelimiterByte {
    fn from(delimiter: Delimiter) -> DelimiterByte {
        match delimiter {
            Delimiter::Comma => DelimiterByte::COMMA,
            Delimiter::Semicolon => DelimiterByte::SEMICOLON,
            Delimiter::Tab => DelimiterByte::TAB,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Dialect {
    pub(super) delimiter: DelimiterByte,
    /// Whether blanks around a cell are dropped.
    pub(super) trims: bool,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Cell<'a> {
    /// The cell without the quotes around it. The quotes inside it are still doubled.
    pub(super) raw: &'a [u8],
    pub(super) quoting: Quoting,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Quoting {
    #[default]
    Unquoted,
    Quoted,
    /// The quote is not closed, or text follows it.
    Broken,
}

impl<'a> Cell<'a> {
    /// What the cell holds. `buffer` is used only if that has a quote.
    pub(super) fn text(self, buffer: &'a mut Vec<u8>) -> &'a [u8] {
        if self.quoting == Quoting::Unquoted || !self.raw.contains(&b'"') {
            return self.raw;
        }
        buffer.clear();
        self.raw.replace_into("\"\"", "\"", buffer);
        buffer
    }
}

/// The cells of the row that starts a text. There is at least one.
#[derive(Clone)]
pub(super) struct Cells<'a> {
    rest: &'a [u8],
    dialect: Dialect,
    has_ended: bool,
}

impl<'a> Cells<'a> {
    pub(super) fn new(text: &'a [u8], dialect: Dialect) -> Cells<'a> {
        Cells { rest: text, dialect, has_ended: false }
    }

    /// The text after the row and its line end, once all cells have been taken.
    pub(super) fn into_rest(self) -> &'a [u8] {
        debug_assert!(self.has_ended);
        self.rest
    }

    /// Takes the text up to the next delimiter or line end, and moves past that.
    fn take_unquoted(&mut self) -> &'a [u8] {
        let delimiter = self.dialect.delimiter.byte();
        let len = memchr3(delimiter, b'\n', b'\r', self.rest).unwrap_or(self.rest.len());
        let (text, rest) = self.rest.split_at(len);
        self.has_ended = rest.first() != Some(&delimiter);
        self.rest = match rest {
            [b'\r', b'\n', rest @ ..] | [_, rest @ ..] => rest,
            [] => rest,
        };
        let blanks = text.iter().rev().take_while(|&&byte| self.is_trimmed(byte)).count();
        &text[..len - blanks]
    }

    /// `inside` is what follows the opening quote.
    fn take_quoted(&mut self, inside: &'a [u8]) -> Cell<'a> {
        let Some(len) = closing_quote(inside) else {
            self.rest = &[];
            self.has_ended = true;
            return Cell { raw: inside, quoting: Quoting::Broken };
        };
        self.rest = &inside[len + 1..];
        let after_quote = self.take_unquoted();
        let quoting = if after_quote.is_empty() { Quoting::Quoted } else { Quoting::Broken };
        Cell { raw: &inside[..len], quoting }
    }

    fn is_trimmed(&self, byte: u8) -> bool {
        self.dialect.trims && is_blank(byte) && byte != self.dialect.delimiter.byte()
    }
}

impl<'a> Iterator for Cells<'a> {
    type Item = Cell<'a>;

    fn next(&mut self) -> Option<Cell<'a>> {
        if self.has_ended {
            return None;
        }
        let blanks = self.rest.iter().take_while(|&&byte| self.is_trimmed(byte)).count();
        self.rest = &self.rest[blanks..];
        Some(match self.rest {
            [b'"', inside @ ..] => self.take_quoted(inside),
            _ => Cell { raw: self.take_unquoted(), quoting: Quoting::Unquoted },
        })
    }
}

pub(super) fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t')
}

/// Whether `text` has a blank and then more, as the value has in `a, b`.
pub(super) fn is_padded(text: &[u8]) -> bool {
    text.iter().position(|&byte| !is_blank(byte)).is_some_and(|blanks| blanks > 0)
}

/// The offset of the first quote that is not doubled.
fn closing_quote(inside: &[u8]) -> Option<usize> {
    let mut at = 0;
    loop {
        at += memchr(b'"', &inside[at..])?;
        if inside.get(at + 1) != Some(&b'"') {
            return Some(at);
        }
        at += 2;
    }
}

/// Whether a quoted cell that holds `text` could as well be two lone quotes on two rows.
///
/// `“,"` above `”,"` is also one row, whose value is a line end and `”,`. So such a cell has a line
/// end on one side and the delimiter on the other.
pub(super) fn could_be_lone_quotes(text: &[u8], delimiter: DelimiterByte) -> bool {
    let mut bytes = text.iter().copied().filter(|&byte| byte != b' ');
    match (bytes.next(), bytes.next_back()) {
        (Some(b'\r' | b'\n'), Some(other)) | (Some(other), Some(b'\r' | b'\n')) => {
            other == delimiter.byte()
        }
        _ => false,
    }
}

/// Whether a quoted cell could be two lone quotes that have a column on both sides, as in
/// `“,",left` above `”,",right`.
pub(super) fn could_be_lone_quotes_inside_rows(text: &[u8], delimiter: DelimiterByte) -> bool {
    let delimiter = [delimiter.byte()];
    let text = text.trim_with(|character| character == ' ');
    text.starts_with(&delimiter)
        && text.ends_with(&delimiter)
        && text.find_byteset("\r\n").is_some()
}
