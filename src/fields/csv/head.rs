//! What the first rows of CSV say: its delimiter, and which columns the names in a header stand
//! for.

use std::{cmp::Reverse, num::NonZeroUsize};

use bstr::ByteSlice;

use super::quoting::unquote;
use crate::{
    encoding::Bom,
    fields::{
        delimiter::{DECLARATION_LEN, DelimiterByte, are_commas_decimal},
        field::{MAX_LISTED, missing_field},
        settings::{Fields, Format},
    },
    stream::Problem,
    unicode::{case, normal::Form},
};

const FIRST_ROWS: usize = 10;

/// For at least so many columns, one look-up says whether they are chosen.
const USUAL_WIDTH: usize = 40;

/// The first rows count only as far as this.
pub(crate) const MAX_HEAD_LEN: usize = 1024 * 1024;

/// The start of a source, and what follows from it.
#[derive(Clone)]
pub(crate) struct Head {
    pub(crate) delimiter: DelimiterByte,
    /// Whether the delimiter is named, or the first rows have one or a quoted field.
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "the library is told a format"))]
    pub(crate) has_syntax: bool,
    /// The bytes that are no data: a byte order mark, a `sep=` line, a header and its title.
    pub(super) len: usize,
    /// For each of the first columns, whether it is to be changed.
    chosen: Vec<bool>,
    /// The indices of the chosen columns past those.
    chosen_far: Vec<usize>,
    chooses_all: bool,
    /// The highest number that names a column, and the problem if no row is that wide.
    widest: Option<(usize, Problem)>,
}

impl Head {
    #[inline(always)]
    pub(super) fn is_chosen(&self, column: usize) -> bool {
        match self.chosen.get(column) {
            Some(&is_chosen) => is_chosen,
            None => self.chooses_all || self.chosen_far.contains(&column),
        }
    }

    /// Whether some columns are named.
    pub(super) fn chooses(&self) -> bool {
        !self.chooses_all
    }

    /// The problem, if no row of data has more than `max_width` fields.
    pub(super) fn missing(&self, max_width: usize) -> Option<Problem> {
        let (_, problem) = self.widest.as_ref().filter(|(number, _)| *number > max_width)?;
        Some(problem.clone())
    }
}

/// How much of a source a text is.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Extent {
    MoreMayCome,
    All,
    /// As much as is looked at.
    Cut,
}

/// Looks for the head in a window that grows.
#[derive(Clone)]
pub(crate) struct HeadSearch {
    pub(super) fields: Fields,
    /// A long window is not read again for each few bytes that it gains.
    next_try: usize,
}

impl HeadSearch {
    pub(crate) fn new(fields: &Fields) -> HeadSearch {
        HeadSearch { fields: fields.clone(), next_try: 0 }
    }

    /// The head of a source that begins with `start`, or `None` if more bytes could change that.
    pub(crate) fn find(&mut self, start: &[u8], is_all: bool) -> Option<Result<Head, Problem>> {
        const SHORT: usize = 4 * 1024;
        let is_cut = start.len() >= MAX_HEAD_LEN;
        if start.len() < self.next_try && !is_all && !is_cut {
            return None;
        }
        self.next_try = start.len() + start.len().saturating_sub(SHORT) / 8;
        let extent = match (is_cut, is_all) {
            (true, _) => Extent::Cut,
            (false, true) => Extent::All,
            (false, false) => Extent::MoreMayCome,
        };
        self.head(&start[..start.len().min(MAX_HEAD_LEN)], extent)
    }

