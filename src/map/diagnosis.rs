//! Saying why no delimiter fits a table file.

use super::{
    delimiter::DelimiterByte,
    error::{Location, TableError, TableErrorKind, TableRemedy},
    rows::RowFault,
    survey::{Fault, Survey},
};

pub(super) const WRITE_LONE_QUOTE: &str = r#"write a lone quote as """""#;

/// None of `surveys` fits the file `name`.
pub(super) fn diagnose(name: &str, surveys: &[&Survey<'_>]) -> TableError {
    let meant = likeliest(surveys);
    let Some(Fault { line, reason }) = meant.fault() else {
        return syntax_error(Location::whole(name), "the table has no pairs");
    };
    let location = Location::line(name, (*line).into());
    match (reason, meant.common_width()) {
        (RowFault::CellCount(_) | RowFault::Title, Some(1)) => one_column(location, surveys),
        (RowFault::CellCount(_), Some(width)) => {
            let message = format!(
                "found {width} columns with a {} between, expected 2; \
                 remove the others, or quote each cell that holds one",
                meant.delimiter
            );
            syntax_error(location, message).with_remedy(TableRemedy::ChooseColumns)
        }
        _ => row_error(location, reason, meant.delimiter),
    }
}

/// The delimiter that was meant splits all rows alike, or else suits the most.
fn likeliest<'s, 'a>(surveys: &[&'s Survey<'a>]) -> &'s Survey<'a> {
    // A cell is less likely to hold a tab than a semicolon, or that than a comma.
    if let Some(wide) = surveys.iter().rfind(|survey| survey.is_wide()) {
        return wide;
    }
    let merit =
        |survey: &&&Survey<'_>| (survey.split_count + survey.pair_count, survey.fault().is_none());
    // Of equal ones, `max_by_key` takes the last.
    surveys.iter().rev().max_by_key(merit).expect("there is a delimiter")
}

fn one_column(location: Location, surveys: &[&Survey<'_>]) -> TableError {
    let tried: Vec<String> = surveys.iter().map(|survey| survey.delimiter.to_string()).collect();
    let message = format!(
        "found 1 cell in every row, expected 2 with a {} between; a row `key,` deletes a key",
        tried.join(" or ")
    );
    syntax_error(location, message).with_remedy(TableRemedy::NameDelimiter)
}

fn row_error(location: Location, fault: &RowFault, delimiter: DelimiterByte) -> TableError {
    let error = |message: &str| syntax_error(location, message);
    match fault {
        RowFault::Quoting => {
            error(&format!("a quote is not closed, or text follows it; {WRITE_LONE_QUOTE}"))
        }
        RowFault::Title => error("found 1 cell, expected 2").with_remedy(TableRemedy::SkipTitle),
        RowFault::CellCount(1) => {
            error(&format!("found 1 cell, expected 2 with a {delimiter} between"))
        }
        RowFault::CellCount(cells) => error(&format!(
            "found {cells} cells, expected 2; \
             remove other columns, or quote a cell that holds a {delimiter}"
        ))
        .with_remedy(TableRemedy::ChooseColumns),
        RowFault::TooShort { width, column } => error(&format!(
            "there is no column {column}; with a {delimiter} between cells, this row has {width}"
        )),
        RowFault::NearlyHeader => error(
            "this looks like a header, but a header is the first row and exactly `from,to`; \
             blanks in cells count, and the first column is what is replaced",
        )
        .with_remedy(TableRemedy::KeepFirstRow),
        RowFault::Names { message, is_title: false } => error(message),
        RowFault::Names { message, is_title: true } => {
            error(message).with_remedy(TableRemedy::SkipTitleOrNameDelimiter)
        }
    }
}

pub(super) fn syntax_error(location: Location, message: impl Into<String>) -> TableError {
    TableError::new(TableErrorKind::Syntax, location, message)
}
