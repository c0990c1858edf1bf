//! The rows of a table file under one delimiter, and whether each is a pair, a header or a fault.

use super::{
    cells::{self, Cell, Cells, Dialect, Quoting},
    options::{CsvOptions, FirstRow, Indices},
    window::{MAX_ROW_LEN, Window, count_line_ends},
};
use crate::fields::delimiter::DelimiterByte;

pub(super) enum RowKind {
    SkippedOnRequest,
    Header,
    Pair,
    /// A pair such as `old,new`, where a header would stand.
    LikelyHeader,
    Faulty(RowFault),
}

/// Why a row is no pair.
pub(super) enum RowFault {
    Quoting,
    /// One cell, in the first row.
    Title,
    CellCount(usize),
    /// The row has `width` cells, and so ends before the chosen `column`, which counts from 1.
    TooShort {
        width: usize,
        column: usize,
    },
    /// The row is `from,to` with blanks, or reversed, or under a title.
    NearlyHeader,
    /// The row should name the chosen columns, and does not.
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
    pub(super) offset: usize,
    /// The line of that place.
    line: u32,
    /// Whether a fault has left no way to read on.
    has_stopped: bool,
    pub(super) dialect: Dialect,
    pub(super) options: &'a CsvOptions,
    /// `None` until a header row has named the columns.
    indices: Option<Indices>,
    above: Above,
    /// Whether the cells are written with escapes, as the options or the header say.
    pub(super) has_escapes: bool,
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

    /// The next row, if all of it is in `window`.
    #[inline]
    pub(super) fn next<'w>(&mut self, window: &Window<'w>) -> Option<(Row<'w>, RowKind)> {
        while !self.has_stopped {
            self.skip_empty_lines(window.from(self.offset));
            let rest = Some(window.from(self.offset)).filter(|rest| !rest.is_empty())?;
            let start = Cells::new(rest, self.dialect);
            let mut cells = start.clone();
            let indices = self.indices.unwrap_or(Indices::FIRST_TWO);
            let row = Row::read(self.line, &mut cells, indices, self.dialect.delimiter);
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

                return Some((row, kind));
            }
        }
        None
    }

    /// Skips empty lines, which is quicker than reading each as a row.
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

/// What is kept of one row, however wide it is.
#[derive(Clone, Copy, Default)]
pub(super) struct Row<'a> {
    /// The line that it starts on.
    pub(super) line: u32,
    /// The line ends inside its quoted cells.
    line_ends: u32,
    /// The number of its cells.
    pub(super) width: usize,
    /// The number of its cells, without the empty ones at its end.
    filled_width: usize,
    first_cell: Cell<'a>,
    pub(super) key: Cell<'a>,
    pub(super) value: Cell<'a>,
    pub(super) has_broken_quote: bool,
    pub(super) could_be_lone_quotes: bool,
}

impl<'a> Row<'a> {
    /// Takes all of `cells`.
    #[inline]
    fn read(
        line: u32,
        cells: &mut Cells<'a>,
        indices: Indices,
        delimiter: DelimiterByte,
    ) -> Row<'a> {
        let mut row = Row { line, ..Row::default() };
        let mut has_quotes_inside_rows = false;
        for (index, cell) in cells.enumerate() {
            row.width = index + 1;
            if !cell.raw.is_empty() {
                row.filled_width = index + 1;
            }
            if index == 0 {
                row.first_cell = cell;
            }
            if index == indices.key {
                row.key = cell;
            } else if index == indices.value {
                row.value = cell;
            }
            if cell.quoting != Quoting::Unquoted {
                row.line_ends += count_line_ends(cell.raw);
                row.has_broken_quote |= cell.quoting == Quoting::Broken;
                row.could_be_lone_quotes |= cells::could_be_lone_quotes(cell.raw, delimiter);
                has_quotes_inside_rows |=
                    cells::could_be_lone_quotes_inside_rows(cell.raw, delimiter);
            }
        }
        row.could_be_lone_quotes |= has_quotes_inside_rows && row.width > 2;
        row
    }

    /// Whether all cells are empty, or the row is only blanks without a delimiter.
    fn is_blank(&self) -> bool {
        let is_only_blanks =
            self.width == 1 && self.first_cell.raw.iter().copied().all(cells::is_blank);
        (self.filled_width == 0 || is_only_blanks) && !self.has_broken_quote
    }

    /// A *title* is a row with nothing but its first cell, as a spreadsheet saves a heading.
    fn is_title(&self) -> bool {
        self.filled_width == 1
    }

    /// Quotes say that the blank is meant.
    pub(super) fn has_padded_value(&self) -> bool {
        self.value.quoting == Quoting::Unquoted && cells::is_padded(self.value.raw)
    }
}

pub(super) const HEADER: [&[u8]; 2] = [b"from", b"to"];

/// The header of a table whose cells have escapes. Version 2 of the format has added it.
pub(super) const ESCAPED_HEADER: [&[u8]; 2] = [b"from (escaped)", b"to (escaped)"];

/// What people call the first column, and the second.
const KEY_NAMES: [&str; 8] =
    ["old", "find", "search", "source", "key", "before", "original", "from"];
const VALUE_NAMES: [&str; 7] = ["new", "replace", "target", "value", "after", "replacement", "to"];

/// What may follow either name.
const SECOND_WORDS: [&str; 8] = ["what", "with", "name", "text", "word", "string", "value", "id"];

fn is_header(key: &[u8], value: &[u8]) -> bool {
    is_spelled(HEADER, key, value) || is_escaped_header(key, value)
}

fn is_escaped_header(key: &[u8], value: &[u8]) -> bool {
    is_spelled(ESCAPED_HEADER, key, value)
}

fn is_spelled([first, second]: [&[u8]; 2], key: &[u8], value: &[u8]) -> bool {
    key.eq_ignore_ascii_case(first) && value.eq_ignore_ascii_case(second)
}

/// Whether it is a header, perhaps with blanks, reversed, or with only one column escaped.
fn is_nearly_header(key: &[u8], value: &[u8]) -> bool {
    let names = |cell: &[u8], column: usize| {
        let mut headers = [HEADER, ESCAPED_HEADER].into_iter();
        headers.any(|header| cell.trim_ascii().eq_ignore_ascii_case(header[column]))
    };
    names(key, 0) && names(value, 1) || names(key, 1) && names(value, 0)
}

/// Whether it is such as `old,new`, `Find what,Replace with` or `old_name,new_name`. That may also
/// be a pair.
fn is_likely_header(key: &[u8], value: &[u8]) -> bool {
    is_named(&KEY_NAMES, key) && is_named(&VALUE_NAMES, value)
}

fn is_named(names: &[&str], cell: &[u8]) -> bool {
    let is_among = |names: &[&str], word: &[u8]| {
        names.iter().any(|name| word.eq_ignore_ascii_case(name.as_bytes()))
    };
    let mut words = cell.trim_ascii().splitn(2, |byte| b" _".contains(byte));
    words.next().is_some_and(|first| is_among(names, first))
        && words.all(|second| is_among(&SECOND_WORDS, second))
}
