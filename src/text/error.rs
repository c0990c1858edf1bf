//! Why a [`Text`](super::Text) does not compile.

use crate::{map::TableError, tr::SetError};

/// Each step may be a stage, which takes memory and a frame of the stack.
pub(super) const MAX_STEPS: usize = 100;

/// Why a [`Text`](crate::text::Text) does not compile.
///
/// ```
/// use xlat::text::{Text, TextErrorKind};
///
/// let error = Text::new().encode_to("cp1252".parse()?).bom(true).compile().unwrap_err();
/// assert_eq!(error.kind(), TextErrorKind::Conflict);
/// assert_eq!(error.to_string(), "only UTF-8, UTF-16 and UTF-32 have a byte order mark");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, thiserror::Error)]
#[error(transparent)]
pub struct TextError(pub(crate) Cause);

#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum Cause {
    #[error(transparent)]
    Conflict(#[from] Conflict),
    #[error(transparent)]
    Set(#[from] SetError),
    #[error(transparent)]
    Table(#[from] TableError),
}

/// Settings that do not go together.
#[derive(Clone, Copy, Debug, thiserror::Error)]
pub(crate) enum Conflict {
    #[error("invalid bytes can be kept only from UTF-8 to UTF-8")]
    KeepOutsideUtf8,
    #[error("only UTF-8, UTF-16 and UTF-32 have a byte order mark")]
    MarkOutsideUnicode,
    #[error("only input in UTF-8 can be mixed with a second encoding")]
    StrayOutsideUtf8,
    #[error("the encoding that is mixed with UTF-8 must have one byte for each character")]
    StrayNotSingleByte,
    #[error("there are more than {MAX_STEPS} steps")]
    TooManySteps,
}

impl TextError {
    /// What sort of fault it is.
    ///
    /// ```
    /// use xlat::text::{Text, TextErrorKind};
    ///
    /// assert_eq!(Text::new().keep("z-a").compile().unwrap_err().kind(), TextErrorKind::Set);
    /// ```
    pub fn kind(&self) -> TextErrorKind {
        match self.0 {
            Cause::Conflict(_) => TextErrorKind::Conflict,
            Cause::Set(_) => TextErrorKind::Set,
            Cause::Table(_) => TextErrorKind::Table,
        }
    }
}

/// The sorts of [`TextError`].
///
/// ```
/// use xlat::text::{Text, TextErrorKind};
///
/// let mut table = xlat::map::Table::new();
/// table.insert("a", b"\xFF")?;
/// assert_eq!(Text::new().table(table).compile().unwrap_err().kind(), TextErrorKind::Table);
/// # Ok::<(), xlat::map::TableError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TextErrorKind {
    /// Two settings do not go together, or there are more than 100 steps.
    Conflict,
    /// A set to keep is not valid.
    Set,
    /// A table has a key or a value that is not UTF-8.
    Table,
}
