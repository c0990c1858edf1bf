//! The options of `text`.

use std::ffi::OsString;

use clap::{
    Args,
    builder::{PossibleValuesParser, TypedValueParser},
};

use super::{files::DataArgs, steps::StepArgs, tables::TableArgs};
use crate::text::{Encoding, Invalid, Unmappable};

const STEPS_IN_SHORT: &str = "\
Steps, in the order given: --lf --crlf --quotes --spaces --dashes --invisible
  --controls --lower --upper --fold --nfc --nfd --nfkc --nfkd --unaccent --ascii
  --pair FROM TO, --table FILE";

#[derive(Args)]
#[command(override_usage = "xlat text [OPTIONS] [STEP]... [FILE]...", after_help = STEPS_IN_SHORT)]
pub(crate) struct TextArgs {
    /// The encoding of the input [default: utf-8]
    #[arg(long, value_name = "ENC", value_parser = encoding)]
    pub(crate) from: Option<Encoding>,
    /// The encoding of the output [default: utf-8]
    #[arg(long, value_name = "ENC", value_parser = encoding)]
    pub(crate) to: Option<Encoding>,
    /// For invalid bytes: error, drop, replace or keep
    #[arg(long, value_name = "WHAT", default_value = "error", value_parser = invalid())]
    #[arg(hide_possible_values = true, hide_default_value = true)]
    pub(crate) invalid: Invalid,
    /// Read the bytes that are not valid UTF-8 in this single-byte encoding
    #[arg(long, value_name = "ENC", value_parser = encoding, hide_short_help = true)]
    pub(crate) stray: Option<Encoding>,
    /// For what --to lacks: error, drop, replace or ascii
    #[arg(long, value_name = "WHAT", default_value = "error", value_parser = unmappable())]
    #[arg(hide_possible_values = true, hide_default_value = true)]
    pub(crate) unmappable: Unmappable,
    /// Start the output with a byte order mark, as Excel wants
    #[arg(long, hide_short_help = true)]
    pub(crate) bom: bool,
    /// Shield a set of characters from the clean-up steps
    #[arg(long, value_name = "SET", allow_hyphen_values = true)]
    pub(crate) keep: Vec<OsString>,
    /// Take the input as it stands, even if it looks like something else
    #[arg(long, hide_short_help = true)]
    pub(crate) raw: bool,
    /// Name the encodings
    #[arg(long, exclusive = true, hide_short_help = true)]
    pub(crate) list_encodings: bool,
    #[command(flatten)]
    pub(crate) data: DataArgs,
    #[command(flatten)]
    pub(crate) steps: StepArgs,
    #[command(flatten)]
    pub(crate) tables: TableArgs,
}

pub(super) fn encoding(name: &str) -> Result<Encoding, String> {
    name.parse().map_err(|error| format!("{error}; --list-encodings of `xlat text` names them all"))
}

pub(super) fn invalid() -> impl TypedValueParser<Value = Invalid> {
    use Invalid::*;
    one_of([("error", Error), ("drop", Drop), ("replace", Replace), ("keep", Keep)])
}

fn unmappable() -> impl TypedValueParser<Value = Unmappable> {
    use Unmappable::*;
    one_of([("error", Error), ("drop", Drop), ("replace", Replace), ("ascii", Ascii)])
}

fn one_of<T: Copy + Send + Sync + 'static, const N: usize>(
    choices: [(&'static str, T); N],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.map(|(name, _)| name)).map(move |chosen| {
        let found = choices.iter().find(|(name, _)| *name == chosen);
        found.expect("the parser has checked the name").1
    })
}
