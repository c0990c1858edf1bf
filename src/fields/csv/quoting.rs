//! Taking the quotes from a field of CSV, and quoting its result.

use std::ops::Range;

use memchr::{memchr, memchr3};

use crate::{
    fields::{
        batch::{Batch, Gatherer, Piece},
        field::{Field, Spelling},
    },
    stream::{DataErrorKind, Error, Output, Problem},
};

/// Hands `take` the places of the text between the quotes of a field that starts with one. Returns
/// the offset after the closing quote, if there is one.
///
/// In a malformed field such as `"a"b`, a *tail* follows. Excel and Python join it to the text.
pub(super) fn unquote(field: &[u8], mut take: impl FnMut(Range<usize>)) -> Option<usize> {
    let mut start = 1;
    while let Some(len) = memchr(b'"', &field[start..]) {
        let after_quote = start + len + 1;
        if field.get(after_quote) != Some(&b'"') {
            take(start..start + len);
            return Some(after_quote);
        }
        take(start..after_quote);
        start = after_quote + 1;
    }
    take(start..field.len());
    None
}

/// Adds the text of a field that starts with a quote, and returns the number of pieces.
///
/// If `wants_tail`, a tail is also a second piece, whose result shows where the closing quote goes.
pub(crate) fn gather(field: &[u8], wants_tail: bool, gatherer: &mut Gatherer<'_>) -> usize {
    let closed = unquote(field, |part| gatherer.copy(field, part));
    let tail = closed.unwrap_or(field.len())..field.len();
    let piece_count = if wants_tail && !tail.is_empty() { 2 } else { 1 };
    for _ in 0..piece_count {
        gatherer.copy(field, tail.clone());
        gatherer.end_piece();
    }
    piece_count
}

/// Whether a text that stood outside quotes can no longer stand there.
fn needs_quotes(Piece { text, result }: Piece<'_>, is_syntax: impl Fn(u8) -> bool) -> bool {
    result.starts_with(b"\"")
        || result.iter().any(|&byte| byte != b'"' && is_syntax(byte))
        || bytecount::count(result, b'"') > bytecount::count(text, b'"')
}

pub(crate) fn write_unquoted(
    piece: Piece<'_>,
    is_syntax: impl Fn(u8) -> bool,
    out: &mut Output<'_>,
) -> Result<(), Error> {
    if !piece.has_changed() || !needs_quotes(piece, is_syntax) {
        return out.put_all(piece.result);
    }
    out.put(b"\"")?;
    write_inside_quotes(piece.result, out)?;
    out.put(b"\"")
}

pub(crate) fn write_inside_quotes(mut text: &[u8], out: &mut Output<'_>) -> Result<(), Error> {
    while let Some(quote) = memchr(b'"', text) {
        out.put_all(&text[..=quote])?;
        out.put(b"\"")?;
        text = &text[quote + 1..];
    }
    out.put_all(text)
}

/// Writes the result of a `field` whose pieces are from [`gather`].
pub(crate) fn write_whole<'a>(
    field: &[u8],
    mut pieces: impl Iterator<Item = Piece<'a>>,
    is_syntax: impl Fn(u8) -> bool,
    out: &mut Output<'_>,
) -> Result<(), Error> {
    let whole = pieces.next().expect("a field has a text");
    if !whole.has_changed() {
        return out.put_all(field);
    }
    let tail = pieces.next();
    let is_closed = tail.is_some() || bytecount::count(field, b'"').is_multiple_of(2);
    let can_stay =
        |tail: &Piece<'_>| whole.result.ends_with(tail.result) && !needs_quotes(*tail, &is_syntax);
    let tail = tail.into_iter().find(can_stay).map_or(&[][..], |tail| tail.result);
    out.put(b"\"")?;
    write_inside_quotes(&whole.result[..whole.result.len() - tail.len()], out)?;
    out.put(if is_closed { b"\"" } else { b"" })?;
    out.put_all(tail)
}

/// The problem of a field of TSV that is alone in `batch`, and whose result TSV cannot hold.
pub(crate) fn problem_in_tsv(field: Field, batch: &Batch) -> Option<Problem> {
    let result = (field.spelling == Spelling::TabSeparated).then(|| batch.piece(0).result)?;
    let found = result[memchr3(b'\t', b'\n', b'\r', result)?];
    let what = if found == b'\t' { "a tab" } else { "a line end" };
    let message = format!("this field would get {what}, and TSV has no way to quote that");
    Some(Problem::new(DataErrorKind::Field, message))
}
