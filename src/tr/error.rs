//! A set as it was written, and the errors and warnings that point at a part of it.

use std::{fmt, ops::Range};

use unicode_width::UnicodeWidthStr;

use crate::unicode::{
    display::Escaped,
    escape::{self, Spelling},
    symbol::Unit,
    utf8,
};

/// A message about a part of a set.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Remark {
    /// 1 or 2.
    set: u8,
    span: Range<usize>,
    message: String,
    /// Two lines: the set, and carets under the part.
    picture: String,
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
    pub(crate) remedy: Option<SetRemedy>,
}

impl SetError {
    fn new(kind: SetErrorKind, remark: Remark) -> SetError {
        SetError { kind, remark, remedy: None }
    }

    pub(super) fn with_remedy(self, remedy: SetRemedy) -> SetError {
        SetError { remedy: Some(remedy), ..self }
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
pub struct SetWarning(Remark);

impl fmt::Display for SetWarning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Bytes shown on either side of the part.
const CONTEXT: usize = 32;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Operand {
    /// 1 or 2.
    pub(super) number: u8,
    pub(crate) text: Vec<u8>,
}

impl Operand {
    pub(super) fn whole(&self) -> Range<usize> {
        0..self.text.len()
    }

    pub(super) fn error(
        &self,
        kind: SetErrorKind,
        span: &Range<usize>,
        message: impl Into<String>,
    ) -> SetError {
        SetError::new(kind, self.remark(span.clone(), message))
    }

    /// The warnings that GNU tr gives too.
    pub(super) fn warnings(&self, unit: Unit) -> impl Iterator<Item = SetWarning> {
        escape::tokens(&self.text, unit).filter_map(|token| {
            let message = match token.spelling {
                Spelling::TrailingBackslash => {
                    r"a backslash at the end stands for itself; write \\ to be sure"
                }
                Spelling::LargeOctal => {
                    r"this is above \377, so it is read as two octal digits and a plain digit"
                }
                _ => return None,
            };
            Some(SetWarning(self.remark(token.shown_span(), message)))
        })
    }

    fn remark(&self, span: Range<usize>, message: impl Into<String>) -> Remark {
        Remark { set: self.number, picture: self.picture(&span), span, message: message.into() }
    }

    /// The set around `span` on one line, and carets under `span` on the next.
    fn picture(&self, span: &Range<usize>) -> String {
        let shown = self.context_of(span);
        let leading_dots = if shown.start > 0 { "..." } else { "" };
        let trailing_dots = if shown.end < self.text.len() { "..." } else { "" };
        let before = Escaped(&self.text[shown.start..span.start]);
        let before = format!("  SET{}: {leading_dots}{before}", self.number);
        let part = Escaped(&self.text[span.clone()]).to_string();
        let after = Escaped(&self.text[span.end..shown.end]);
        let indent = " ".repeat(before.width());
        let carets = "^".repeat(part.width().max(1));
        format!("{before}{part}{after}{trailing_dots}\n{indent}{carets}")
    }

    /// `span`, widened by the context, and then to whole characters.
    fn context_of(&self, span: &Range<usize>) -> Range<usize> {
        let is_inside_character =
            |at: usize| self.text.get(at).is_some_and(|&byte| utf8::is_continuation(byte));
        let mut start = span.start.saturating_sub(CONTEXT);
        while start > 0 && is_inside_character(start) {
            start -= 1;
        }
        let mut end = self.text.len().min(span.end + CONTEXT);
        while is_inside_character(end) {
            end += 1;
        }
        start..end
    }
}
