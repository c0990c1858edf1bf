//! Reading a table file as a spreadsheet saves it: choosing its delimiter, and loading its pairs.
//!
//! The file is read once, a window at a time, under each delimiter that is still in question. A
//! wrong delimiter mostly drops out in the first window.

use std::io::Read;

use super::{
    cells::Delimiter,
    options::{CsvOptions, FirstRow},
    rows::{Row, RowFault, RowKind, Rows},
    window::{FileInfo, TableFile, Window},
};
use crate::{
    engine::strings::Pairs,
    fields::delimiter::{DECLARATION_LEN, DelimiterByte, are_commas_decimal},
    map::{
        error::{Location, TableError, TableErrorKind, TableRemedy},
        pair::{check_pair, unescape_into},
        places::LineNumbers,
    },
    unicode::display::Excerpt,
};

const WRITE_LONE_QUOTE: &str = r#"write a lone quote as """""#;
const BOM_AS_KEY: &str = "a U+FEFF that starts the file is a byte order mark, \
                          so for it to be a key, put `from,to` above it";

pub(crate) fn read_pairs(
    file: &mut TableFile<'_, impl Read>,
    options: &CsvOptions,
) -> Result<Loaded, TableError> {
    let declared = DelimiterByte::declared_in(&file.info.start);
    // The line end after it stays, so that lines are counted as in the file.
    let offset = if declared.is_some() { DECLARATION_LEN } else { 0 };
    let given = options.delimiter.or(declared);
    let delimiters = given.map_or(Delimiter::ALL.map(DelimiterByte::from).into(), |one| vec![one]);
    let reading = |delimiter| Attempt {
        rows: Rows::new(offset, delimiter, options),
        survey: Survey::default(),
        loaded: Loaded::default(),
    };
    let mut readings = Vec::from_iter(delimiters.into_iter().map(reading));

    let mut has_only_decimal_commas = true;
    loop {
        let window = file.window();
        for reading in readings.iter_mut().filter(|reading| reading.is_in_question()) {
            reading.read(&window, &file.info);
        }
        has_only_decimal_commas = has_only_decimal_commas && are_commas_decimal(window.text);
        if window.is_last || readings.iter().all(|reading| reading.fault().is_some()) {
            break;
        }
        let in_question = readings.iter().filter(|reading| reading.is_in_question());
        file.read_on(in_question.map(|reading| reading.rows.offset).min().expect("one fits"))?;
    }

    let index = choose(&readings, &file.info)?;
    readings[index].check_first_row(&file.info)?;
    // Whoever names the delimiter says that the cells are meant as they read.
    if given.is_none() {
        readings[index].check_commas(&readings, has_only_decimal_commas, &file.info)?;
        readings[index].check_cells(&file.info)?;
    }
    Ok(readings.swap_remove(index).loaded)
}

/// The pairs of a file in its order, whether or not a key comes twice.
#[derive(Default)]
pub(crate) struct Loaded {
    pub(crate) pairs: Pairs,
    pub(crate) lines: LineNumbers,
    /// Why the pair after the last was refused. That counts only once the delimiter has proved
    /// right.
    pub(crate) refusal: Option<TableError>,
    /// Room to unquote and to unescape the key and the value, which is kept from row to row.
    buffers: [[Vec<u8>; 2]; 2],
}

impl Loaded {
    #[inline]
    fn add(
        &mut self,
        row: &Row<'_>,
        has_escapes: bool,
        file: &FileInfo<'_>,
    ) -> Result<(), TableError> {
        let past_limit =
            |message| TableError::new(TableErrorKind::Limit, file.line(row.line), message);
        let bad_escape = |message| TableError::syntax(file.line(row.line), message);
        if row.line == 1 && row.key.raw.is_empty() && file.has_utf8_bom {
            return Err(past_limit(format!("the key is empty; {BOM_AS_KEY}")));
        }
        let [[key, unescaped_key], [value, unescaped_value]] = &mut self.buffers;
        let (mut key, mut value) = (row.key.text(key), row.value.text(value));
        if has_escapes {
            unescape_into(key, unescaped_key).map_err(bad_escape)?;
            unescape_into(value, unescaped_value).map_err(bad_escape)?;
            (key, value) = (unescaped_key, unescaped_value);
        }
        check_pair(key, value).map_err(past_limit)?;
        self.pairs.push(key, value);
        self.lines.push(row.line);
        Ok(())
    }
}

