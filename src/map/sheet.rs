//! A table file as a spreadsheet saves it: choosing its delimiter, and loading its pairs.
//!
//! The file is read once, a window at a time, under each delimiter that is still in question. A
//! wrong one mostly drops out in the first window.

use std::io::Read;

use super::{
    csv_options::CsvOptions,
    delimiter::{Delimiter, DelimiterByte},
    diagnosis::diagnose,
    error::TableError,
    loader::{Loaded, Loader},
    misreadings,
    sheet_text::{SheetFile, SheetText, Window},
    survey::Survey,
};

/// The file under one delimiter.
struct Reading<'a> {
    survey: Survey<'a>,
    loader: Loader,
}

impl Reading<'_> {
    /// A delimiter that gives too many columns is followed too, since it may be the one meant.
    fn is_in_question(&self) -> bool {
        self.survey.fault().is_none() || self.survey.is_wide()
    }

    fn read(&mut self, window: &Window<'_>, file: &SheetFile<'_>) {
        self.survey.read(window, |row| self.loader.add(row, file));
        if self.survey.fault().is_some() {
            self.loader = Loader::default();
        }
    }
}

struct Sheet<'a> {
    options: &'a CsvOptions,
    /// By the options, or by a `sep=` line.
    is_delimiter_given: bool,
    readings: Vec<Reading<'a>>,
    has_only_decimal_commas: bool,
}

pub(super) fn load(
    text: &mut SheetText<'_, impl Read>,
    options: &CsvOptions,
) -> Result<Loaded, TableError> {
    let mut sheet = Sheet::new(&text.file.start, options);
    while let Some(offset) = sheet.read(&text.window(), &text.file) {
        text.read_on(offset)?;
    }
    let delimiter = sheet.choose(&text.file)?;
    let chosen = sheet.readings.into_iter().find(|reading| reading.survey.delimiter == delimiter);
    Ok(chosen.expect("it is one of them").loader.loaded)
}

impl<'a> Sheet<'a> {
    fn new(start: &[u8], options: &'a CsvOptions) -> Sheet<'a> {
        let declared = declared_delimiter(start);
        // The line end after it stays, so that lines are counted as in the file.
        let offset = if declared.is_some() { "sep=;".len() } else { 0 };
        let given = options.delimiter.or(declared);
        let candidates = match given {
            Some(delimiter) => vec![delimiter],
            None => Delimiter::ALL.map(DelimiterByte::from).into(),
        };
        let reading = |delimiter| Reading {
            survey: Survey::new(offset, delimiter, options),
            loader: Loader::default(),
        };
        Sheet {
            options,
            is_delimiter_given: given.is_some(),
            readings: candidates.into_iter().map(reading).collect(),
            has_only_decimal_commas: true,
        }
    }

    /// Returns where the next window must start, if one is needed.
    fn read(&mut self, window: &Window<'_>, file: &SheetFile<'_>) -> Option<usize> {
        for reading in self.readings.iter_mut().filter(|reading| reading.is_in_question()) {
            reading.read(window, file);
        }
        if self.has_only_decimal_commas {
            self.has_only_decimal_commas = misreadings::has_only_decimal_commas(window.text);
        }
        let may_fit = self.readings.iter().any(|reading| reading.survey.fault().is_none());
        if window.is_last || !may_fit {
            return None;
        }
        let in_question = self.readings.iter().filter(|reading| reading.is_in_question());
        in_question.map(|reading| reading.survey.offset()).min()
    }

    fn choose(&self, file: &SheetFile<'_>) -> Result<DelimiterByte, TableError> {
        let surveys: Vec<&Survey<'_>> =
            self.readings.iter().map(|reading| &reading.survey).collect();
        let mut fitting = surveys.clone();
        fitting.retain(|survey| survey.fits());
        if fitting.iter().any(|survey| !survey.has_empty_columns) {
            fitting.retain(|survey| !survey.has_empty_columns);
        }
        let Some(&chosen) = fitting.first() else { return Err(diagnose(file.name, &surveys)) };
        if let Some(other) = fitting.get(1) {
            let what = if self.options.columns.is_some() { "those columns" } else { "two cells" };
            let message =
                format!("both {} and {} give every row {what}", chosen.delimiter, other.delimiter);
            return Err(misreadings::ambiguous_delimiter(file, message));
        }
        misreadings::check_first_row(file, chosen, self.options)?;
        if !self.is_delimiter_given {
            misreadings::check_commas(file, chosen, &surveys, self.has_only_decimal_commas)?;
            misreadings::check_cells(file, chosen)?;
        }
        Ok(chosen.delimiter)
    }
}

/// That of Excel's first line `sep=;`, which would else be a pair.
fn declared_delimiter(start: &[u8]) -> Option<DelimiterByte> {
    let (name, rest) = start.split_at_checked("sep=".len())?;
    let [byte, b'\r' | b'\n', ..] = *rest else { return None };
    DelimiterByte::new(char::from(byte)).filter(|_| name.eq_ignore_ascii_case(b"sep="))
}
