//! From the command line to an action. Each subcommand's file has its options, reads its keys and
//! tables, and makes its filter.

mod codecs;
mod completions;
mod fields;
mod folders;
mod manual;
mod map;
mod options;
mod scan;
mod tables;
mod text;
pub(super) mod tr;

use std::ffi::OsString;

use anyhow::Result;
use clap::{
    ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand,
    error::{ContextKind, ContextValue, ErrorKind},
};

use self::{
    codecs::{Codec, DigitsVerb, KeypadVerb, LettersVerb},
    map::MapArgs,
    scan::ScanArgs,
    text::TextArgs,
    tr::{CalledAs, TrArgs},
};
use super::run::Action;
use crate::{Backend, unicode::display::Escaped};

/// Translate the characters of a stream, at about the cost of copying it.
#[derive(Parser)]
#[command(name = "xlat", version, max_term_width = 100, after_long_help = include_str!("help/xlat.txt"))]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// Say what a file holds, and how to clean it up
    #[command(after_long_help = include_str!("help/scan.txt"))]
    Scan(ScanArgs),
    /// Convert between encodings, and clean up Unicode text
    #[command(after_long_help = include_str!("help/text.txt"))]
    Text(TextArgs),
    /// Translate, delete or squeeze bytes or characters, as tr does
    #[command(after_long_help = include_str!("help/tr.txt"))]
    Tr(TrArgs),
    /// Replace strings by strings, inside words too unless -w is given
    #[command(after_long_help = include_str!("help/map.txt"))]
    Map(MapArgs),
    /// Replace digits by a codebook
    #[command(after_long_help = include_str!("help/digits.txt"))]
    Digits(Codec<DigitsVerb>),
    /// Type text on a multi-tap phone whose keys are permuted
    #[command(after_long_help = include_str!("help/keypad.txt"))]
    Keypad(Codec<KeypadVerb>),
    /// Write letters as pairs of digits under a 52-letter key
    #[command(visible_alias = "pesho", after_long_help = include_str!("help/letters.txt"))]
    Letters(Codec<LettersVerb>),
    /// Print a script that completes xlat's arguments in a shell
    #[command(after_long_help = include_str!("help/completions.txt"))]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Print the manual page
    #[command(after_long_help = "Example:\n  xlat man | man -l -")]
    Man,
}

/// `args` start with the program. `--version` names `backend`.
pub(super) fn parse(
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

pub(super) fn action(command: Command, called_as: CalledAs) -> Result<Action> {
    match command {
        Command::Scan(args) => scan::action(args),
        Command::Text(args) => text::action(args),
        Command::Tr(args) => tr::action(args, called_as),
        Command::Map(args) => map::action(args),
        Command::Digits(args) => codecs::digits(args),
        Command::Keypad(args) => codecs::keypad(args),
        Command::Letters(args) => codecs::letters(args),
        Command::Completions { shell } => {
            Ok(Action::print(completions::script(Cli::command(), shell)))
        }
        Command::Man => Ok(Action::print(manual::page(Cli::command())?)),
    }
}
