//! What is kept of one row, however wide it is.

use super::{
    cells::{self, Cell, Cells, Quoting},
    columns::Indices,
    delimiter::DelimiterByte,
    sheet_text::count_line_ends,
};

#[derive(Clone, Copy, Default)]
pub(super) struct Row<'a> {
    /// The line that it starts on.
    pub(super) line: u32,
    /// Those inside its quoted cells.
    pub(super) line_ends: u32,
    /// The number of its cells.
    pub(super) width: usize,
    /// The same, without the empty cells at its end.
    pub(super) filled_width: usize,
    first_cell: Cell<'a>,
    pub(super) key: Cell<'a>,
    pub(super) value: Cell<'a>,
    pub(super) has_broken_quote: bool,
    pub(super) could_be_lone_quotes: bool,
    /// Whether its cells are written with escapes, as the options or the header say.
    pub(super) has_escapes: bool,
}

impl<'a> Row<'a> {
    /// Takes all of `cells`.
    #[inline]
    pub(super) fn read(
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
    pub(super) fn is_blank(&self) -> bool {
        let is_only_blanks =
            self.width == 1 && self.first_cell.raw.iter().copied().all(cells::is_blank);
        (self.filled_width == 0 || is_only_blanks) && !self.has_broken_quote
    }

    /// A *title* is a row with nothing but its first cell, as a spreadsheet saves a heading.
    pub(super) fn is_title(&self) -> bool {
        self.filled_width == 1
    }

    /// Quotes say that the blank is meant.
    pub(super) fn has_padded_value(&self) -> bool {
        self.value.quoting == Quoting::Unquoted && cells::is_padded(self.value.raw)
    }
}
