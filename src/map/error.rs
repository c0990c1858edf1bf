//! Faults in a table.

use std::fmt::Display;

/// A pair or a table that is refused. The message starts with its place, such as `FILE:LINE`.
///
/// ```
/// let mut table = xlat::map::Table::new();
/// table.insert("a", "1")?;
/// let error = table.insert("a", "2").unwrap_err();
/// assert_eq!(error.to_string(), "pair 2: the key 'a' becomes '2' here, but '1' at pair 1");
/// # Ok::<(), xlat::map::TableError>(())
/// ```
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct TableError {
    kind: TableErrorKind,
    message: String,
}

impl TableError {
    pub(super) fn new(kind: TableErrorKind, place: impl Display, what: impl Display) -> TableError {
        TableError { kind, message: format!("{place}: {what}") }
    }

    /// What sort of fault it is.
    ///
    /// ```
    /// let error = xlat::map::Table::new().insert("", "x").unwrap_err();
    /// assert_eq!(error.kind(), xlat::map::TableErrorKind::Limit);
    /// ```
    pub fn kind(&self) -> TableErrorKind {
        self.kind
    }
}

/// The sorts of [`TableError`].
///
/// ```
/// let error = xlat::map::Table::new().insert_escaped(r"\q", "").unwrap_err();
/// assert_eq!(error.kind(), xlat::map::TableErrorKind::Syntax);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TableErrorKind {
    /// An empty key, or a key, value or table that is too long.
    Limit,
    /// One key with two values, or an inverse that would have that.
    Conflict,
    /// A bad escape, bad quoting, a row that has not two cells, or no rows.
    Syntax,
    /// More than one delimiter fits the file.
    AmbiguousDelimiter,
    /// Bytes that are not text where text is needed.
    Encoding,
    /// The reader failed.
    Read,
}
