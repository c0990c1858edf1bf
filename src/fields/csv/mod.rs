//! Finding the fields of CSV and TSV.

pub(crate) mod head;
pub(super) mod quoting;

use std::{iter, ops::Range};

use memchr::{memchr, memchr_iter, memchr2, memrchr, memrchr_iter};

use self::head::{Head, HeadSearch};
use super::{
    field::{BLOCK, Fault, Field, Progress, Reader, Spelling, Window},
    settings::{Fields, Format},
};
use crate::{
    kernels::{CsvLexer, Offsets},
    stream::{DataErrorKind, Problem},
};

/// Holds a source back until its head is known, and then reads its rows.
pub(super) struct CsvReader {
    search: HeadSearch,
    rows: Option<Rows>,
}

impl CsvReader {
    pub(super) fn new(fields: &Fields) -> CsvReader {
        CsvReader { search: HeadSearch::new(fields), rows: None }
    }
}

impl Reader for CsvReader {
    fn read(&mut self, window: Window<'_>, fields: &mut Vec<Field>) -> Progress {
        let rows = match &mut self.rows {
            Some(rows) => rows,
            None => match self.search.find(window.bytes, window.is_last) {
                Some(Ok(head)) => self.rows.insert(Rows::new(head, self.search.fields.format)),
                Some(Err(problem)) => {
                    return Progress::new(0, Some(Fault { offset: 0, problem }));
                }
                None => return Progress::new(0, None),
            },
        };
        rows.read(window, fields)
    }

    fn is_syntax(&self, byte: u8) -> bool {
        self.rows.as_ref().is_some_and(|rows| rows.ends_field(byte) || rows.is_quote(byte))
    }

    fn is_between_records(&self) -> bool {
        self.rows.as_ref().is_some_and(|rows| rows.column == 0)
    }

    /// Only the main reader can report a column that no row has, so there must be none.
    fn fork(&self) -> Option<Box<dyn Reader>> {
        let rows = self.rows.clone().filter(|rows| rows.head.missing(rows.max_width).is_none())?;
        Some(Box::new(CsvReader { search: self.search.clone(), rows: Some(rows) }))
    }

    /// The stretch between two quotes is likely to be outside the fields if it starts and ends as
    /// the gap between two fields does. In `b",1⏎2,"c⏎d"`, that is so for `,1⏎2,` alone.
    fn likely_records(&self, bytes: &[u8]) -> Option<Range<usize>> {
        let rows = self.rows.as_ref().filter(|rows| rows.has_quoting)?;
        let is_outside = |stretch: &Range<usize>| {
            !stretch.is_empty()
                && (stretch.start == 0 || rows.ends_field(bytes[stretch.start]))
                && (stretch.end == bytes.len() || rows.ends_field(bytes[stretch.end - 1]))
        };
        let ends = memchr_iter(b'"', bytes).chain(iter::once(bytes.len()));
        let forwards = ends.scan(0, |start, end| Some(std::mem::replace(start, end + 1)..end));
        let starts = memrchr_iter(b'"', bytes).map(|quote| quote + 1).chain(iter::once(0));
        let backwards = starts
            .scan(bytes.len(), |end, start| Some(start..std::mem::replace(end, start.max(1) - 1)));
        let after = |search: fn(u8, &[u8]) -> Option<usize>| {
            move |stretch: Range<usize>| Some(stretch.start + search(b'\n', &bytes[stretch])? + 1)
        };
        let start = forwards.filter(is_outside).find_map(after(memchr))?;
        Some(start..backwards.filter(is_outside).find_map(after(memrchr))?)
    }
}

/// The state among the rows of data.
#[derive(Clone)]
struct Rows {
    head: Head,
    has_quoting: bool,
    lexer: CsvLexer,
    offsets: Offsets,
    /// How much of the window the lexer has had.
    lexed: usize,
    /// The offset of the open field in the window.
    start: usize,
    /// The index of the open field in its row.
    column: usize,
    /// Whether anything has followed a closing quote in the open field.
    has_inner_quotes: bool,
    /// The number of fields in the widest row so far.
    max_width: usize,
}

