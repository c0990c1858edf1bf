//! What can go wrong while a filter runs.

use std::{any::TypeId, fmt, io, path::PathBuf, string::FromUtf8Error};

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
    /// A filter reads its input twice, and the input could not be kept for the second time.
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
    /// The output of [`Filter::apply_str`](crate::Filter::apply_str) is not UTF-8. The error has
    /// its bytes.
    #[error("the output is not UTF-8")]
    NotUtf8(#[source] FromUtf8Error),
}

/// The reader's and the writer's errors come back as they were. Any other is wrapped, and bad data
/// has the kind [`io::ErrorKind::InvalidData`].
///
/// ```
/// use std::io;
///
/// fn validate(text: &[u8]) -> Result<Vec<u8>, io::Error> {
///     let filter = xlat::text::Text::new().compile().unwrap();
///     Ok(filter.apply(text)?)
/// }
///
/// let error = validate(b"caf\xE9").unwrap_err();
/// assert_eq!(error.kind(), io::ErrorKind::InvalidData);
/// assert!(matches!(error.downcast(), Ok(xlat::Error::Data(_))));
/// ```
impl From<Error> for io::Error {
    fn from(error: Error) -> io::Error {
        let kind = match error {
            Error::Read(error) | Error::Write(error) => return error,
            Error::Data(_) | Error::NotUtf8(_) => io::ErrorKind::InvalidData,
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
    pub(crate) problem: Problem,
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

    /// How many bytes of the input come before the fault. These are the bytes as they were given,
    /// before any decoding, and a byte order mark counts.
    ///
    /// An [unmappable](DataErrorKind::Unmappable) character is found only after decoding, so it
    /// cannot always be traced back. [`Text::unmappable`](crate::text::Text::unmappable) says when
    /// it is.
    ///
    /// ```
    /// use xlat::text::{Encoding, Text};
    ///
    /// let input = b"\xFF\xFEa\0\xAC\x20";
    /// let filter = Text::new().encode_to(Encoding::ISO_8859_1).compile()?;
    /// let Err(xlat::Error::Data(error)) = filter.apply(input) else {
    ///     panic!("Latin-1 has no euro sign");
    /// };
    /// assert_eq!(&input[error.offset() as usize..], b"\xAC\x20");
    /// # Ok::<(), xlat::text::TextError>(())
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
}

/// The error has the kind [`io::ErrorKind::InvalidData`], with an [`Error::Data`] inside.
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
/// let Err(Error::Data(error)) = xlat::text::Text::new().compile()?.apply(b"caf\xE9") else {
///     panic!("this is not UTF-8");
/// };
/// assert_eq!(error.kind(), DataErrorKind::Encoding);
/// # Ok::<(), xlat::text::TextError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DataErrorKind {
    /// A character, or the end of the input, where the format does not allow it.
    Syntax,
    /// A key that is no permutation of its alphabet.
    Key,
    /// A count that is not the number of the things that it counts.
    Count,
    /// A token that is well formed, but stands for nothing.
    Token,
    /// Input that is not in the encoding that the filter reads, or is no text at all.
    Encoding,
    /// A character that the output's encoding lacks.
    Unmappable,
    /// A field that is named and in no record, or whose format cannot hold its result.
    Field,
    /// A field that is too long, or JSON that is nested too deep.
    Limit,
}

/// A fault that has no position yet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Problem {
    kind: DataErrorKind,
    message: String,
    pub(crate) remedy: Option<TypeId>,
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

    /// Names a way past the fault, by a type that the caller's layer declares for it. The program
    /// puts it into words, since only the program knows its options.
    pub(crate) fn with_remedy<Remedy: 'static>(self) -> Problem {
        Problem { remedy: Some(TypeId::of::<Remedy>()), ..self }
    }

    pub(crate) fn at(self, position: Position) -> DataError {
        DataError { position, problem: self }
    }
}
