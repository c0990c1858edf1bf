//! How well one delimiter suits a table file. It counts the rows as they are read.

use super::{
    csv_options::CsvOptions,
    delimiter::DelimiterByte,
    row::Row,
    rows::{RowFault, RowKind, Rows},
    sheet_text::Window,
};

pub(super) struct Survey<'a> {
    pub(super) delimiter: DelimiterByte,
    rows: Rows<'a>,
    has_chosen_columns: bool,
    /// The rows that are not blank.
    pub(super) row_count: usize,
    /// Those of them that the delimiter splits.
    pub(super) split_count: usize,
    pub(super) pair_count: usize,
    pub(super) padded_value_count: usize,
    /// The pairs such as `a,,`, whose value could be meant to be the delimiter.
    pub(super) bare_delimiter_count: usize,
    width: Width,
    /// Whether empty columns after the second have been ignored.
    pub(super) has_empty_columns: bool,
    first_fault: Option<Fault>,
    /// The first row such as `a,,`. Unless all rows are as wide, its value is meant to be `,`.
    unquoted_delimiter: Option<Fault>,
    pub(super) lone_quotes_line: Option<u32>,
    pub(super) likely_header: Option<LikelyHeader>,
    pub(super) has_header: bool,
    pub(super) first_line: u32,
}

/// A pair such as `old,new`, where a header would stand.
pub(super) struct LikelyHeader {
    pub(super) line: u32,
    pub(super) key: Vec<u8>,
    pub(super) value: Vec<u8>,
}

#[derive(Clone)]
pub(super) struct Fault {
    pub(super) line: u32,
    pub(super) reason: RowFault,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Width {
    NoRows,
    Always(usize),
    Varies,
}

impl<'a> Survey<'a> {
    /// The first row starts at `offset`.
    pub(super) fn new(offset: usize, delimiter: DelimiterByte, options: &'a CsvOptions) -> Self {
        Survey {
            delimiter,
            rows: Rows::new(offset, delimiter, options),
            has_chosen_columns: options.columns.is_some(),
            row_count: 0,
            split_count: 0,
            pair_count: 0,
            padded_value_count: 0,
            bare_delimiter_count: 0,
            width: Width::NoRows,
            has_empty_columns: false,
            first_fault: None,
            unquoted_delimiter: None,
            lone_quotes_line: None,
            likely_header: None,
            has_header: false,
            first_line: 1,
        }
    }

    /// Reads on to the end of `window`, and hands over each row that is a pair.
    pub(super) fn read(&mut self, window: &Window<'_>, mut take_pair: impl FnMut(&Row<'_>)) {
        while let Some((row, kind)) = self.rows.next(window) {
            self.count(&row, &kind);
            if matches!(kind, RowKind::Pair | RowKind::LikelyHeader) {
                take_pair(&row);
            }
        }
    }

    /// Where the first row that it has not read starts.
    pub(super) fn offset(&self) -> usize {
        self.rows.offset()
    }

    /// The first row that the delimiter does not suit.
    pub(super) fn fault(&self) -> Option<&Fault> {
        let unquoted = self.unquoted_delimiter.as_ref().filter(|_| self.width == Width::Varies);
        [self.first_fault.as_ref(), unquoted].into_iter().flatten().min_by_key(|fault| fault.line)
    }

    pub(super) fn fits(&self) -> bool {
        self.fault().is_none() && self.pair_count > 0
    }

    /// The number of cells, if every row has the same.
    pub(super) fn common_width(&self) -> Option<usize> {
        match self.width {
            Width::Always(width) => Some(width),
            Width::NoRows | Width::Varies => None,
        }
    }

    /// Whether every row has the same number of cells, and that is more than two.
    pub(super) fn is_wide(&self) -> bool {
        self.common_width().is_some_and(|width| width > 2)
    }

    fn count(&mut self, row: &Row<'_>, kind: &RowKind) {
        if self.row_count == 0 {
            self.first_line = row.line;
        }
        self.row_count += 1;
        if row.could_be_lone_quotes {
            self.lone_quotes_line.get_or_insert(row.line);
        }
        match kind {
            RowKind::SkippedOnRequest => return,
            RowKind::Header => self.has_header = true,
            RowKind::Pair => self.count_pair(row),
            RowKind::LikelyHeader => {
                let key = row.key.raw.to_vec();
                let value = row.value.raw.to_vec();
                self.likely_header = Some(LikelyHeader { line: row.line, key, value });
                self.count_pair(row);
            }
            RowKind::Faulty(reason) => {
                self.first_fault
                    .get_or_insert_with(|| Fault { line: row.line, reason: reason.clone() });
            }
        }
        self.count_width(row);
    }

    fn count_pair(&mut self, row: &Row<'_>) {
        self.pair_count += 1;
        self.padded_value_count += usize::from(row.has_padded_value());
        if row.width > 2 && !self.has_chosen_columns {
            self.has_empty_columns = true;
            if row.value.raw.is_empty() {
                self.bare_delimiter_count += usize::from(row.width == 3);
                let reason = RowFault::CellCount(row.width);
                self.unquoted_delimiter.get_or_insert(Fault { line: row.line, reason });
            }
        }
    }

    fn count_width(&mut self, row: &Row<'_>) {
        self.split_count += usize::from(row.width > 1);
        let width = if row.has_broken_quote { Width::Varies } else { Width::Always(row.width) };
        let is_alike = self.width == Width::NoRows || self.width == width;
        self.width = if is_alike { width } else { Width::Varies };
    }
}