/// The file under one delimiter.
struct Attempt<'a> {
    rows: Rows<'a>,
    survey: Survey,
    loaded: Loaded,
}

/// What the rows so far say of how well a delimiter suits the file. Blank rows do not count.
#[derive(Default)]
struct Survey {
    row_count: usize,
    first_line: u32,
    /// The rows that the delimiter splits.
    split_count: usize,
    pair_count: usize,
    padded_value_count: usize,
    /// The pairs such as `a,,`, whose value could be meant to be the delimiter.
    bare_delimiter_count: usize,
    first_width: Option<usize>,
    has_varying_width: bool,
    /// Whether empty columns after the second have been ignored.
    has_empty_columns: bool,
    has_header: bool,
    /// The line of the first row that is no pair, and why it is none.
    first_fault: Option<(u32, RowFault)>,
    /// The first row such as `a,,`, which is a fault unless all rows are as wide as it.
    unquoted_delimiter: Option<(u32, RowFault)>,
    lone_quotes_line: Option<u32>,
    /// The line of a pair such as `old,new` where a header would stand, and the message for it.
    likely_header: Option<(u32, String)>,
}

impl Attempt<'_> {
    fn delimiter(&self) -> DelimiterByte {
        self.rows.dialect.delimiter
    }

    /// Reads on to the end of `window`.
    fn read(&mut self, window: &Window<'_>, file: &FileInfo<'_>) {
        while let Some((row, kind)) = self.rows.next(window) {
            let is_pair = matches!(kind, RowKind::Pair | RowKind::LikelyHeader);
            self.survey.add(&row, kind, self.rows.options);
            if is_pair
                && self.loaded.refusal.is_none()
                && let Err(error) = self.loaded.add(&row, self.rows.has_escapes, file)
            {
                self.loaded.refusal = Some(error);
            }
        }
        if self.fault().is_some() {
            self.loaded = Loaded::default();
        }
    }

    /// The first row that the delimiter does not suit.
    fn fault(&self) -> Option<&(u32, RowFault)> {
        let Survey { first_fault, unquoted_delimiter, has_varying_width, .. } = &self.survey;
        let unquoted = unquoted_delimiter.as_ref().filter(|_| *has_varying_width);
        first_fault.iter().chain(unquoted).min_by_key(|(line, _)| line)
    }

    /// The number of cells, if every row has the same.
    fn common_width(&self) -> Option<usize> {
        self.survey.first_width.filter(|_| !self.survey.has_varying_width)
    }

    /// Whether every row has the same number of cells, and that is more than two.
    fn is_wide(&self) -> bool {
        self.common_width().is_some_and(|width| width > 2)
    }

    /// A delimiter that gives too many columns is followed too, since it may be the one meant.
    fn is_in_question(&self) -> bool {
        self.fault().is_none() || self.is_wide()
    }

    /// Refuses a pair such as `old,new` where a header would stand, unless it is the only pair.
    fn check_first_row(&self, file: &FileInfo<'_>) -> Result<(), TableError> {
        let Survey { likely_header: Some((line, message)), pair_count: 2.., first_line, .. } =
            &self.survey
        else {
            return Ok(());
        };
        let is_first = line == first_line && self.rows.options.first_row == FirstRow::Detect;
        let remedy =
            if is_first { TableRemedy::SkipOrKeepFirstRow } else { TableRemedy::NameColumns };
        Err(TableError::syntax(file.line(*line), message).with_remedy(remedy))
    }

    /// Refuses commas that may well be inside the cells of a wider table, as in `1,5;1.5;`.
    fn check_commas(
        &self,
        all: &[Attempt<'_>],
        has_only_decimal_commas: bool,
        file: &FileInfo<'_>,
    ) -> Result<(), TableError> {
        let is =
            |reading: &Attempt<'_>, delimiter: Delimiter| reading.delimiter() == delimiter.into();
        let is_rival = |other: &&Attempt<'_>| {
            is(other, Delimiter::Tab) || is(other, Delimiter::Semicolon) && has_only_decimal_commas
        };
        if is(self, Delimiter::Comma)
            && self.survey.row_count >= 2
            && let Some(rival) = all.iter().filter(|other| other.is_wide()).find(is_rival)
            && let (rival, Some(width)) = (rival.delimiter(), rival.common_width())
        {
            let message = format!(
                "the comma gives every row two cells, but the {rival} gives every row {width}"
            );
            return Err(ambiguous_delimiter(file, message));
        }
        Ok(())
    }

    /// Refuses cells that are mostly a mistake.
    fn check_cells(&self, file: &FileInfo<'_>) -> Result<(), TableError> {
        let (survey, delimiter) = (&self.survey, self.delimiter());
        let refuse = |location, message: String| {
            Err(TableError::syntax(location, message).with_remedy(TableRemedy::ConfirmDelimiter))
        };
        if let Some(line) = survey.lone_quotes_line {
            let message = "quotes on two rows pair up, and make one cell of all between";
            return refuse(file.line(line), format!("{message}; {WRITE_LONE_QUOTE}"));
        }
        // A table of only such rows as `，,,` deletes its keys, and has an empty third column.
        if survey.bare_delimiter_count == survey.pair_count {
            let message = "every value is empty, which deletes its key; quote a value that is a";
            return refuse(Location::whole(file.name), format!("{message} {delimiter}"));
        }
        if survey.pair_count >= 2 && survey.padded_value_count == survey.pair_count {
            let error =
                TableError::syntax(Location::whole(file.name), "every value starts with a blank");
            return Err(error.with_remedy(TableRemedy::TrimOrConfirmDelimiter));
        }
        // A spreadsheet that writes a BOM ends an empty first row with CRLF.
        if file.has_utf8_bom
            && file.start.starts_with(&[delimiter.byte(), b'\n'])
            && !survey.has_header
        {
            return refuse(file.line(1), format!("this row would be taken as blank; {BOM_AS_KEY}"));
        }
        Ok(())
    }
}

