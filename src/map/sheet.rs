//! Table files as spreadsheets save them: their encoding and their delimiter.

use std::{borrow::Cow, io::Read};

use encoding_rs::{Encoding, UTF_8};

use super::{
    MAX_TABLE_LEN, TableError, TableErrorKind as Kind,
    rows::{Flaw, HEADER, Rows},
};
use crate::{stream::Locator, text::os_reason};

/// What stands between the two cells of a row.
///
/// ```
/// let options = xlat::map::CsvOptions::new().delimiter(xlat::map::Delimiter::Tab);
/// xlat::map::Table::new().insert_csv("t.tsv", &b"1,5\t1.5"[..], &options)?;
/// # Ok::<(), xlat::map::TableError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Delimiter {
    /// `,`
    Comma,
    /// `;`
    Semicolon,
    /// The tab character.
    Tab,
}

impl Delimiter {
    pub(crate) const ALL: [Delimiter; 3] = [Delimiter::Comma, Delimiter::Semicolon, Delimiter::Tab];

    pub(crate) fn byte(self) -> u8 {
        b",;\t"[self as usize]
    }

    pub(crate) fn name(self) -> &'static str {
        ["comma", "semicolon", "tab"][self as usize]
    }
}

/// How to read a table file.
///
/// ```
/// use xlat::map::{CsvOptions, Delimiter, Table};
///
/// let options = CsvOptions::new().delimiter(Delimiter::Semicolon).header(true);
/// let mut table = Table::new();
/// table.insert_csv("t.csv", &b"German;English\n1,5;1.5"[..], &options)?;
/// assert_eq!(table.compile().apply(b"German 1,5")?, b"German 1.5");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct CsvOptions {
    delimiter: Option<Delimiter>,
    header: bool,
}

impl CsvOptions {
    /// The delimiter is the one that gives every row two cells, and only `from,to` is a header.
    ///
    /// ```
    /// let options = xlat::map::CsvOptions::new();
    /// assert!(xlat::map::Table::new().insert_csv("t.csv", &b"1,5;1.5"[..], &options).is_err());
    /// ```
    pub fn new() -> CsvOptions {
        CsvOptions::default()
    }

    /// Names the delimiter.
    ///
    /// ```
    /// let options = xlat::map::CsvOptions::new().delimiter(xlat::map::Delimiter::Comma);
    /// assert!(xlat::map::Table::new().insert_csv("t.csv", &b"a;b"[..], &options).is_err());
    /// ```
    pub fn delimiter(self, delimiter: Delimiter) -> CsvOptions {
        CsvOptions { delimiter: Some(delimiter), ..self }
    }

    /// Skips the first row that is not blank, whatever it holds.
    ///
    /// ```
    /// let options = xlat::map::CsvOptions::new().header(true);
    /// xlat::map::Table::new().insert_csv("t.csv", &b"My table\na,b"[..], &options)?;
    /// # Ok::<(), xlat::map::TableError>(())
    /// ```
    pub fn header(self, header: bool) -> CsvOptions {
        CsvOptions { header, ..self }
    }
}

/// Hands `add` the line, key and value of each row.
pub(super) fn read(
    name: &str,
    reader: impl Read,
    options: &CsvOptions,
    mut add: impl FnMut(u32, &[u8], &[u8]) -> Result<(), TableError>,
) -> Result<(), TableError> {
    let mut bytes = Vec::new();
    if let Err(error) = reader.take(MAX_TABLE_LEN as u64 + 1).read_to_end(&mut bytes) {
        return Err(TableError::new(Kind::Read, name, os_reason(&error)));
    }
    if bytes.len() > MAX_TABLE_LEN {
        return Err(TableError::new(Kind::Limit, name, "the table is over 16 MiB"));
    }
    let text = decode(name, &bytes)?;
    let sheet = Sheet::new(name, text.as_bytes(), options);
    let mut rows = sheet.rows(sheet.choose_delimiter()?);
    while let Some(row) = rows.next_row() {
        add(row.line, &row.cells[0], &row.cells[1])?;
    }
    Ok(())
}

/// The header comes first. No other delimiter fits it, so the file is never ambiguous.
pub(super) fn write<'a>(rows: impl Iterator<Item = [&'a [u8]; 2]>) -> String {
    let mut bytes = Vec::new();
    let mut writer = csv::Writer::from_writer(&mut bytes);
    for row in [HEADER].into_iter().chain(rows) {
        writer.write_record(row).expect("rows of one length can be written to memory");
    }
    drop(writer);
    String::from_utf8_lossy(&bytes).into_owned()
}

