//! The choices of how a table file is read.

use super::{
    columns::Columns,
    delimiter::{Delimiter, DelimiterByte},
    error::ParseNameError,
};

/// How to read a table file.
///
/// ```
/// use xlat::map::{CsvOptions, Delimiter, Table};
///
/// let options = CsvOptions::new().delimiter(Delimiter::Semicolon).header(true);
/// let mut table = Table::new();
/// table.insert_csv("t.csv", &b"German;English\n1,5;1.5"[..], &options)?;
/// assert_eq!(table.compile().apply(b"German 1,5")?, b"German 1.5");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[must_use]
pub struct CsvOptions {
    pub(super) delimiter: Option<DelimiterByte>,
    pub(super) first_row: FirstRow,
    pub(super) columns: Option<Columns>,
    pub(super) trims: bool,
    pub(super) has_escapes: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) enum FirstRow {
    /// It is a pair, unless it is `from,to`.
    #[default]
    Detect,
    Skip,
    Pair,
}

impl CsvOptions {
    /// The delimiter is the one that gives every row two cells, and only `from,to` is a header.
    ///
    /// ```
    /// let options = xlat::map::CsvOptions::new();
    /// assert!(xlat::map::Table::new().insert_csv("t.csv", &b"1,5;1.5"[..], &options).is_err());
    /// ```
    pub fn new() -> CsvOptions {
        CsvOptions::default()
    }

    /// Names the delimiter. This also says that cells are meant that look like a mistake, such as
    /// a blank before every value.
    ///
    /// ```
    /// let options = xlat::map::CsvOptions::new().delimiter(xlat::map::Delimiter::Comma);
    /// assert!(xlat::map::Table::new().insert_csv("t.csv", &b"a;b"[..], &options).is_err());
    /// ```
    pub fn delimiter(self, delimiter: Delimiter) -> CsvOptions {
        CsvOptions { delimiter: Some(delimiter.into()), ..self }
    }

    /// Names the delimiter by its character.
    ///
    /// ```
    /// let options = xlat::map::CsvOptions::new().delimiter_char('|')?;
    /// xlat::map::Table::new().insert_csv("t.txt", &b"a|b,c"[..], &options)?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If it is neither the tab nor ASCII punctuation, or is the quote.
    pub fn delimiter_char(self, character: char) -> Result<CsvOptions, ParseNameError> {
        let Some(delimiter) = DelimiterByte::new(character) else {
            let what = "a tab, or ASCII punctuation other than the quote";
            return Err(ParseNameError::expected(what, &character.to_string()));
        };
        Ok(CsvOptions { delimiter: Some(delimiter), ..self })
    }

    /// Chooses the key's and the value's column in a table of any width, as in `"4,2"` or
    /// `"old,new"`. Numbers count from 1. Names are those of a header row, in any case, which is
    /// then skipped.
    ///
    /// ```
    /// let options = xlat::map::CsvOptions::new().columns("old,new")?;
    /// let mut table = xlat::map::Table::new();
    /// table.insert_csv("t.csv", &b"id,New,Old\n1,b,a"[..], &options)?;
    /// assert_eq!(table.get("a"), Some(&b"b"[..]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If `columns` are not two different ones.
    pub fn columns(self, columns: &str) -> Result<CsvOptions, ParseNameError> {
        Ok(CsvOptions { columns: Some(Columns::parse(columns)?), ..self })
    }

    /// Drops the spaces and tabs around each cell. Those inside quotes stay.
    ///
    /// ```
    /// let options = xlat::map::CsvOptions::new().trim(true);
    /// let mut table = xlat::map::Table::new();
    /// table.insert_csv("t.csv", &br#"a , "b ""#[..], &options)?;
    /// assert_eq!(table.get("a"), Some(&b"b "[..]));
    /// # Ok::<(), xlat::map::TableError>(())
    /// ```
    pub fn trim(self, trim: bool) -> CsvOptions {
        CsvOptions { trims: trim, ..self }
    }

    /// Cells have the escapes of [`Table::insert_escaped`](crate::map::Table::insert_escaped). The
    /// header `from (escaped),to (escaped)` says so too.
    ///
    /// ```
    /// let options = xlat::map::CsvOptions::new().escapes(true);
    /// let mut table = xlat::map::Table::new();
    /// table.insert_csv("t.csv", &br"\u{A0},\t"[..], &options)?;
    /// assert_eq!(table.get("\u{A0}"), Some(&b"\t"[..]));
    /// # Ok::<(), xlat::map::TableError>(())
    /// ```
    pub fn escapes(self, escapes: bool) -> CsvOptions {
        CsvOptions { has_escapes: escapes, ..self }
    }

    /// Takes the first row as a pair, whatever it looks like. A later call of
    /// [`header`](CsvOptions::header) undoes this, and columns that are chosen by name still need
    /// their header.
    ///
    /// ```
    /// let options = xlat::map::CsvOptions::new().no_header();
    /// let mut table = xlat::map::Table::new();
    /// table.insert_csv("t.csv", &b"from,to"[..], &options)?;
    /// assert_eq!(table.get("from"), Some(&b"to"[..]));
    /// # Ok::<(), xlat::map::TableError>(())
    /// ```
    pub fn no_header(self) -> CsvOptions {
        CsvOptions { first_row: FirstRow::Pair, ..self }
    }

    /// Whether a column is chosen by its name.
    #[cfg(feature = "cli")]
    pub(crate) fn needs_header(&self) -> bool {
        self.columns.as_ref().is_some_and(|columns| columns.indices().is_none())
    }

    /// Skips the first row that is not blank, whatever it holds.
    ///
    /// ```
    /// let options = xlat::map::CsvOptions::new().header(true);
    /// xlat::map::Table::new().insert_csv("t.csv", &b"My table\na,b"[..], &options)?;
    /// # Ok::<(), xlat::map::TableError>(())
    /// ```
    pub fn header(self, header: bool) -> CsvOptions {
        let first_row = if header { FirstRow::Skip } else { FirstRow::Detect };
        CsvOptions { first_row, ..self }
    }
}
