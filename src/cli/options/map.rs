//! The options of `map`.

use std::{ffi::OsString, path::PathBuf};

use clap::{
    ArgGroup, Args,
    builder::{PossibleValuesParser, TypedValueParser},
};

use super::{
    files::DataArgs,
    tables::TableArgs,
    text::{encoding, invalid},
};
use crate::{
    map::Builtin,
    text::{Encoding, Invalid},
};

#[derive(Args)]
#[command(group = ArgGroup::new("pairs").args(["pair", "table", "builtin", "list"]).multiple(true).required(true))]
#[command(
    override_usage = "xlat map [OPTIONS] <--pair FROM TO|--table FILE|--builtin NAME> [FILE]..."
)]
pub(crate) struct MapArgs {
    /// Replace FROM by TO; both may hold escapes
    #[arg(long, num_args = 2, value_names = ["FROM", "TO"], allow_hyphen_values = true)]
    pub(crate) pair: Vec<OsString>,
    /// Read pairs from a CSV file; --help has options for it
    #[arg(long, value_name = "FILE")]
    pub(crate) table: Vec<PathBuf>,
    /// Use a built-in table
    #[arg(long, value_name = "NAME", value_parser = builtins(), hide_possible_values = true)]
    pub(crate) builtin: Vec<Builtin>,
    /// Match only whole words
    #[arg(short, long)]
    pub(crate) words: bool,
    /// Match in any case
    #[arg(long)]
    pub(crate) ignore_case: bool,
    /// Match in any case, and fit the value to the match
    #[arg(long)]
    pub(crate) keep_case: bool,
    /// Print how often each key matches, not the text
    #[arg(long, conflicts_with_all = ["print", "in_place", "dry_run", "check"])]
    pub(crate) count: bool,
    /// Swap the columns
    #[arg(long)]
    pub(crate) invert: bool,
    /// The encoding of the input, and so of the output
    #[arg(long, value_name = "ENC", value_parser = encoding)]
    pub(crate) from: Option<Encoding>,
    /// Read the bytes that are not valid UTF-8 in this single-byte encoding, and write UTF-8
    #[arg(long, value_name = "ENC", value_parser = encoding, hide_short_help = true)]
    pub(crate) stray: Option<Encoding>,
    /// For invalid bytes: error, drop, replace or keep [default: error where they could hide a key]
    #[arg(long, value_name = "WHAT", value_parser = invalid())]
    #[arg(hide_possible_values = true, hide_short_help = true)]
    pub(crate) invalid: Option<Invalid>,
    /// Work on the bytes as they stand, whatever the input is
    #[arg(long, conflicts_with_all = ["from", "stray", "invalid"], hide_short_help = true)]
    pub(crate) raw: bool,
    /// Name the built-in tables
    #[arg(long, exclusive = true, hide_short_help = true)]
    pub(crate) list: bool,
    /// Print the table in use as CSV
    #[arg(long, group = "table_files", conflicts_with_all = ["files", "in_place", "dry_run", "check"])]
    pub(crate) print: bool,
    #[command(flatten)]
    pub(crate) data: DataArgs,
    #[command(flatten)]
    pub(crate) tables: TableArgs,
}

fn builtins() -> impl TypedValueParser<Value = Builtin> {
    let names = Builtin::ALL.iter().map(|builtin| builtin.name());
    PossibleValuesParser::new(names).try_map(|name| name.parse::<Builtin>())
}