    fn head(&self, start: &[u8], extent: Extent) -> Option<Result<Head, Problem>> {
        let mut len =
            if start.starts_with(Bom::Utf8.bytes()) { Bom::Utf8.bytes().len() } else { 0 };
        if extent == Extent::MoreMayCome && start[len..].find_byteset("\r\n").is_none() {
            return None;
        }
        let has_quoting = self.fields.format == Format::Csv;
        let declared = DelimiterByte::declared_in(&start[len..]).filter(|_| has_quoting);
        len += if declared.is_some() { DECLARATION_LEN } else { 0 };
        let given =
            if has_quoting { self.fields.delimiter.or(declared) } else { Some(DelimiterByte::TAB) };

        let number =
            |name: &str| name.parse::<NonZeroUsize>().ok().filter(|_| !name.starts_with('+'));
        let numbers = Vec::from_iter(self.fields.names.iter().filter_map(|name| number(name)));
        let names = Vec::from_iter(self.fields.names.iter().filter(|name| number(name).is_none()));
        let text = &start[len..];
        let read = |delimiter| FirstRows::read(text, extent, delimiter, has_quoting, &names);
        let rows = match given.map(read) {
            Some(rows) if rows.are_all || rows.header.is_some() => rows,
            Some(rows) if names.is_empty() && !rows.rows.is_empty() => rows,
            Some(_) => return None,
            None => likeliest(DelimiterByte::USUAL.map(read), text)?,
        };

        let mut columns = Vec::from_iter(numbers.iter().map(|number| number.get() - 1));
        if let Some(header) = rows.header.map(|index| &rows.rows[index]) {
            len += header.end;
            columns.extend(names.iter().flat_map(|name| header.columns_named(name)));
        } else if !names.is_empty() && (!rows.rows.is_empty() || extent == Extent::Cut) {
            return Some(Err(rows.missing_name(&names)));
        }
        let first_row = rows.rows.get(rows.header.unwrap_or(0));
        let widest = numbers.iter().max().zip(first_row).filter(|(it, row)| it.get() > row.width());
        let chooses_all = self.fields.names.is_empty();
        let near_len = columns.iter().max().map_or(0, |&last| last.min(MAX_HEAD_LEN) + 1);
        let mut chosen = vec![chooses_all; near_len.max(USUAL_WIDTH)];
        columns.retain(|&column| chosen.get_mut(column).map(|it| *it = true).is_none());
        Some(Ok(Head {
            delimiter: rows.delimiter,
            has_syntax: given.is_some() || rows.has_syntax(),
            len,
            chosen,
            chosen_far: columns,
            chooses_all,
            widest: widest.map(|(number, row)| {
                let others = rows.introduction("no row has that many", "the first");
                (number.get(), missing_field(&number.to_string(), &others, &row.listed()))
            }),
        }))
    }
}

/// The reading whose delimiter splits most rows alike. `None` if that cannot be said yet.
fn likeliest<'a>(readings: [FirstRows<'a>; 4], text: &[u8]) -> Option<FirstRows<'a>> {
    if !readings.iter().all(|reading| reading.are_all) {
        return None;
    }
    let merit = |reading: &FirstRows<'_>| {
        let (count, width) = reading.commonest_width();
        let own_text = &text[..reading.rows.last().map_or(0, |row| row.end)];
        // A text seldom has as many tabs in each row, but a row of prices may have as many commas.
        let is_chance = reading.delimiter == DelimiterByte::COMMA && are_commas_decimal(own_text);
        let is_tab = reading.delimiter == DelimiterByte::TAB;
        let is_split = count > 0;
        (count, reading.header.is_some(), is_split && !is_chance, is_split && is_tab, width)
    };
    readings.into_iter().min_by_key(|reading| Reverse(merit(reading)))
}

/// The first rows under one delimiter. Blank lines do not count.
struct FirstRows<'a> {
    delimiter: DelimiterByte,
    rows: Vec<Row<'a>>,
    /// Whether no more bytes can add a row.
    are_all: bool,
    /// The index of the first row that has all the names, if there are any.
    header: Option<usize>,
}

