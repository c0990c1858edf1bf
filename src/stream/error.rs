//! What can go wrong while a filter runs.

use std::{fmt, io, path::PathBuf};

use super::position::Position;
use crate::unicode::{
    display::{Escaped, Quoted},
    utf8,
};

/// Why a filter stopped.
///
/// ```
/// let filter = xlat::letters::decoder();
/// assert!(matches!(filter.apply(b"not a ciphertext"), Err(xlat::Error::Data(_))));
/// ```
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The input is not what the filter reads.
    #[error(transparent)]
    Data(#[from] DataError),
    /// The reader failed.
    #[error("cannot read the input")]
    Read(#[source] io::Error),
    /// The writer failed.
    #[error("cannot write the output")]
    Write(#[source] io::Error),
    /// A large digits worksheet could not be kept for its second pass.
    #[error("cannot keep the input in {}; set TMPDIR to a directory with room", Escaped(dir.as_os_str().as_encoded_bytes()))]
    #[non_exhaustive]
    Spool {
        /// The directory of the temporary file.
        dir: PathBuf,
        /// The system's reason.
        source: io::Error,
    },
    /// A file that is read twice was not the same the second time.
    #[error("the file changed while it was read")]
    Changed,
}

/// The reader's and the writer's errors come back as they were. Any other is wrapped, and bad data
/// has the kind [`io::ErrorKind::InvalidData`].
///
/// ```
/// use std::io;
///
/// fn solve(worksheet: &[u8]) -> io::Result<Vec<u8>> {
///     Ok(xlat::keypad::worksheet().apply(worksheet)?)
/// }
///
/// let error = solve(b"no key").unwrap_err();
/// assert_eq!(error.kind(), io::ErrorKind::InvalidData);
/// assert!(matches!(error.downcast(), Ok(xlat::Error::Data(_))));
/// ```
impl From<Error> for io::Error {
    fn from(error: Error) -> io::Error {
        let kind = match error {
            Error::Read(error) | Error::Write(error) => return error,
            Error::Data(_) => io::ErrorKind::InvalidData,
            Error::Spool { ref source, .. } => source.kind(),
            Error::Changed => io::ErrorKind::Other,
        };
        io::Error::new(kind, error)
    }
}

/// A fault in a text or a key, and where it is. It displays as `LINE:COLUMN: what is wrong`.
///
/// ```
/// let error = "0123456788".parse::<xlat::digits::Key>().unwrap_err();
/// assert_eq!(error.to_string(), "1:10: the key repeats '8'; expected each digit once");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}:{}: {}", position.line, position.column, problem.message)]
pub struct DataError {
    pub(crate) position: Position,
    problem: Problem,
}

impl DataError {
    /// What sort of fault it is.
    ///
    /// ```
    /// let error = "012345678".parse::<xlat::digits::Key>().unwrap_err();
    /// assert_eq!(error.kind(), xlat::DataErrorKind::Key);
    /// ```
    pub fn kind(&self) -> DataErrorKind {
        self.problem.kind
    }

    /// The line, counted from 1.
    ///
    /// ```
    /// assert_eq!("01234\n5x".parse::<xlat::digits::Key>().unwrap_err().line(), 2);
    /// ```
    pub fn line(&self) -> u64 {
        self.position.line
    }

    /// The column in bytes of UTF-8, counted from 1. A byte order mark does not count.
    ///
    /// ```
    /// assert_eq!("01234\n5x".parse::<xlat::digits::Key>().unwrap_err().column(), 2);
    /// ```
    pub fn column(&self) -> u64 {
        self.position.column
    }

    /// How many bytes of the input come before the fault. These are the bytes as they were given:
    /// a byte order mark counts, and UTF-16 counts as UTF-16.
    ///
    /// ```
    /// let input = "\u{FEFF}23456789\nhi!".as_bytes();
    /// let Err(xlat::Error::Data(error)) = xlat::keypad::worksheet().apply(input) else {
    ///     panic!("a phone cannot type this");
    /// };
    /// assert_eq!(&input[error.offset() as usize..], b"!");
    /// ```
    pub fn offset(&self) -> u64 {
        self.position.offset
    }

    /// The same fault, with `note` after its message.
    pub(crate) fn with_note(mut self, note: &str) -> DataError {
        self.problem.message += "; ";
        self.problem.message += note;
        self
    }

    pub(crate) fn remedy(&self) -> Option<DataRemedy> {
        self.problem.remedy
    }
}

/// As for [`Error::Data`].
///
/// ```
/// fn read_key(text: &str) -> std::io::Result<xlat::digits::Key> {
///     Ok(text.parse()?)
/// }
///
/// assert_eq!(read_key("123").unwrap_err().kind(), std::io::ErrorKind::InvalidData);
/// ```
impl From<DataError> for io::Error {
    fn from(error: DataError) -> io::Error {
        Error::Data(error).into()
    }
}

/// The sorts of [`DataError`].
///
/// ```
/// use xlat::{DataErrorKind, Error};
///
/// let Err(Error::Data(error)) = xlat::digits::worksheet().apply(b"2\n7\n0123456789") else {
///     panic!("one digit is missing");
/// };
/// assert_eq!(error.kind(), DataErrorKind::Count);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DataErrorKind {
    /// A character, or the end of the input, where the format does not allow it.
    Syntax,
    /// A key that is no permutation of its alphabet.
    Key,
    /// A digits worksheet whose count is not the number of its digits.
    Count,
    /// Key presses or a pair of digits that stand for no letter.
    Token,
    /// Input that is not in the encoding that the filter reads, or is no text at all.
    Encoding,
    /// A character that the output's encoding lacks.
    Unmappable,
}

/// A way to get past a fault. The program puts it into words, since only it knows its options.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DataRemedy {
    DropUnknown,
    UseKeypadEncoder,
    ConvertFromWide,
    Unpack,
    ChooseForInvalid,
    ChooseForInvalidUtf8,
    ChooseForUnmappable,
}

/// A fault that has not been placed yet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Problem {
    kind: DataErrorKind,
    message: String,
    remedy: Option<DataRemedy>,
}

impl Problem {
    pub(crate) fn new(kind: DataErrorKind, message: impl Into<String>) -> Problem {
        Problem { kind, message: message.into(), remedy: None }
    }

    /// The first character of `rest` is not what was `expected`.
    pub(crate) fn unexpected(rest: &[u8], expected: impl fmt::Display) -> Problem {
        let found = match rest {
            [] => "the end of the input".to_owned(),
            _ => Quoted(utf8::first_char(rest)).to_string(),
        };
        Problem::new(DataErrorKind::Syntax, format!("found {found}, expected {expected}"))
    }

    pub(crate) fn with_remedy(self, remedy: DataRemedy) -> Problem {
        Problem { remedy: Some(remedy), ..self }
    }

    pub(crate) fn at(self, position: Position) -> DataError {
        DataError { position, problem: self }
    }
}
