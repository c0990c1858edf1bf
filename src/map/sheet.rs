//! A table file as a spreadsheet saves it: choosing its delimiter, and loading its pairs.
//!
//! A file may be large, so its pairs are loaded during the survey of the first delimiter that fits.
//! The other surveys mostly end in the first row.

use super::{
    cells::Cell,
    csv_options::CsvOptions,
    delimiter::{Delimiter, DelimiterByte},
    diagnosis::diagnose,
    error::{TableError, TableErrorKind},
    misreadings::{self, MARK_AS_KEY},
    row::Row,
    sheet_text::SheetText,
    survey::Survey,
    unescape::unescape_into,
    warning::TableWarning,
};

/// Where the pairs of a file go.
pub(super) trait PairSink {
    fn add(&mut self, line: u32, key: &[u8], value: &[u8]) -> Result<(), TableError>;

    /// Takes back all that has been added.
    fn undo(&mut self);
}

pub(super) struct Sheet<'a> {
    file: &'a SheetText<'a>,
    /// Without a `sep=` line.
    text: &'a [u8],
    options: &'a CsvOptions,
    /// By the options, or by that line.
    given_delimiter: Option<DelimiterByte>,
}

/// What has been handed to the sink.
struct Loaded {
    delimiter: DelimiterByte,
    /// A pair that was refused counts only once the delimiter has proved right.
    result: Result<(), TableError>,
}

impl<'a> Sheet<'a> {
    /// Takes up Excel's first line `sep=;`, which would else be a pair.
    pub(super) fn new(file: &'a SheetText<'a>, options: &'a CsvOptions) -> Sheet<'a> {
        let text = file.text.as_bytes();
        let mut sheet = Sheet { file, text, options, given_delimiter: options.delimiter };
        if let Some((start, [byte, rest @ ..])) = text.split_at_checked("sep=".len())
            && start.eq_ignore_ascii_case(b"sep=")
            && let Some(declared) = DelimiterByte::new(char::from(*byte))
            && matches!(rest, [b'\r' | b'\n', ..])
        {
            // The line end stays, so that lines are counted as in the file.
            sheet.text = rest;
            sheet.given_delimiter.get_or_insert(declared);
        }
        sheet
    }

    /// After a fault in the file's shape, `sink` has none of its pairs.
    pub(super) fn load(&self, sink: &mut impl PairSink) -> Result<Vec<TableWarning>, TableError> {
        let mut loaded = None;
        let mut surveys = Vec::new();
        for delimiter in self.candidates() {
            let mut survey = self.survey(delimiter);
            if loaded.is_none() {
                loaded = self.load_if_it_fits(&mut survey, sink);
            }
            survey.read_while(|survey| survey.fault().is_none() || survey.is_wide());
            surveys.push(survey);
        }
        let Some(loaded) = loaded else {
            surveys.iter_mut().for_each(|survey| survey.read_while(|_| true));
            return Err(diagnose(self.file.name, &surveys));
        };
        let (chosen, warnings) = self.choose(&surveys).inspect_err(|_| sink.undo())?;
        if chosen == loaded.delimiter {
            loaded.result?;
        } else {
            // The first fitted only without its empty columns, and a later one fits as it stands.
            sink.undo();
            self.load_pairs(&mut self.survey(chosen), sink)?;
        }
        Ok(warnings)
    }

    fn candidates(&self) -> Vec<DelimiterByte> {
        match self.given_delimiter {
            Some(delimiter) => vec![delimiter],
            None => Delimiter::ALL.map(DelimiterByte::from).into(),
        }
    }

    fn survey(&self, delimiter: DelimiterByte) -> Survey<'a> {
        Survey::new(self.text, delimiter, self.options)
    }

    fn load_if_it_fits(&self, survey: &mut Survey<'_>, sink: &mut impl PairSink) -> Option<Loaded> {
        let result = self.load_pairs(survey, sink);
        survey.read_while(|survey| survey.fault().is_none());
        if !survey.fits() {
            sink.undo();
            return None;
        }
        Some(Loaded { delimiter: survey.delimiter, result })
    }

    fn load_pairs(
        &self,
        survey: &mut Survey<'_>,
        sink: &mut impl PairSink,
    ) -> Result<(), TableError> {
        let mut key_buffers = CellBuffers::default();
        let mut value_buffers = CellBuffers::default();
        while let Some(Row { line, key, value, .. }) = survey.next_pair() {
            let error = |kind, message| TableError::new(kind, self.file.line(line), message);
            if line == 1 && key.raw.is_empty() && self.file.has_utf8_mark {
                return Err(error(
                    TableErrorKind::Limit,
                    format!("the key is empty; {MARK_AS_KEY}"),
                ));
            }
            let bad_escape = |message| error(TableErrorKind::Syntax, message);
            let key = key_buffers.read(key, self.options).map_err(bad_escape)?;
            let value = value_buffers.read(value, self.options).map_err(bad_escape)?;
            sink.add(line, key, value)?;
        }
        Ok(())
    }

    /// At least one of `surveys` fits.
    fn choose(
        &self,
        surveys: &[Survey<'_>],
    ) -> Result<(DelimiterByte, Vec<TableWarning>), TableError> {
        let mut fitting: Vec<&Survey<'_>> = surveys.iter().filter(|survey| survey.fits()).collect();
        if fitting.iter().any(|survey| !survey.has_empty_columns) {
            fitting.retain(|survey| !survey.has_empty_columns);
        }
        let chosen = fitting[0];
        if let Some(other) = fitting.get(1) {
            let what = if self.options.columns.is_some() { "those columns" } else { "two cells" };
            let message =
                format!("both {} and {} give every row {what}", chosen.delimiter, other.delimiter);
            return Err(misreadings::ambiguous_delimiter(self.file, message));
        }
        let mut warnings = Vec::new();
        if self.given_delimiter.is_none() {
            misreadings::check_commas(self.file, chosen, surveys)?;
            warnings.extend(misreadings::check_lone_quotes(self.file, chosen)?);
            warnings.extend(misreadings::bare_delimiters(self.file, chosen));
        }
        warnings.extend(misreadings::warnings(self.file, chosen, self.options));
        Ok((chosen.delimiter, warnings))
    }
}

/// Room for what a cell stands for, which is kept from row to row.
#[derive(Default)]
struct CellBuffers {
    unquoted: Vec<u8>,
    unescaped: Vec<u8>,
}

impl CellBuffers {
    /// The error is the message.
    fn read<'a>(&'a mut self, cell: Cell<'a>, options: &CsvOptions) -> Result<&'a [u8], String> {
        let text = cell.text(&mut self.unquoted);
        if !options.has_escapes {
            return Ok(text);
        }
        unescape_into(text, &mut self.unescaped)?;
        Ok(&self.unescaped)
    }
}
