//! Faults in a table.

use std::{
    error::Error,
    fmt, io,
    panic::{RefUnwindSafe, UnwindSafe},
    sync::Arc,
};

use crate::unicode::display::Quoted;

/// The most bytes of all the files and pairs of a table.
pub(super) const MAX_TABLE_SIZE: u64 = 1024 * 1024 * 1024;

/// A pair or a table that is refused. The message starts with its place, such as `FILE:LINE`.
///
/// ```
/// let mut table = xlat::map::Table::new();
/// table.insert("a", "1")?;
/// let error = table.insert("a", "2").unwrap_err();
/// assert_eq!(error.to_string(), "pair 2: the key 'a' becomes '2' here, but '1' at pair 1");
/// # Ok::<(), xlat::map::TableError>(())
/// ```
///
/// Where a reader has failed, its [`io::Error`] is the [`source`](Error::source).
///
/// ```
/// use std::{error::Error, io};
/// use xlat::map::{CsvOptions, Table};
///
/// // A reader that fails: this is no worksheet.
/// let reader = xlat::keypad::worksheet().reader(&b"?"[..]);
/// let error = Table::new().insert_csv("t.csv", reader, &CsvOptions::new()).unwrap_err();
/// let source = error.source().and_then(|source| source.downcast_ref::<io::Error>());
/// assert_eq!(source.map(io::Error::kind), Some(io::ErrorKind::InvalidData));
/// ```
#[derive(Clone, Debug)]
pub struct TableError {
    kind: TableErrorKind,
    location: Location,
    message: String,
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the program gives advice"))]
    pub(crate) remedy: Option<TableRemedy>,
    /// The reader's error is shared, since an `io::Error` cannot be cloned.
    source: Option<Arc<io::Error>>,
}

// An `io::Error` is neither, but this one is never changed, so a panic cannot leave it half done.
impl UnwindSafe for TableError {}
impl RefUnwindSafe for TableError {}

impl TableError {
    pub(super) fn new(
        kind: TableErrorKind,
        location: Location,
        message: impl Into<String>,
    ) -> TableError {
        TableError { kind, location, message: message.into(), remedy: None, source: None }
    }

    pub(super) fn unreadable(location: Location, source: io::Error) -> TableError {
        let error = TableError::new(TableErrorKind::Read, location, "cannot read the table");
        TableError { source: Some(Arc::new(source)), ..error }
    }

    pub(super) fn syntax(location: Location, message: impl Into<String>) -> TableError {
        TableError::new(TableErrorKind::Syntax, location, message)
    }

    /// The error for the file or pair at `location`, which takes the table past `max_size`.
    pub(super) fn too_large(location: Location, max_size: u64) -> TableError {
        let error = |message| TableError::new(TableErrorKind::Limit, location, message);
        match max_size {
            MAX_TABLE_SIZE => error("the table is over 1 GiB".to_owned()),
            _ => error(format!("the table is over {} MiB", max_size >> 20))
                .with_remedy(TableRemedy::RaiseLimit),
        }
    }

    pub(super) fn with_remedy(self, remedy: TableRemedy) -> TableError {
        TableError { remedy: Some(remedy), ..self }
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

    /// The line of the table file on which the row at fault starts, counted from 1. It is `None`
    /// if the fault is in no row of a file.
    ///
    /// ```
    /// use xlat::map::{CsvOptions, Table};
    ///
    /// let file = "a,1\nb,2\nc\n";
    /// let error = Table::new().insert_csv("t.csv", file.as_bytes(), &CsvOptions::new());
    /// assert_eq!(error.unwrap_err().line(), Some(3));
    /// ```
    pub fn line(&self) -> Option<u64> {
        self.location.line
    }
}

impl fmt::Display for TableError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.location, self.message)
    }
}

impl Error for TableError {
    fn source(&self) -> Option<&(dyn Error + 'static)> {
        let source: &io::Error = self.source.as_ref()?;
        Some(source)
    }
}

/// The sorts of [`TableError`].
///
/// ```
/// let error = xlat::map::Table::new().insert_escaped(r"\q", "").unwrap_err();
/// assert_eq!(error.kind(), xlat::map::TableErrorKind::Syntax);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TableErrorKind {
    /// An empty key, or a key, value or table that is too long.
    Limit,
    /// One key with two values, or an inverse that would have that.
    Conflict,
    /// A bad escape, bad quoting, a row or a header that lacks a column, too many cells, no rows,
    /// or rows that are likely to mean something else than they say.
    Syntax,
    /// More than one delimiter fits the file.
    AmbiguousDelimiter,
    /// Bytes that are not text where text is needed.
    Encoding,
    /// The reader failed.
    Read,
}

/// A way to get past a fault. The program puts it into words, since only it knows its options.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TableRemedy {
    SkipTitle,
    SkipTitleOrNameDelimiter,
    KeepFirstRow,
    SkipOrKeepFirstRow,
    /// Choose between two delimiters that fit.
    ChooseDelimiter,
    /// Name a delimiter that has not been tried.
    NameDelimiter,
    /// Name the delimiter, to say that the file is meant as it reads.
    ConfirmDelimiter,
    ChooseColumns,
    /// Choose the columns by the header's names, which skips the header.
    NameColumns,
    TrimOrConfirmDelimiter,
    ConvertToUtf8,
    RaiseLimit,
    KeepCase,
}

/// What a message starts with: a file, a line of one, a built-in table or a single pair.
#[derive(Clone, Debug)]
pub(crate) struct Location {
    name: String,
    line: Option<u64>,
}

impl Location {
    pub(crate) fn whole(name: impl Into<String>) -> Location {
        Location { name: name.into(), line: None }
    }

    pub(super) fn line(file: &str, line: u64) -> Location {
        Location { name: file.to_owned(), line: Some(line) }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}:{line}", self.name),
            None => f.write_str(&self.name),
        }
    }
}

/// A name that is no [`Builtin`](crate::map::Builtin), delimiter or choice of columns.
///
/// ```
/// let error = "bar".parse::<xlat::map::Delimiter>().unwrap_err();
/// assert_eq!(error.to_string(), "there is no delimiter 'bar'; choose from comma, semicolon, tab");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct ParseNameError {
    message: String,
}

impl ParseNameError {
    pub(super) fn new(what: &str, name: &str, choices: &[impl ToString]) -> ParseNameError {
        let choices: Vec<String> = choices.iter().map(ToString::to_string).collect();
        let name = Quoted(name.as_bytes());
        let message = format!("there is no {what} {name}; choose from {}", choices.join(", "));
        ParseNameError { message }
    }

    pub(super) fn expected(what: &str, found: &str) -> ParseNameError {
        ParseNameError { message: format!("found {}, expected {what}", Quoted(found.as_bytes())) }
    }
}