impl Rows {
    fn new(head: Head, format: Format) -> Rows {
        let has_quoting = format == Format::Csv;
        Rows {
            has_quoting,
            lexer: CsvLexer::new(head.delimiter.byte(), has_quoting),
            offsets: Offsets::default(),
            lexed: head.len,
            start: head.len,
            column: 0,
            has_inner_quotes: false,
            max_width: 0,
            head,
        }
    }

    fn ends_field(&self, byte: u8) -> bool {
        [self.head.delimiter.byte(), b'\n', b'\r'].contains(&byte)
    }

    fn is_quote(&self, byte: u8) -> bool {
        self.has_quoting && byte == b'"'
    }

    fn read(&mut self, window: Window<'_>, fields: &mut Vec<Field>) -> Progress {
        let bytes = window.bytes;
        // The window may hold all the first rows, which would be too many for one batch.
        let end = bytes.len().min(self.lexed + BLOCK);
        while self.lexed < end {
            self.read_block(window, fields);
        }
        let has_more = self.lexed < bytes.len();
        if window.is_last && !has_more {
            return self.finish(bytes, fields);
        }
        let finished = std::mem::take(&mut self.start);
        self.lexed -= finished;
        Progress { finished, fault: None, has_more }
    }

    fn read_block(&mut self, Window { bytes, backend, .. }: Window<'_>, fields: &mut Vec<Field>) {
        let Rows { mut start, mut column, mut has_inner_quotes, lexed, has_quoting, .. } = *self;
        let delimiter = self.head.delimiter.byte();
        let block = &bytes[lexed..bytes.len().min(lexed + Offsets::BLOCK)];
        for &landmark in self.lexer.landmarks(backend, block, &mut self.offsets) {
            let (byte, end) = (block[usize::from(landmark)], lexed + usize::from(landmark));
            if byte != delimiter && byte != b'\n' && byte != b'\r' {
                has_inner_quotes = true;
                continue;
            }
            if self.head.is_chosen(column) && start < end {
                fields.push(field(bytes, start..end, has_quoting, has_inner_quotes));
            }
            (start, column, has_inner_quotes) = (end + 1, column + 1, false);
            if byte != delimiter {
                self.max_width = self.max_width.max(column);
                column = 0;
            }
        }
        (self.start, self.column, self.has_inner_quotes) = (start, column, has_inner_quotes);
        self.lexed += block.len();
    }

    /// The last row may have no line end.
    fn finish(&mut self, bytes: &[u8], fields: &mut Vec<Field>) -> Progress {
        let (span, is_unclosed) = (self.start..bytes.len(), self.lexer.is_quoted());
        // The rows that such a quote has swallowed would keep the fields that are to be changed.
        if is_unclosed
            && self.head.chooses()
            && memchr2(b'\n', b'\r', bytes[span.clone()].trim_ascii_end()).is_some()
        {
            let message = "this quote is never closed, so all later rows are part of its field";
            let problem = Problem::new(DataErrorKind::Syntax, message);
            return Progress::new(span.start, Some(Fault { offset: span.start, problem }));
        }
        if self.head.is_chosen(self.column) && !span.is_empty() {
            fields.push(field(bytes, span, self.has_quoting, self.has_inner_quotes || is_unclosed));
        }
        let problem = self.head.missing(self.max_width.max(self.column + 1));
        let fault = problem.map(|problem| Fault { offset: bytes.len(), problem });
        Progress::new(bytes.len(), fault)
    }
}

/// The field at `span`, which is not empty.
#[inline(always)]
fn field(bytes: &[u8], span: Range<usize>, has_quoting: bool, has_inner_quotes: bool) -> Field {
    if !has_quoting {
        Field::new(span, Spelling::TabSeparated)
    } else if has_inner_quotes {
        Field::new(span, Spelling::WithInnerQuotes)
    } else {
        let is_quoted = bytes[span.start] == b'"';
        let spelling = if is_quoted { Spelling::Quoted } else { Spelling::Unquoted };
        Field::new(span.start + usize::from(is_quoted)..span.end - usize::from(is_quoted), spelling)
    }
}
