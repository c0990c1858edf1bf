//! The options for reading table files, which `map` and `text` share.

use clap::{
    Args,
    builder::{PossibleValue, PossibleValuesParser, TypedValueParser},
};

use crate::map::{CsvOptions, Delimiter};

#[derive(Args)]
pub(crate) struct TableArgs {
    /// The tables' delimiter: comma, semicolon or tab
    #[arg(long, value_name = "NAME", value_parser = delimiters(), hide_possible_values = true)]
    #[arg(requires = "table")]
    delimiter: Option<Delimiter>,
    /// Skip the first row of each table
    #[arg(long, requires = "table")]
    header: bool,
}

impl TableArgs {
    pub(crate) fn csv_options(&self) -> CsvOptions {
        let options = CsvOptions::new().header(self.header);
        match self.delimiter {
            Some(delimiter) => options.delimiter(delimiter),
            None => options,
        }
    }
}

fn delimiters() -> impl TypedValueParser<Value = Delimiter> {
    let names = Delimiter::ALL
        .map(|delimiter| PossibleValue::new(delimiter.name()).aliases(delimiter.aliases()));
    PossibleValuesParser::new(names).try_map(|name| name.parse::<Delimiter>())
}
