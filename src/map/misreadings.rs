//! The ways in which a table file fits a delimiter, and yet is not read as it was meant.

use super::{
    csv_options::{CsvOptions, FirstRow},
    delimiter::{Delimiter, DelimiterByte},
    diagnosis::{WRITE_LONE_QUOTE, syntax_error},
    error::{Location, TableError, TableErrorKind, TableRemedy},
    sheet_text::SheetFile,
    survey::Survey,
};
use crate::unicode::display::Excerpt;

pub(super) const MARK_AS_KEY: &str = "a U+FEFF that starts the file is a byte order mark, \
                                      so for it to be a key, put `from,to` above it";

/// Refuses commas that may well be inside the cells of a wider table, as in `1,5;1.5;`.
pub(super) fn check_commas(
    file: &SheetFile<'_>,
    chosen: &Survey<'_>,
    surveys: &[&Survey<'_>],
    has_only_decimal_commas: bool,
) -> Result<(), TableError> {
    let is = |survey: &Survey<'_>, delimiter| survey.delimiter == DelimiterByte::from(delimiter);
    if !is(chosen, Delimiter::Comma) || chosen.row_count < 2 {
        return Ok(());
    }
    let rival = surveys.iter().filter(|survey| survey.is_wide()).find(|survey| {
        is(survey, Delimiter::Tab) || (is(survey, Delimiter::Semicolon) && has_only_decimal_commas)
    });
    let Some(rival) = rival else { return Ok(()) };
    let width = rival.common_width().expect("it is wide");
    let message = format!(
        "the comma gives every row two cells, but the {} gives every row {width}",
        rival.delimiter
    );
    Err(ambiguous_delimiter(file, message))
}

pub(super) fn ambiguous_delimiter(file: &SheetFile<'_>, message: String) -> TableError {
    TableError::new(TableErrorKind::AmbiguousDelimiter, Location::whole(file.name), message)
        .with_remedy(TableRemedy::ChooseDelimiter)
}

pub(super) fn has_only_decimal_commas(text: &[u8]) -> bool {
    memchr::memchr_iter(b',', text).all(|comma| {
        let before = text[..comma].last();
        let after = text.get(comma + 1);
        before.is_some_and(u8::is_ascii_digit) && after.is_some_and(u8::is_ascii_digit)
    })
}

/// Refuses a pair such as `old,new` where a header would stand, unless it is the only one.
pub(super) fn check_first_row(
    file: &SheetFile<'_>,
    chosen: &Survey<'_>,
    options: &CsvOptions,
) -> Result<(), TableError> {
    let Some(row) = chosen.likely_header.as_ref().filter(|_| chosen.pair_count >= 2) else {
        return Ok(());
    };
    let message = format!(
        "this row looks like a header, but would make {} become {}",
        Excerpt(&row.key),
        Excerpt(&row.value)
    );
    let is_first = row.line == chosen.first_line && options.first_row == FirstRow::Detect;
    let remedy = if is_first { TableRemedy::SkipOrKeepFirstRow } else { TableRemedy::NameColumns };
    refuse(file.line(row.line), message, remedy)
}

/// Refuses cells that are mostly a mistake. Whoever names the delimiter says that they are meant.
pub(super) fn check_cells(file: &SheetFile<'_>, chosen: &Survey<'_>) -> Result<(), TableError> {
    let delimiter = chosen.delimiter;
    if let Some(line) = chosen.lone_quotes_line {
        let message = format!(
            "quotes on two rows pair up, and make one cell of all between; {WRITE_LONE_QUOTE}"
        );
        return refuse(file.line(line), message, TableRemedy::ConfirmDelimiter);
    }
    // A table of only such rows as `，,,` deletes its keys, and has an empty third column.
    if chosen.bare_delimiter_count == chosen.pair_count {
        let message = format!(
            "every value is empty, which deletes its key; quote a value that is a {delimiter}"
        );
        return refuse(Location::whole(file.name), message, TableRemedy::ConfirmDelimiter);
    }
    if chosen.pair_count >= 2 && chosen.padded_value_count == chosen.pair_count {
        let message = "every value starts with a blank";
        return refuse(Location::whole(file.name), message, TableRemedy::TrimOrConfirmDelimiter);
    }
    // A spreadsheet that writes a byte order mark ends an empty first row with CRLF.
    if file.has_utf8_bom && file.start.starts_with(&[delimiter.byte(), b'\n']) && !chosen.has_header
    {
        let message = format!("this row would be taken as blank; {MARK_AS_KEY}");
        return refuse(file.line(1), message, TableRemedy::ConfirmDelimiter);
    }
    Ok(())
}

fn refuse(
    location: Location,
    message: impl Into<String>,
    remedy: TableRemedy,
) -> Result<(), TableError> {
    Err(syntax_error(location, message).with_remedy(remedy))
}
