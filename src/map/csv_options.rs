//! The choices of how a table file is read.

use super::delimiter::Delimiter;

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
    pub(super) delimiter: Option<Delimiter>,
    pub(super) first_row: FirstRow,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) enum FirstRow {
    /// It is a pair, unless it is `from,to`.
    #[default]
    Read,
    Skip,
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

    /// Names the delimiter.
    ///
    /// ```
    /// let options = xlat::map::CsvOptions::new().delimiter(xlat::map::Delimiter::Comma);
    /// assert!(xlat::map::Table::new().insert_csv("t.csv", &b"a;b"[..], &options).is_err());
    /// ```
    pub fn delimiter(self, delimiter: Delimiter) -> CsvOptions {
        CsvOptions { delimiter: Some(delimiter), ..self }
    }

    /// Skips the first row that is not blank, whatever it holds.
    ///
    /// ```
    /// let options = xlat::map::CsvOptions::new().header(true);
    /// xlat::map::Table::new().insert_csv("t.csv", &b"My table\na,b"[..], &options)?;
    /// # Ok::<(), xlat::map::TableError>(())
    /// ```
    pub fn header(self, header: bool) -> CsvOptions {
        let first_row = if header { FirstRow::Skip } else { FirstRow::Read };
        CsvOptions { first_row, ..self }
    }
}