impl<'a> FirstRows<'a> {
    fn read(
        text: &'a [u8],
        extent: Extent,
        delimiter: DelimiterByte,
        has_quoting: bool,
        names: &[&String],
    ) -> FirstRows<'a> {
        let mut rows = Vec::new();
        let mut at = 0;
        while rows.len() < FIRST_ROWS && at < text.len() {
            let row = Row::read(text, at, delimiter, has_quoting);
            if row.end == text.len() && extent == Extent::MoreMayCome {
                break;
            }
            let is_blank = row.end == at;
            at = row.end + 1;
            rows.extend((!is_blank).then_some(row));
        }
        let is_whole = |row: &Row<'_>| row.end < text.len() || extent == Extent::All;
        let has_all = |row: &Row<'_>| is_whole(row) && names.iter().all(|name| row.has(name));
        let header = rows.iter().position(has_all).filter(|_| !names.is_empty());
        let are_all = extent != Extent::MoreMayCome || rows.len() == FIRST_ROWS;
        FirstRows { delimiter, are_all, rows, header }
    }

    /// How many rows have the commonest width above 1, and that width.
    fn commonest_width(&self) -> (usize, usize) {
        let widths = || self.rows.iter().map(Row::width).filter(|&width| width > 1);
        let with_count = |width| (widths().filter(|&other| other == width).count(), width);
        widths().map(with_count).max().unwrap_or((0, 1))
    }

    fn has_syntax(&self) -> bool {
        self.rows.iter().any(|row| row.width() > 1 || row.text[row.start..].starts_with(b"\""))
    }

    /// The index of the first row that is no title.
    fn likely_header(&self) -> Option<usize> {
        let (_, width) = self.commonest_width();
        self.rows.iter().position(|row| row.width() >= width)
    }

    fn introduction(&self, reason: &str, row: &str) -> String {
        format!("{reason}, and with a {} between fields, {row} has", self.delimiter)
    }

    fn missing_name(&self, names: &[&String]) -> Problem {
        let header = self.likely_header().map(|index| &self.rows[index]);
        let name =
            names.iter().find(|name| !header.is_some_and(|row| row.has(name))).unwrap_or(&names[0]);
        let others = self.introduction("none of the first ten rows has it", "the header");
        missing_field(name, &others, &header.map(Row::listed).unwrap_or_default())
    }
}

struct Row<'a> {
    text: &'a [u8],
    has_quoting: bool,
    start: usize,
    /// The offset after each field.
    field_ends: Vec<u32>,
    /// The offset of its line end, or of the end of the text.
    end: usize,
}

impl<'a> Row<'a> {
    fn read(text: &'a [u8], mut at: usize, delimiter: DelimiterByte, has_quoting: bool) -> Row<'a> {
        let (start, mut field_ends) = (at, Vec::new());
        loop {
            let rest = &text[at..];
            let is_quoted = has_quoting && rest.starts_with(b"\"");
            let tail = if is_quoted { unquote(rest, drop).unwrap_or(rest.len()) } else { 0 };
            let len = rest[tail..].find_byteset([delimiter.byte(), b'\n', b'\r']);
            let end = len.map_or(text.len(), |len| at + tail + len);
            field_ends.push(end as u32);
            if text.get(end) != Some(&delimiter.byte()) {
                return Row { text, has_quoting, start, field_ends, end };
            }
            at = end + 1;
        }
    }

    fn width(&self) -> usize {
        self.field_ends.len()
    }

    fn texts(&self) -> impl Iterator<Item = Vec<u8>> {
        let mut start = self.start;
        self.field_ends.iter().map(move |&end| {
            let field = &self.text[start..end as usize];
            start = end as usize + 1;
            if !self.has_quoting || !field.starts_with(b"\"") {
                return field.to_vec();
            }
            let mut text = Vec::new();
            let tail = unquote(field, |part| text.extend_from_slice(&field[part]));
            text.extend_from_slice(&field[tail.unwrap_or(field.len())..]);
            text
        })
    }

    /// The texts for a message, and one more if there is one.
    fn listed(&self) -> Vec<Vec<u8>> {
        self.texts().take(MAX_LISTED + 1).collect()
    }

    /// Two columns may have one name, and then both are meant.
    fn columns_named(&self, name: &str) -> impl Iterator<Item = usize> {
        let name = comparable(name.as_bytes());
        (0..).zip(self.texts()).filter(move |(_, text)| comparable(text) == name).map(|(at, _)| at)
    }

    fn has(&self, name: &str) -> bool {
        self.columns_named(name).next().is_some()
    }
}

/// A name without what a reader would not see or count: case, blanks around it, and the way in
/// which its accents are encoded.
fn comparable(name: &[u8]) -> Vec<u8> {
    let (mut composed, mut folded) = (Vec::new(), Vec::new());
    Form::Composed.write(name.to_str_lossy().trim(), &mut composed);
    case::fold_into(&composed, &mut folded);
    folded
}
