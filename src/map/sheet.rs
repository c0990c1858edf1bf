//! Table files as spreadsheets save them: finding their delimiter, and writing one.

use std::io::Read;

use super::{
    csv_options::CsvOptions,
    delimiter::Delimiter,
    error::{Location, TableError, TableErrorKind, TableRemedy},
    rows::{HEADER, RowFault, Rows},
    sheet_text,
};

/// Hands `add` the line, key and value of each row.
pub(super) fn read(
    name: &str,
    reader: impl Read,
    options: &CsvOptions,
    mut add: impl FnMut(u32, &[u8], &[u8]) -> Result<(), TableError>,
) -> Result<(), TableError> {
    let text = sheet_text::read(name, reader)?;
    let sheet = Sheet::new(name, text.as_bytes(), options);
    let mut rows = sheet.rows(sheet.choose_delimiter()?);
    while let Some(row) = rows.next_row() {
        add(row.line, &row.cells[0], &row.cells[1])?;
    }
    Ok(())
}

/// The header comes first. No other delimiter fits it, so the file is never ambiguous.
pub(super) fn write<'a>(pairs: impl Iterator<Item = (&'a [u8], &'a [u8])>) -> String {
    const NO_ERROR: &str = "rows of one length can be written to memory";
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(HEADER).expect(NO_ERROR);
    for (key, value) in pairs {
        writer.write_record([key, value]).expect(NO_ERROR);
    }
    String::from_utf8(writer.into_inner().expect(NO_ERROR)).expect("the cells are UTF-8")
}

struct Sheet<'a> {
    name: &'a str,
    text: &'a [u8],
    options: CsvOptions,
}

/// How well a delimiter suits a sheet.
struct Fit {
    delimiter: Delimiter,
    rows_of_two_cells: usize,
    /// The first row that it does not suit.
    fault: Option<TableError>,
}

impl Fit {
    fn is_perfect(&self) -> bool {
        self.fault.is_none() && self.rows_of_two_cells > 0
    }
}

impl<'a> Sheet<'a> {
    /// Takes up Excel's first line `sep=;`, which would else be a pair.
    fn new(name: &'a str, text: &'a [u8], options: &CsvOptions) -> Sheet<'a> {
        let mut sheet = Sheet { name, text, options: options.clone() };
        if let Some([byte, rest @ ..]) = text.strip_prefix(b"sep=")
            && let Some(declared) = Delimiter::ALL.into_iter().find(|known| known.byte() == *byte)
            && matches!(rest, [b'\r' | b'\n', ..])
        {
            // The line end stays, so that lines are counted as in the file.
            sheet.text = rest;
            sheet.options.delimiter.get_or_insert(declared);
        }
        sheet
    }

    fn rows(&self, delimiter: Delimiter) -> Rows<'a> {
        Rows::new(self.text, delimiter, self.options.first_row)
    }

    fn choose_delimiter(&self) -> Result<Delimiter, TableError> {
        let fits: Vec<Fit> = match self.options.delimiter {
            Some(delimiter) => vec![self.fit(delimiter)],
            None => Delimiter::ALL.map(|delimiter| self.fit(delimiter)).into(),
        };
        let perfect: Vec<Delimiter> =
            fits.iter().filter(|fit| fit.is_perfect()).map(|fit| fit.delimiter).collect();
        match perfect[..] {
            [] => Err(self.fault_of_best(fits)),
            [only] => Ok(only),
            [first, second, ..] => {
                let message = format!("both {first} and {second} give every row two cells");
                let error = self.error(TableErrorKind::AmbiguousDelimiter, message);
                Err(error.with_remedy(TableRemedy::ChooseDelimiter))
            }
        }
    }

    /// The delimiter that was meant is the one that suits the most rows; the first, in a tie.
    fn fault_of_best(&self, fits: Vec<Fit>) -> TableError {
        let merit = |fit: &Fit| (fit.rows_of_two_cells, fit.fault.is_none());
        // Of equal ones, `max_by_key` takes the last.
        let best = fits.into_iter().rev().max_by_key(merit).expect("there is a delimiter");
        best.fault.unwrap_or_else(|| self.error(TableErrorKind::Syntax, "the table has no pairs"))
    }

    fn fit(&self, delimiter: Delimiter) -> Fit {
        let mut fit = Fit { delimiter, rows_of_two_cells: 0, fault: None };
        let mut rows = self.rows(delimiter);
        while let Some(row) = rows.next_row() {
            if matches!(row.fault, None | Some(RowFault::NearlyHeader)) {
                fit.rows_of_two_cells += 1;
            }
            if fit.fault.is_none()
                && let Some(fault) = row.fault
            {
                let location = Location::line(self.name, row.line.into());
                fit.fault = Some(fault.into_error(location, delimiter));
            }
        }
        fit
    }

    fn error(&self, kind: TableErrorKind, message: impl Into<String>) -> TableError {
        TableError::new(kind, Location::whole(self.name), message)
    }
}