fn decode<'a>(name: &str, bytes: &'a [u8]) -> Result<Cow<'a, str>, TableError> {
    let (encoding, mark_len) = Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
    let bytes = &bytes[mark_len..];
    // UTF-16 without a mark, and UTF-32, would pass for text in which NULs abound. A printed
    // table may have as many, but its header shows what it is.
    let is_wide = |text: &str| {
        ["\0\n\0", "\0,\0", "\0;\0", "\0\t\0"].iter().any(|wide| text.contains(wide))
            && text.matches('\0').count() > text.len() / 3
            && !text.starts_with("from,to")
    };
    let text = encoding.decode_without_bom_handling_and_without_replacement(bytes);
    text.filter(|text| !is_wide(text)).ok_or_else(|| {
        let valid = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
        let line = match encoding == UTF_8 && valid.len() < bytes.len() {
            true => format!(":{}", Locator::new(true).position_after(valid.as_bytes()).line),
            false => String::new(),
        };
        let what = "the table is neither UTF-8 nor UTF-16 with a byte order mark; save it as \
                    UTF-8, or convert it, as with `iconv -f WINDOWS-1252 -t UTF-8`";
        TableError::new(Kind::Encoding, format!("{name}{line}"), what)
    })
}

struct Sheet<'a> {
    name: &'a str,
    text: &'a [u8],
    options: CsvOptions,
}

impl<'a> Sheet<'a> {
    /// Takes up Excel's first line `sep=;`, which would else be a pair.
    fn new(name: &'a str, text: &'a [u8], options: &CsvOptions) -> Sheet<'a> {
        let mut sheet = Sheet { name, text, options: options.clone() };
        if let Some([byte, rest @ ..]) = text.strip_prefix(b"sep=")
            && let Some(declared) = Delimiter::ALL.into_iter().find(|d| d.byte() == *byte)
            && matches!(rest, [b'\r' | b'\n', ..])
        {
            sheet.text = rest;
            sheet.options.delimiter.get_or_insert(declared);
        }
        sheet
    }

    fn rows(&self, delimiter: Delimiter) -> Rows<'a> {
        Rows::new(self.text, delimiter, self.options.header)
    }

    fn choose_delimiter(&self) -> Result<Delimiter, TableError> {
        let is_allowed =
            |delimiter: &Delimiter| self.options.delimiter.is_none_or(|d| d == *delimiter);
        let fits: Vec<Fit> =
            Delimiter::ALL.into_iter().filter(is_allowed).map(|d| self.fit(d)).collect();
        let mut fitting = fits.iter().filter(|fit| fit.fault.is_none() && fit.good_rows > 0);
        match (fitting.next(), fitting.next()) {
            (Some(fit), None) => Ok(fit.delimiter),
            (Some(a), Some(b)) => {
                let (a, b) = (a.delimiter.name(), b.delimiter.name());
                let what =
                    format!("both {a} and {b} give every row two cells; choose with --delimiter");
                Err(TableError::new(Kind::AmbiguousDelimiter, self.name, what))
            }
            // The delimiter that was meant is the one that suits the most rows; the first, in a tie.
            (None, _) => {
                let closest =
                    fits.iter().rev().max_by_key(|fit| (fit.good_rows, fit.fault.is_none()));
                let no_pairs =
                    || TableError::new(Kind::Syntax, self.name, "the table has no pairs");
                Err(closest.and_then(|fit| fit.fault.clone()).unwrap_or_else(no_pairs))
            }
        }
    }

    fn fit(&self, delimiter: Delimiter) -> Fit {
        let mut fit = Fit { delimiter, good_rows: 0, fault: None };
        let mut rows = self.rows(delimiter);
        while let Some(row) = rows.next_row() {
            fit.good_rows += usize::from(matches!(row.flaw, None | Some(Flaw::OddHeader)));
            if let (None, Some(flaw)) = (&fit.fault, row.flaw) {
                let place = format!("{}:{}", self.name, row.line);
                fit.fault = Some(TableError::new(Kind::Syntax, place, flaw.describe(delimiter)));
            }
        }
        fit
    }
}

/// How well a delimiter suits a sheet.
struct Fit {
    delimiter: Delimiter,
    good_rows: usize,
    /// The first row that it does not suit.
    fault: Option<TableError>,
}
