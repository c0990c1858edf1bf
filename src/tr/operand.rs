//! A set as it was written, and pointing at a part of it.

use std::ops::Range;

use unicode_width::UnicodeWidthStr;

use super::error::{Remark, SetError, SetErrorKind, SetWarning};
use crate::unicode::{
    display::Escaped,
    escape::{self, Spelling},
    symbol::Unit,
    utf8,
};

/// Bytes shown on either side of the part.
const CONTEXT: usize = 32;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Operand {
    /// 1 or 2.
    pub(super) number: u8,
    pub(super) text: Vec<u8>,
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

    /// Those that GNU tr gives too.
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
