//! Choosing a parser for the arguments, and running it.

use std::ffi::OsString;

use clap::{
    ArgMatches, CommandFactory, FromArgMatches,
    error::{ContextKind, ContextValue, ErrorKind},
};

use super::{
    called_as::CalledAs,
    subcommands::{Cli, Command},
    tr::{self, TrArgs},
};
use crate::{Backend, unicode::display::Escaped};

/// `args` start with the program. `--version` names `backend`.
pub(crate) fn parse(
    args: &[OsString],
    called_as: CalledAs,
    backend: Backend,
) -> Result<Command, clap::Error> {
    let simple_tr = match called_as {
        CalledAs::Tr => TrArgs::from_short_flags(&args[1..]),
        CalledAs::XlatTr => TrArgs::from_short_flags(&args[2..]),
        CalledAs::Xlat => None,
    };
    if let Some(tr_args) = simple_tr {
        return Ok(Command::Tr(tr_args));
    }
    let version = version(backend);
    if called_as == CalledAs::Tr {
        let matches = matches(tr::gnu_command().version(version), args)?;
        return TrArgs::from_gnu(&matches).map(Command::Tr);
    }
    let parser = Cli::command()
        .version(version)
        .mut_subcommand("tr", |tr| tr::with_help_and_version(tr.version(version)));
    let matches = matches(parser, args).map_err(|error| explain_short_i(error, args))?;
    Ok(Cli::from_arg_matches(&matches)?.command)
}

/// `map` leaves `-i` unused, since grep and sed have taught it two meanings.
fn explain_short_i(error: clap::Error, args: &[OsString]) -> clap::Error {
    let is_short_i = error.kind() == ErrorKind::UnknownArgument
        && error.get(ContextKind::InvalidArg) == Some(&ContextValue::String("-i".to_owned()));
    if !is_short_i || args[1] != "map" {
        return error;
    }
    let message =
        "there is no -i; --ignore-case matches in any case, and --in-place replaces files\n";
    clap::Error::raw(ErrorKind::UnknownArgument, message)
}

fn version(backend: Backend) -> &'static str {
    let version = env!("CARGO_PKG_VERSION");
    let unicode = icu_properties_data::unicode_tag!();
    format!("{version} (back end {backend}, Unicode {unicode})").leak()
}

fn matches(parser: clap::Command, args: &[OsString]) -> Result<ArgMatches, clap::Error> {
    parser.try_get_matches_from(args).map_err(escape_control_characters)
}

/// The parser quotes arguments as they are, and a terminal would obey their control characters.
fn escape_control_characters(mut error: clap::Error) -> clap::Error {
    for kind in [ContextKind::InvalidArg, ContextKind::InvalidValue, ContextKind::InvalidSubcommand]
    {
        if let Some(ContextValue::String(text)) = error.get(kind)
            && text.contains(char::is_control)
        {
            error.insert(kind, ContextValue::String(Escaped(text.as_bytes()).to_string()));
            error.remove(ContextKind::Suggested);
        }
    }
    error
}
