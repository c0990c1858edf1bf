//! The rows of a table file under one delimiter, and what each of them is.

use super::{
    cells::{Cells, Dialect},
    columns::Indices,
    csv_options::{CsvOptions, FirstRow},
    delimiter::DelimiterByte,
    header::{is_header, is_likely_header, is_nearly_header},
    row::Row,
};

pub(super) enum RowKind {
    SkippedOnRequest,
    Header,
    Pair,
    /// A pair such as `old,new`, where a header would stand.
    LikelyHeader,
    Faulty(RowFault),
}

/// Why a row is no pair.
#[derive(Clone)]
pub(super) enum RowFault {
    Quoting,
    /// One cell, in the first row.
    Title,
    CellCount(usize),
    /// It ends before the chosen column, which has this number.
    TooShort {
        width: usize,
        column: usize,
    },
    /// It is `from,to` with blanks, or reversed, or under a title.
    NearlyHeader,
    /// It should name the chosen columns.
    Names {
        message: String,
        is_title: bool,
    },
}

/// What has come above a row, apart from blank ones.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Above {
    Nothing,
    /// A title that was skipped on request. The real header may follow.
    SkippedTitle,
    OnlyTitles,
    Table,
}

/// Gives the rows that are not blank.
pub(super) struct Rows<'a> {
    rest: &'a [u8],
    /// The one that `rest` starts on.
    line: u32,
    dialect: Dialect,
    options: &'a CsvOptions,
    /// `None` until a header row has named the columns.
    indices: Option<Indices>,
    above: Above,
}

impl<'a> Iterator for Rows<'a> {
    type Item = (Row<'a>, RowKind);

    fn next(&mut self) -> Option<Self::Item> {
        while !self.rest.is_empty() {
            let start = Cells::new(self.rest, self.dialect);
            let mut cells = start.clone();
            let indices = self.indices.unwrap_or(Indices::FIRST_TWO);
            let row = Row::read(self.line, &mut cells, indices, self.dialect.delimiter);
            self.rest = cells.into_rest();
            self.line += row.line_ends + 1;
            if !row.is_blank() {
                let kind = self.classify(&row, &start);
                self.above = self.above_next_row(&row, &kind);
                return Some((row, kind));
            }
        }
        None
    }
}

impl<'a> Rows<'a> {
    pub(super) fn new(
        text: &'a [u8],
        delimiter: DelimiterByte,
        options: &'a CsvOptions,
    ) -> Rows<'a> {
        let indices = match &options.columns {
            Some(columns) => columns.indices(),
            None => Some(Indices::FIRST_TWO),
        };
        let dialect = Dialect { delimiter, trims: options.trims };
        Rows { rest: text, line: 1, dialect, options, indices, above: Above::Nothing }
    }

    /// `cells` are those of `row`.
    fn classify(&mut self, row: &Row<'_>, cells: &Cells<'_>) -> RowKind {
        if row.has_broken_quote {
            return RowKind::Faulty(RowFault::Quoting);
        }
        let Some(indices) = self.indices else { return self.find_columns(row, cells) };
        if self.is_to_be_skipped() {
            return RowKind::SkippedOnRequest;
        }
        if let Some(fault) = self.fault_in_width(row, indices) {
            return RowKind::Faulty(fault);
        }
        if self.above == Above::Table || self.options.first_row == FirstRow::Pair {
            return RowKind::Pair;
        }
        if self.above != Above::OnlyTitles && self.is_header(row, cells) {
            return RowKind::Header;
        }
        if is_nearly_header(row.key.raw, row.value.raw) {
            return RowKind::Faulty(RowFault::NearlyHeader);
        }
        if is_likely_header(row.key.raw, row.value.raw) {
            return RowKind::LikelyHeader;
        }
        RowKind::Pair
    }

    fn is_to_be_skipped(&self) -> bool {
        self.above == Above::Nothing && self.options.first_row == FirstRow::Skip
    }

    /// A first row that is to be skipped may be the header, or a title above it.
    fn find_columns(&mut self, row: &Row<'_>, header: &Cells<'_>) -> RowKind {
        let columns = self.options.columns.as_ref().expect("only chosen columns have names");
        match columns.indices_under(header) {
            Ok(indices) => {
                self.indices = Some(indices);
                RowKind::Header
            }
            Err(_) if self.is_to_be_skipped() => RowKind::SkippedOnRequest,
            Err(message) => {
                // Without the columns, no later row can be read.
                self.rest = &[];
                RowKind::Faulty(RowFault::Names { message, is_title: row.is_title() })
            }
        }
    }

    fn fault_in_width(&self, row: &Row<'_>, indices: Indices) -> Option<RowFault> {
        let width = row.width;
        if width == 1 && self.above == Above::Nothing {
            return Some(RowFault::Title);
        }
        if self.options.columns.is_some() {
            let column = indices.width();
            return (width < column).then_some(RowFault::TooShort { width, column });
        }
        (width < 2 || row.filled_width > 2).then_some(RowFault::CellCount(width))
    }

    /// Chosen columns may be other than the two that `from` and `to` stand over, or those swapped.
    fn is_header(&self, row: &Row<'_>, cells: &Cells<'_>) -> bool {
        if self.options.columns.is_none() {
            return is_header(row.key.raw, row.value.raw);
        }
        let mut names = cells.clone().map(|cell| cell.raw);
        let first = names.next().unwrap_or_default();
        let second = names.next().unwrap_or_default();
        is_header(first, second) || is_nearly_header(row.key.raw, row.value.raw)
    }

    /// `row` is the latest, and of this `kind`.
    fn above_next_row(&self, row: &Row<'_>, kind: &RowKind) -> Above {
        if !row.is_title() || self.above == Above::Table {
            return Above::Table;
        }
        match kind {
            RowKind::SkippedOnRequest => Above::SkippedTitle,
            _ => Above::OnlyTitles,
        }
    }
}
