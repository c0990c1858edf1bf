//! Faults in a set, shown with a caret.

use std::{fmt, ops::Range};

use unicode_width::UnicodeWidthStr;

use crate::text::Escaped;

/// A set as it was written.
#[derive(Clone, Debug)]
pub(super) struct Operand {
    /// 1 or 2.
    pub(super) number: u8,
    pub(super) text: Vec<u8>,
}

impl Operand {
    pub(super) fn remark(&self, span: Range<usize>, message: impl Into<String>) -> Remark {
        /// Bytes shown on either side of the fault.
        const CONTEXT: usize = 32;
        let is_boundary = |&at: &usize| self.text.get(at).is_none_or(|byte| byte & 0xC0 != 0x80);
        let start = (0..=span.start.saturating_sub(CONTEXT)).rev().find(is_boundary).unwrap_or(0);
        let len = self.text.len();
        let end = (span.end + CONTEXT..len).find(is_boundary).unwrap_or(len);
        let dots = |is_cut| if is_cut { "..." } else { "" };
        let before = Escaped(&self.text[start..span.start]);
        let before = format!("  SET{}: {}{before}", self.number, dots(start > 0));
        let fault = Escaped(&self.text[span.clone()]).to_string();
        let after = Escaped(&self.text[span.end..end]);
        let (indent, carets) = (" ".repeat(before.width()), "^".repeat(fault.width().max(1)));
        let message = message.into();
        let text =
            format!("{message}\n{before}{fault}{after}{}\n{indent}{carets}", dots(end < len));
        Remark { set: self.number, span, text }
    }

    pub(super) fn error(
        &self,
        kind: SetErrorKind,
        span: &Range<usize>,
        message: impl Into<String>,
    ) -> SetError {
        SetError { kind, remark: self.remark(span.clone(), message) }
    }

    pub(super) fn whole(&self) -> Range<usize> {
        0..self.text.len()
    }
}

/// A message about a part of a set.
#[derive(Clone, Debug)]
pub(super) struct Remark {
    set: u8,
    span: Range<usize>,
    text: String,
}

/// A set that is refused. It displays on three lines: the fault and its fix, the set, and carets.
///
/// ```
/// let error = xlat::tr::Tr::delete("0z-a").compile().unwrap_err();
/// assert!(error.to_string().ends_with("\n  SET1: 0z-a\n         ^^^"));
/// ```
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}", remark.text)]
pub struct SetError {
    kind: SetErrorKind,
    remark: Remark,
}

impl SetError {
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
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SetErrorKind {
    /// A range, class, count or escape that is wrong in any set.
    Syntax,
    /// A construct that this set may not hold in this operation.
    NotAllowed,
    /// The two sets do not fit each other.
    Mismatch,
}

/// A part of a set that is accepted, but may not mean what its writer thinks. It displays as a
/// [`SetError`] does.
///
/// ```
/// let warnings = xlat::tr::Tr::delete(r"a\").warnings();
/// assert!(warnings[0].to_string().contains("backslash"));
/// ```
#[derive(Clone, Debug)]
pub struct SetWarning(pub(super) Remark);

impl fmt::Display for SetWarning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.text)
    }
}