impl Survey {
    #[inline]
    fn add(&mut self, row: &Row<'_>, kind: RowKind, options: &CsvOptions) {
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
            RowKind::Pair => self.add_pair(row, options),
            RowKind::LikelyHeader => {
                let [key, value] = [row.key.raw, row.value.raw].map(Excerpt);
                let message =
                    format!("this row looks like a header, but would make {key} become {value}");
                self.likely_header = Some((row.line, message));
                self.add_pair(row, options);
            }
            RowKind::Faulty(fault) => _ = self.first_fault.get_or_insert((row.line, fault)),
        }
        self.split_count += usize::from(row.width > 1);
        let first_width = *self.first_width.get_or_insert(row.width);
        self.has_varying_width |= row.width != first_width || row.has_broken_quote;
    }

    fn add_pair(&mut self, row: &Row<'_>, options: &CsvOptions) {
        self.pair_count += 1;
        self.padded_value_count += usize::from(row.has_padded_value());
        if row.width > 2 && options.columns.is_none() {
            self.has_empty_columns = true;
            if row.value.raw.is_empty() {
                self.bare_delimiter_count += usize::from(row.width == 3);
                self.unquoted_delimiter.get_or_insert((row.line, RowFault::CellCount(row.width)));
            }
        }
    }
}

