//! The rows of a table file under one delimiter.

use bstr::ByteSlice;
use csv::ByteRecord;

use super::{
    csv_options::FirstRow,
    delimiter::Delimiter,
    error::{Location, TableError, TableErrorKind, TableRemedy},
};
use crate::stream::{LineEnds, Position};

pub(super) const HEADER: [&[u8]; 2] = [b"from", b"to"];

/// A row that is neither blank nor the header.
pub(super) struct Row<'a> {
    pub(super) line: u32,
    pub(super) cells: &'a ByteRecord,
    pub(super) fault: Option<RowFault>,
}

/// Why a row is no pair.
#[derive(Clone, Copy)]
pub(super) enum RowFault {
    Quoting,
    /// One cell, in the first row.
    Title,
    CellCount(usize),
    /// It is `from,to` with blanks, or reversed, or under a title.
    NearlyHeader,
}

impl RowFault {
    pub(super) fn into_error(self, location: Location, delimiter: Delimiter) -> TableError {
        let error = |message: &str| TableError::new(TableErrorKind::Syntax, location, message);
        match self {
            RowFault::Quoting => {
                error(r#"a quote is not closed, or text follows it; write a lone quote as """""#)
            }
            RowFault::Title => {
                error("found 1 cell, expected 2").with_remedy(TableRemedy::SkipTitle)
            }
            RowFault::CellCount(1) => {
                error(&format!("found 1 cell, expected 2 with a {delimiter} between"))
            }
            RowFault::CellCount(cells) => error(&format!(
                "found {cells} cells, expected 2; \
                 remove other columns, or quote a cell that holds a {delimiter}"
            )),
            RowFault::NearlyHeader => error(
                "this looks like a header, but a header is the first row and exactly `from,to`; \
                 blanks in cells count, and the first column is what is replaced",
            ),
        }
    }
}

/// What has come above a row, apart from blank ones. A *title* is a row with nothing but its first
/// cell, as a spreadsheet saves a heading.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Above {
    Nothing,
    /// A title that was skipped on request. The real header may follow.
    SkippedTitle,
    OnlyTitles,
    Table,
}

enum RowKind {
    Blank,
    SkippedOnRequest,
    Header,
    Pair,
    Faulty(RowFault),
}

pub(super) struct Rows<'a> {
    reader: csv::Reader<&'a [u8]>,
    text: &'a [u8],
    first_row: FirstRow,
    above: Above,
    /// The latest row, with its offset and line.
    cells: ByteRecord,
    start: usize,
    line: u32,
}

impl<'a> Rows<'a> {
    pub(super) fn new(text: &'a [u8], delimiter: Delimiter, first_row: FirstRow) -> Rows<'a> {
        let reader = csv::ReaderBuilder::new()
            .delimiter(delimiter.byte())
            .has_headers(false)
            .flexible(true)
            .from_reader(text);
        let cells = ByteRecord::new();
        Rows { reader, text, first_row, above: Above::Nothing, cells, start: 0, line: 1 }
    }

    pub(super) fn next_row(&mut self) -> Option<Row<'_>> {
        loop {
            self.read()?;
            let kind = self.classify();
            self.above = self.above_next_row(&kind);
            let fault = match kind {
                RowKind::Blank | RowKind::SkippedOnRequest | RowKind::Header => continue,
                RowKind::Pair => None,
                RowKind::Faulty(fault) => Some(fault),
            };
            return Some(Row { line: self.line, cells: &self.cells, fault });
        }
    }

    /// Reads the next row, if there is one.
    fn read(&mut self) -> Option<()> {
        let after_last_row = self.reader.position().byte() as usize;
        let found = self.reader.read_byte_record(&mut self.cells);
        if !found.expect("memory does not fail, and a flexible reader of bytes refuses nothing") {
            return None;
        }
        let line_ends_len = self.text[after_last_row..].find_not_byteset("\r\n").unwrap_or(0);
        let start = after_last_row + line_ends_len;
        let distance = Position::after(&self.text[self.start..start], LineEnds::LfOrCr);
        self.line += distance.line as u32 - 1;
        self.start = start;
        Some(())
    }

    fn classify(&self) -> RowKind {
        let cells = &self.cells;
        if !is_well_quoted(&self.text[self.start..], cells) {
            return RowKind::Faulty(RowFault::Quoting);
        }
        if is_blank(cells) {
            return RowKind::Blank;
        }
        let is_first = self.above == Above::Nothing;
        if is_first && self.first_row == FirstRow::Skip {
            return RowKind::SkippedOnRequest;
        }
        if is_first && cells.len() == 1 {
            return RowKind::Faulty(RowFault::Title);
        }
        if cells.len() != 2 {
            return RowKind::Faulty(RowFault::CellCount(cells.len()));
        }
        let may_be_header = is_first || self.above == Above::SkippedTitle;
        if may_be_header && is_header(&cells[0], &cells[1]) {
            return RowKind::Header;
        }
        if self.above != Above::Table && is_nearly_header(&cells[0], &cells[1]) {
            return RowKind::Faulty(RowFault::NearlyHeader);
        }
        RowKind::Pair
    }

    /// The latest row is of this `kind`.
    fn above_next_row(&self, kind: &RowKind) -> Above {
        if let RowKind::Blank = kind {
            return self.above;
        }
        let is_title = self.cells.iter().skip(1).all(<[u8]>::is_empty);
        if !is_title || self.above == Above::Table {
            return Above::Table;
        }
        match kind {
            RowKind::SkippedOnRequest => Above::SkippedTitle,
            _ => Above::OnlyTitles,
        }
    }
}

/// Whether all cells are empty, or the row is only blanks without a delimiter.
fn is_blank(cells: &ByteRecord) -> bool {
    let is_only_blanks = cells.len() == 1 && cells[0].find_not_byteset(" \t").is_none();
    cells.as_slice().is_empty() || is_only_blanks
}

fn is_header(first: &[u8], second: &[u8]) -> bool {
    first.eq_ignore_ascii_case(HEADER[0]) && second.eq_ignore_ascii_case(HEADER[1])
}

fn is_nearly_header(first: &[u8], second: &[u8]) -> bool {
    let first = first.trim_ascii();
    let second = second.trim_ascii();
    is_header(first, second) || is_header(second, first)
}

/// Whether `raw` starts with `cells` as strict CSV writes them. The `csv` crate reads on after a
/// stray quote, and so can take many rows for one cell.
fn is_well_quoted(mut raw: &[u8], cells: &ByteRecord) -> bool {
    for cell in cells {
        let Some(after_cell) = skip_cell(raw, cell) else { return false };
        let after_delimiter = after_cell.get(1..);
        raw = after_delimiter.unwrap_or_default();
    }
    true
}

/// What follows `cell` in `raw`, if it stands there plain or well quoted.
fn skip_cell<'a>(raw: &'a [u8], cell: &[u8]) -> Option<&'a [u8]> {
    let Some(inside) = raw.strip_prefix(b"\"") else { return raw.get(cell.len()..) };
    let with_doubled_quotes = cell.replace("\"", "\"\"");
    inside.strip_prefix(&with_doubled_quotes[..])?.strip_prefix(b"\"")
}
