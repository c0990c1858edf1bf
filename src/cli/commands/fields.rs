//! The options for CSV and JSON, which `map` and `text` share.

use anyhow::Result;
use clap::{Args, builder::TypedValueParser};

use super::{options::one_of, tables::delimiter_named};
use crate::{
    cli::{
        formats::{Edits, FormatChoice},
        report,
    },
    fields::{Format, delimiter::DelimiterByte},
};

#[derive(Args)]
pub(super) struct FieldArgs {
    /// The input's format: auto, text, csv, tsv or json
    #[arg(long, value_name = "NAME", default_value = "auto", value_parser = formats())]
    #[arg(hide_possible_values = true, hide_default_value = true, hide_short_help = true)]
    format: FormatArg,
    /// Change only this column of CSV, or member of JSON
    #[arg(long, value_name = "F")]
    field: Vec<String>,
    /// The delimiter of CSV input: comma, semicolon, tab, or one punctuation character
    #[arg(long, value_name = "NAME", value_parser = delimiter_named, hide_short_help = true)]
    field_delimiter: Option<DelimiterByte>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum FormatArg {
    Auto,
    Text,
    Named(Format),
}

fn formats() -> impl TypedValueParser<Value = FormatArg> {
    use FormatArg::*;
    let [csv, tsv, json] = [Format::Csv, Format::Tsv, Format::Json].map(Named);
    one_of([("auto", Auto), ("text", Text), ("csv", csv), ("tsv", tsv), ("json", json)])
}

impl FieldArgs {
    /// `None` if every input is plain text, as it is by default if `is_raw`.
    pub(super) fn into_choice(self, edits: Edits, is_raw: bool) -> Result<Option<FormatChoice>> {
        let FieldArgs { format, field: names, field_delimiter: delimiter } = self;
        let format = match format {
            FormatArg::Text if !names.is_empty() => {
                return Err(report::usage(
                    "--format text has no fields; leave out that or --field",
                ));
            }
            FormatArg::Text | FormatArg::Named(Format::Tsv | Format::Json)
                if delimiter.is_some() =>
            {
                return Err(report::usage("--field-delimiter is only for --format csv"));
            }
            FormatArg::Text => return Ok(None),
            FormatArg::Auto if is_raw && names.is_empty() && delimiter.is_none() => {
                return Ok(None);
            }
            FormatArg::Auto => None,
            FormatArg::Named(format) => Some(format),
        };
        Ok(Some(FormatChoice::new(format, names, delimiter, edits)))
    }
}
