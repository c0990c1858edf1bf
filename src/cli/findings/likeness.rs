//! Signs that an input is no text in the encoding that it was read in, so that a clean-up would
//! damage it. They change only the advice, and never the counts.

use super::{
    summary::{Summary, What},
    trouble::Trouble,
};
use crate::text::Encoding;

#[derive(Clone, Copy)]
pub(super) enum Likeness {
    /// With the name of the encoding.
    UnmarkedUtf16(&'static str),
    Ebcdic,
    Binary,
}

impl Likeness {
    pub(super) fn of(summary: &Summary<'_>) -> Option<Likeness> {
        let utf16 = likely_utf16(summary).map(Likeness::UnmarkedUtf16);
        let binary = || is_likely_binary(summary).then_some(Likeness::Binary);
        let ebcdic = || is_likely_ebcdic(summary).then_some(Likeness::Ebcdic);
        utf16.or_else(ebcdic).or_else(binary)
    }
}

/// In UTF-16, the high byte of most alphabets is one control, and that of ASCII is NUL.
fn likely_utf16(summary: &Summary<'_>) -> Option<&'static str> {
    let report = summary.report;
    let commonest = Vec::from_iter(summary.of_kind(Trouble::Control).take(2));
    let high_bytes: u64 = commonest.iter().map(|finding| finding.found.count).sum();
    let is_likely = report.bom().is_none()
        && !summary.encoding.is_utf16()
        && report.line_ends().crlf == 0
        && commonest.iter().any(|finding| finding.what == What::Char('\0'))
        && (40..=52).contains(&(100 * high_bytes / report.bytes()))
        && high_bytes >= summary.count(Trouble::Control) * 9 / 10;
    let starts_with_high_byte =
        commonest.iter().any(|finding| (finding.found.line, finding.found.column) == (1, 1));
    is_likely.then_some(if starts_with_high_byte { "utf-16be" } else { "utf-16le" })
}

/// A text has few kinds of controls, even where they are its delimiters.
fn is_likely_binary(summary: &Summary<'_>) -> bool {
    summary.has(Trouble::Invalid)
        && summary.of_kind(Trouble::Control).count() >= 8
        && summary.count(Trouble::Control) >= summary.report.bytes() / 50
}

/// EBCDIC has no 0x0A, and its letters and digits are bytes from 0x81 up that end in 0 to 9.
fn is_likely_ebcdic(summary: &Summary<'_>) -> bool {
    let report = summary.report;
    let ends = report.line_ends();
    let invalid = summary.count(Trouble::Invalid);
    let letters = || report.invalid_bytes().filter(|(byte, _)| byte & 0x0F <= 9);
    summary.encoding == Encoding::UTF_8
        && ends.lf + ends.crlf == 0
        && invalid >= report.bytes() / 10
        && letters().count() >= 10
        && letters().map(|(_, found)| found.count).sum::<u64>() >= invalid * 9 / 10
}