/// The index of the one reading that fits the file.
fn choose(readings: &[Attempt<'_>], file: &FileInfo<'_>) -> Result<usize, TableError> {
    let mut fitting = Vec::from_iter(readings.iter().enumerate());
    fitting.retain(|(_, reading)| reading.fault().is_none() && reading.survey.pair_count > 0);
    if fitting.iter().any(|(_, reading)| !reading.survey.has_empty_columns) {
        fitting.retain(|(_, reading)| !reading.survey.has_empty_columns);
    }
    match fitting[..] {
        [] => Err(diagnose(readings, file)),
        [(index, _)] => Ok(index),
        [(_, one), (_, other), ..] => {
            let what =
                if one.rows.options.columns.is_some() { "those columns" } else { "two cells" };
            let (one, other) = (one.delimiter(), other.delimiter());
            Err(ambiguous_delimiter(file, format!("both {one} and {other} give every row {what}")))
        }
    }
}

fn ambiguous_delimiter(file: &FileInfo<'_>, message: String) -> TableError {
    TableError::new(TableErrorKind::AmbiguousDelimiter, Location::whole(file.name), message)
        .with_remedy(TableRemedy::ChooseDelimiter)
}

/// Says why none of `readings` fits the file, by the first fault under the likeliest delimiter.
fn diagnose(readings: &[Attempt<'_>], file: &FileInfo<'_>) -> TableError {
    // The delimiter that was meant splits all rows alike, and a cell is less likely to hold a tab
    // than a semicolon, or that than a comma. Or else it suits the most rows, and comes first.
    let merit = |reading: &&Attempt<'_>| {
        (reading.survey.split_count + reading.survey.pair_count, reading.fault().is_none())
    };
    let wide = readings.iter().rfind(|reading| reading.is_wide());
    let meant = wide.or(readings.iter().rev().max_by_key(merit)).expect("there is a delimiter");
    let Some((line, fault)) = meant.fault() else {
        return TableError::syntax(Location::whole(file.name), "the table has no pairs");
    };
    let delimiter = meant.delimiter();
    let error = |message: &str| TableError::syntax(file.line(*line), message);
    match (fault, meant.common_width()) {
        (RowFault::CellCount(_) | RowFault::Title, Some(1)) => {
            let tried = Vec::from_iter(readings.iter().map(|one| one.delimiter().to_string()));
            error(&format!(
                "found 1 cell in every row, expected 2 with a {} between; \
                 a row `key,` deletes a key",
                tried.join(" or ")
            ))
            .with_remedy(TableRemedy::NameDelimiter)
        }
        (RowFault::CellCount(_), Some(width)) => error(&format!(
            "found {width} columns with a {delimiter} between, expected 2; \
             remove the others, or quote each cell that holds one"
        ))
        .with_remedy(TableRemedy::ChooseColumns),
        (RowFault::CellCount(1), _) => {
            error(&format!("found 1 cell, expected 2 with a {delimiter} between"))
        }
        (RowFault::CellCount(cells), _) => error(&format!(
            "found {cells} cells, expected 2; \
             remove other columns, or quote a cell that holds a {delimiter}"
        ))
        .with_remedy(TableRemedy::ChooseColumns),
        (RowFault::Quoting, _) => {
            error(&format!("a quote is not closed, or text follows it; {WRITE_LONE_QUOTE}"))
        }
        (RowFault::Title, _) => {
            error("found 1 cell, expected 2").with_remedy(TableRemedy::SkipTitle)
        }
        (RowFault::TooShort { width, column }, _) => error(&format!(
            "there is no column {column}; with a {delimiter} between cells, this row has {width}"
        )),
        (RowFault::NearlyHeader, _) => error(
            "this looks like a header, but a header is the first row and exactly `from,to`; \
             blanks in cells count, and the first column is what is replaced",
        )
        .with_remedy(TableRemedy::KeepFirstRow),
        (RowFault::Names { message, is_title: false }, _) => error(message),
        (RowFault::Names { message, is_title: true }, _) => {
            error(message).with_remedy(TableRemedy::SkipTitleOrNameDelimiter)
        }
    }
}
