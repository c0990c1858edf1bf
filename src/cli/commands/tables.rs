//! The options for reading table files, which `map` and `text` share.

use std::{fs::File, path::Path};

use anyhow::{Context, Result};
use clap::{ArgGroup, Args};

use crate::{
    cli::{files::guard::Guard, report},
    fields::delimiter::DelimiterByte,
    map::{CsvOptions, Delimiter, Table, error::Location},
};

/// The short help has no room for them.
#[derive(Args)]
#[command(next_help_heading = "Table files")]
#[command(group = ArgGroup::new("table_files").arg("table").multiple(true))]
pub(super) struct TableArgs {
    /// The delimiter: comma, semicolon, tab, or one punctuation character such as |
    #[arg(long, value_name = "NAME", value_parser = delimiter_named, requires = "table")]
    #[arg(hide_short_help = true)]
    delimiter: Option<DelimiterByte>,
    /// The key's and the value's column: numbers from 1, or names in a header row
    #[arg(long, value_name = "A,B", requires = "table", hide_short_help = true)]
    columns: Option<String>,
    /// Skip the first row
    #[arg(long, requires = "table", hide_short_help = true)]
    header: bool,
    /// Take the first row as a pair, whatever it looks like
    #[arg(long, requires = "table", conflicts_with = "header", hide_short_help = true)]
    no_header: bool,
    /// Drop the blanks around each cell
    #[arg(long, requires = "table", hide_short_help = true)]
    trim: bool,
    /// Cells have the escapes of --pair
    #[arg(long, requires = "table_files", hide_short_help = true)]
    pub(super) escapes: bool,
}

impl TableArgs {
    fn csv_options(&self) -> Result<CsvOptions> {
        let mut options = CsvOptions::new();
        options.delimiter = self.delimiter;
        let mut options = options.header(self.header).trim(self.trim).escapes(self.escapes);
        if let Some(columns) = &self.columns {
            let chosen = options.columns(columns);
            options = chosen.map_err(|error| report::usage(format!("--columns: {error}")))?;
        }
        if !self.no_header {
            return Ok(options);
        }
        if options.columns.as_ref().is_some_and(|columns| columns.indices().is_none()) {
            return Err(report::usage("with --no-header, --columns takes numbers, not names"));
        }
        Ok(options.no_header())
    }
}

pub(super) fn delimiter_named(name: &str) -> Result<DelimiterByte, &'static str> {
    let delimiter = match name.parse::<char>() {
        Ok(character) => DelimiterByte::new(character),
        Err(_) => name.parse::<Delimiter>().ok().map(DelimiterByte::from),
    };
    delimiter.ok_or("expected comma, semicolon, tab, or one punctuation character but the quote")
}

pub(super) fn insert_file(
    table: &mut Table,
    path: &Path,
    args: &TableArgs,
    guard: &mut Guard,
) -> Result<()> {
    let options = args.csv_options()?;
    let name = report::file_name(path);
    let file = File::open(path).with_context(|| name.clone())?;
    // A file that is too large is refused without being read.
    let len = file.metadata().with_context(|| name.clone())?.len();
    table.size_with(len, || Location::whole(&name))?;
    table.insert_csv(&name, file, &options)?;
    guard.add_settings_file(path);
    Ok(())
}

/// A table whose keys match inside words. It has a lower limit, as millions would match by chance.
pub(super) fn table_inside_words() -> Table {
    Table { max_size: 128 * 1024 * 1024, ..Table::new() }
}
