//! The rows of a table file under one delimiter.

use bstr::ByteSlice;
use csv::ByteRecord;

use super::Delimiter;
use crate::stream::Locator;

pub(super) const HEADER: [&[u8]; 2] = [b"from", b"to"];

/// A row that is neither blank nor the header.
pub(super) struct Row<'a> {
    pub(super) line: u32,
    pub(super) cells: &'a ByteRecord,
    pub(super) flaw: Option<Flaw>,
}

/// Why a row is no pair.
#[derive(Clone, Copy)]
pub(super) enum Flaw {
    Quoting,
    /// One cell, in the first row.
    Title,
    Cells(usize),
    /// It is `from,to` with blanks, or reversed, or under a title.
    OddHeader,
}

impl Flaw {
    pub(super) fn describe(self, delimiter: Delimiter) -> String {
        let delimiter = delimiter.name();
        match self {
            Flaw::Quoting => {
                r#"a quote is not closed, or text follows it; write a lone quote as """""#.into()
            }
            Flaw::Title => "found 1 cell, expected 2; --header skips a title".into(),
            Flaw::Cells(1) => format!("found 1 cell, expected 2 with a {delimiter} between"),
            Flaw::Cells(cells) => format!(
                "found {cells} cells, expected 2; remove other columns, or quote a cell that holds a {delimiter}"
            ),
            Flaw::OddHeader => {
                "this looks like a header, but a header is the first row and exactly `from,to`; \
                                blanks in cells count, and the first column is what is replaced"
                    .into()
            }
        }
    }
}

/// What has come above a row.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Above {
    Nothing,
    /// A title that `--header` skipped. The real header may follow.
    SkippedTitle,
    /// Only rows with nothing but their first cell, as a spreadsheet saves a title.
    Titles,
    Table,
}

pub(super) struct Rows<'a> {
    reader: csv::Reader<&'a [u8]>,
    text: &'a [u8],
    skips_first: bool,
    above: Above,
    /// The latest row, with its offset and line.
    cells: ByteRecord,
    start: usize,
    line: u32,
}

impl<'a> Rows<'a> {
    pub(super) fn new(text: &'a [u8], delimiter: Delimiter, skips_first: bool) -> Rows<'a> {
        let mut builder = csv::ReaderBuilder::new();
        builder.delimiter(delimiter.byte()).has_headers(false).flexible(true);
        let (reader, cells) = (builder.from_reader(text), ByteRecord::new());
        Rows { reader, text, skips_first, above: Above::Nothing, cells, start: 0, line: 1 }
    }

    pub(super) fn next_row(&mut self) -> Option<Row<'_>> {
        loop {
            self.read()?;
            let (cells, above) = (&self.cells, self.above);
            let is_well_quoted = is_well_quoted(&self.text[self.start..], cells);
            let is_blanks = cells.len() == 1 && cells[0].find_not_byteset(" \t").is_none();
            if is_well_quoted && (cells.as_slice().is_empty() || is_blanks) {
                continue;
            }
            let is_title = cells.iter().skip(1).all(<[u8]>::is_empty);
            let names = |order: [usize; 2], trim: fn(&[u8]) -> &[u8]| {
                cells.len() == 2
                    && (0..2).all(|i| trim(&cells[i]).eq_ignore_ascii_case(HEADER[order[i]]))
            };
            self.above =
                if is_title && above != Above::Table { Above::Titles } else { Above::Table };
            let flaw = match above {
                _ if !is_well_quoted => Some(Flaw::Quoting),
                Above::Nothing if self.skips_first => {
                    self.above = if is_title { Above::SkippedTitle } else { Above::Table };
                    continue;
                }
                Above::Nothing | Above::SkippedTitle if names([0, 1], |cell| cell) => continue,
                Above::Nothing if cells.len() == 1 => Some(Flaw::Title),
                _ if cells.len() != 2 => Some(Flaw::Cells(cells.len())),
                Above::Table => None,
                _ => [[0, 1], [1, 0]]
                    .into_iter()
                    .any(|order| names(order, <[u8]>::trim_ascii))
                    .then_some(Flaw::OddHeader),
            };
            return Some(Row { line: self.line, cells: &self.cells, flaw });
        }
    }

    fn read(&mut self) -> Option<()> {
        let after_last = self.reader.position().byte() as usize;
        // Memory does not fail, and a flexible reader of bytes refuses nothing.
        self.reader.read_byte_record(&mut self.cells).ok().filter(|&found| found)?;
        let start = after_last + self.text[after_last..].find_not_byteset("\r\n").unwrap_or(0);
        let lines = Locator::new(true).position_after(&self.text[self.start..start]).line - 1;
        (self.start, self.line) = (start, self.line + lines as u32);
        Some(())
    }
}

/// The `csv` crate reads on after a stray quote, and so can take many rows for one cell.
fn is_well_quoted(mut raw: &[u8], cells: &ByteRecord) -> bool {
    cells.iter().all(|cell| {
        let rest = match raw.strip_prefix(b"\"") {
            Some(inside) => inside
                .strip_prefix(&cell.replace("\"", "\"\"")[..])
                .and_then(|rest| rest.strip_prefix(b"\"")),
            None => raw.get(cell.len()..),
        };
        raw = rest.and_then(|rest| rest.get(1..)).unwrap_or_default();
        rest.is_some()
    })
}
