//! Faults in a set, and warnings about one.

use std::{fmt, ops::Range};

/// A message about a part of a set.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Remark {
    /// 1 or 2.
    pub(super) set: u8,
    pub(super) span: Range<usize>,
    pub(super) message: String,
    /// Two lines: the set, and carets under the part.
    pub(super) picture: String,
}

impl fmt::Display for Remark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\n{}", self.message, self.picture)
    }
}

/// A set that is refused. It displays on three lines: the fault and its fix, the set, and carets.
///
/// ```
/// let error = xlat::tr::Tr::delete("0z-a").compile().unwrap_err();
/// assert!(error.to_string().ends_with("\n  SET1: 0z-a\n         ^^^"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{remark}")]
pub struct SetError {
    kind: SetErrorKind,
    remark: Remark,
    remedy: Option<SetRemedy>,
}

impl SetError {
    pub(super) fn new(kind: SetErrorKind, remark: Remark) -> SetError {
        SetError { kind, remark, remedy: None }
    }

    pub(super) fn with_remedy(self, remedy: SetRemedy) -> SetError {
        SetError { remedy: Some(remedy), ..self }
    }

    /// The same error, with the words that `advise` has for its remedy after its first line.
    #[cfg(feature = "cli")]
    pub(crate) fn with_advice(mut self, advise: fn(SetRemedy) -> &'static str) -> SetError {
        self.remark.message += self.remedy.map_or("", advise);
        self
    }

    /// What sort of fault it is.
    ///
    /// ```
    /// use xlat::tr::{SetErrorKind, Tr};
    ///
    /// assert_eq!(Tr::delete("z-a").compile().unwrap_err().kind(), SetErrorKind::Syntax);
    /// ```
    pub fn kind(&self) -> SetErrorKind {
        self.kind
    }

    /// The set at fault: 1 or 2.
    ///
    /// ```
    /// assert_eq!(xlat::tr::Tr::translate("a", "z-a").compile().unwrap_err().set(), 2);
    /// ```
    pub fn set(&self) -> u8 {
        self.remark.set
    }

    /// The bytes of that set that are at fault.
    ///
    /// ```
    /// assert_eq!(xlat::tr::Tr::delete("0z-a").compile().unwrap_err().span(), 1..4);
    /// ```
    pub fn span(&self) -> Range<usize> {
        self.remark.span.clone()
    }
}

/// The sorts of [`SetError`].
///
/// ```
/// use xlat::tr::{SetErrorKind, Tr};
///
/// assert_eq!(Tr::translate("a", "").compile().unwrap_err().kind(), SetErrorKind::Mismatch);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SetErrorKind {
    /// A range, class, count or escape that is wrong in any set.
    Syntax,
    /// A construct that this set may not hold in this operation.
    NotAllowed,
    /// The two sets do not fit each other.
    Mismatch,
}

/// A way to get past a fault. The program puts it into words, since only it knows its options.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SetRemedy {
    Delete,
    Truncate,
    DoNotTruncate,
}

/// A part of a set that is accepted, but may not mean what its writer thinks. It displays as a
/// [`SetError`] does.
///
/// ```
/// let warnings = xlat::tr::Tr::delete(r"a\").warnings();
/// assert!(warnings[0].to_string().contains("backslash"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SetWarning(pub(super) Remark);

impl fmt::Display for SetWarning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
