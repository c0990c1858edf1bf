//! The rows of a table file under one delimiter, and what each of them is.

use super::{
    cells::{Cells, Dialect},
    columns::Indices,
    csv_options::{CsvOptions, FirstRow},
    delimiter::DelimiterByte,
    header::{is_escaped_header, is_header, is_likely_header, is_nearly_header},
    limits::MAX_ROW_LEN,
    row::Row,
    sheet_text::{Window, count_line_ends},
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
    /// Where the next row starts in the file's text.
    offset: usize,
    /// The line of that place.
    line: u32,
    /// Whether a fault has left no way to read on.
    has_stopped: bool,
    dialect: Dialect,
    options: &'a CsvOptions,
    /// `None` until a header row has named the columns.
    indices: Option<Indices>,
    above: Above,
    has_escapes: bool,
}

impl<'a> Rows<'a> {
    /// The first row starts at `offset`, on line 1.
    pub(super) fn new(offset: usize, delimiter: DelimiterByte, options: &'a CsvOptions) -> Self {
        let indices = match &options.columns {
            Some(columns) => columns.indices(),
            None => Some(Indices::FIRST_TWO),
        };
        let dialect = Dialect { delimiter, trims: options.trims };
        let above = Above::Nothing;
        let has_escapes = options.has_escapes;
        Rows { offset, line: 1, has_stopped: false, dialect, options, indices, above, has_escapes }
    }

    pub(super) fn offset(&self) -> usize {
        self.offset
    }

    /// The next row, if all of it is in `window`.
    #[inline]
    pub(super) fn next<'w>(&mut self, window: &Window<'w>) -> Option<(Row<'w>, RowKind)> {
        while !self.has_stopped {
            self.skip_empty_lines(window.from(self.offset));
            let rest = Some(window.from(self.offset)).filter(|rest| !rest.is_empty())?;
            let start = Cells::new(rest, self.dialect);
            let mut cells = start.clone();
            let indices = self.indices.unwrap_or(Indices::FIRST_TWO);
            let mut row = Row::read(self.line, &mut cells, indices, self.dialect.delimiter);
            let len = rest.len() - cells.into_rest().len();
            let may_be_closed_later = !window.is_last && len == rest.len() && len <= MAX_ROW_LEN;
            if row.has_broken_quote && may_be_closed_later {
                return None;
            }
            self.offset += len;
            self.line += row.line_ends + 1;
            if !row.is_blank() {
                let kind = self.classify(&row, &start);
                self.above = self.above_next_row(&row, &kind);
                row.has_escapes = self.has_escapes;
                return Some((row, kind));
            }
        }
        None
    }

    /// This is only quicker than reading each as a row.
    fn skip_empty_lines(&mut self, rest: &[u8]) {
        let len = rest.iter().take_while(|byte| matches!(byte, b'\r' | b'\n')).count();
        if len > 0 {
            self.offset += len;
            self.line += count_line_ends(&rest[..len]);
        }
    }

    /// `cells` are those of `row`.
    fn classify(&mut self, row: &Row<'_>, cells: &Cells<'_>) -> RowKind {
        if row.has_broken_quote {
            return RowKind::Faulty(RowFault::Quoting);
        }
        if self.above != Above::Table && self.options.first_row != FirstRow::Pair {
            let [first, second] = first_two(cells);
            self.has_escapes |= is_escaped_header(first, second);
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
                self.has_stopped = true;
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
        let [first, second] = first_two(cells);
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

fn first_two<'a>(cells: &Cells<'a>) -> [&'a [u8]; 2] {
    let mut cells = cells.clone();
    [(); 2].map(|()| cells.next().unwrap_or_default().raw)
}
