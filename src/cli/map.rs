//! The command line of `map`.

use std::{ffi::OsString, fs::File, path::PathBuf};

use anyhow::{Context, Result};
use clap::{
    ArgGroup, Args,
    builder::{PossibleValue, PossibleValuesParser, TypedValueParser},
};

use super::{
    args::DataArgs,
    job::{Action, Job},
    report,
};
use crate::map::{Builtin, CsvOptions, Delimiter, Table};

#[derive(Args)]
#[command(group = ArgGroup::new("pairs").args(["pair", "table", "builtin", "list"]).multiple(true).required(true))]
#[command(
    override_usage = "xlat map [OPTIONS] <--pair FROM TO|--table FILE|--builtin NAME> [FILE]..."
)]
pub(super) struct MapArgs {
    /// Replace FROM by TO; both may hold escapes
    #[arg(long, num_args = 2, value_names = ["FROM", "TO"], allow_hyphen_values = true)]
    pair: Vec<OsString>,
    /// Read pairs from a two-column CSV file
    #[arg(long, value_name = "FILE")]
    table: Vec<PathBuf>,
    /// Use a built-in table
    #[arg(long, value_name = "NAME", value_parser = builtins(), hide_possible_values = true)]
    builtin: Vec<Builtin>,
    /// The tables' delimiter: comma, semicolon or tab
    #[arg(long, value_name = "NAME", value_parser = delimiters(), hide_possible_values = true)]
    #[arg(requires = "table")]
    delimiter: Option<Delimiter>,
    /// Skip the first row of each table
    #[arg(long, requires = "table")]
    header: bool,
    /// Swap the columns
    #[arg(long)]
    invert: bool,
    /// Name the built-in tables
    #[arg(long, exclusive = true)]
    list: bool,
    /// Print the table in use as CSV
    #[arg(long, conflicts_with_all = ["files", "in_place"])]
    print: bool,
    #[command(flatten)]
    data: DataArgs,
}

/// A parser for one of `choices`, by the names that `spell` gives them.
fn one_of<T: Copy + Send + Sync>(
    choices: &'static [T],
    spell: fn(T) -> PossibleValue,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.iter().copied().map(spell)).try_map(move |name| {
        choices.iter().copied().find(|&choice| spell(choice).matches(&name, false)).ok_or("unknown")
    })
}

fn builtins() -> impl TypedValueParser<Value = Builtin> {
    one_of(Builtin::ALL, |builtin| builtin.name().into())
}

fn delimiters() -> impl TypedValueParser<Value = Delimiter> {
    one_of(&Delimiter::ALL, |delimiter| {
        PossibleValue::new(delimiter.name()).aliases(match delimiter {
            Delimiter::Comma => &[","][..],
            Delimiter::Semicolon => &[";"],
            Delimiter::Tab => &["\t", r"\t"],
        })
    })
}

pub(super) fn action(args: MapArgs) -> Result<Action> {
    if args.list {
        let names: String = Builtin::ALL.iter().map(|builtin| format!("{builtin}\n")).collect();
        return Ok(Action::print(names));
    }
    let mut options = CsvOptions::new().header(args.header);
    if let Some(delimiter) = args.delimiter {
        options = options.delimiter(delimiter);
    }
    let mut table = Table::new();
    for &builtin in &args.builtin {
        table.insert_builtin(builtin)?;
    }
    for path in &args.table {
        let name = report::name(path);
        table.insert_csv(&name, File::open(path).with_context(|| name.clone())?, &options)?;
    }
    for [key, value] in args.pair.as_chunks().0 {
        table.insert_escaped(key.as_encoded_bytes(), value.as_encoded_bytes())?;
    }
    if args.invert {
        table = table.inverse()?;
    }
    Ok(match args.print {
        true => Action::Print(table.to_csv()?.into_bytes(), args.data.output),
        false => Job::new(table.compile(), args.data).into(),
    })
}
