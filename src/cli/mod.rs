//! The `xlat` program: arguments, files, signals and exit statuses. It knows no transformation.

mod args;
mod bar;
mod cleanup;
mod codecs;
mod descriptor;
mod destination;
mod input;
mod job;
mod manual;
mod map;
mod progress;
mod replace;
mod report;
mod safety;
#[cfg_attr(unix, path = "sys/unix/mod.rs")]
#[cfg_attr(windows, path = "sys/windows.rs")]
mod sys;
mod temp;
mod tr;

use std::{env, ffi::OsString, path::Path};

use anyhow::Result;
use clap::{ArgMatches, CommandFactory, FromArgMatches};

use self::{
    args::{Cli, Command},
    job::Action,
    report::Status,
    tr::{Name, TrArgs},
};
use crate::Backend;

/// Runs the program on the process's arguments, and gives its exit status.
pub fn main() -> u8 {
    sys::fill_closed_streams();
    let args: Vec<OsString> = env::args_os().collect();
    let program = args.first().and_then(|program| Path::new(program).file_stem());
    let tr = match &args[..] {
        [_, rest @ ..] if program.is_some_and(|name| name == "tr") => Some((Name::Tr, rest)),
        [_, command, rest @ ..] if command == "tr" => Some((Name::XlatTr, rest)),
        _ => None,
    };
    sys::die_on_closed_pipe();
    match tr {
        Some((Name::Tr, _)) => report::speak_as("tr"),
        _ => sys::fail_on_size_limit(),
    }
    let status = run(&args, tr).unwrap_or_else(|error| report::failure(&error));
    cleanup::obey_signal();
    match status {
        Status::Success => 0,
        // GNU tr has one status for every error.
        Status::BadCommandLine if tr.is_none() => 2,
        Status::BadCommandLine | Status::Failure => 1,
    }
}

fn run(args: &[OsString], tr: Option<(Name, &[OsString])>) -> Result<Status> {
    let backend = backend()?;
    let plain = tr.and_then(|(name, rest)| Some((name, TrArgs::read_plain(rest)?)));
    let action = match (plain, tr) {
        (Some((name, args)), _) => tr::action(args, name),
        (None, Some((Name::Tr, _))) => {
            let matches = parse(tr::strict_command().version(version(backend)), args)?;
            tr::action(TrArgs::from_strict(&matches)?, Name::Tr)
        }
        (None, _) => subcommand(args, version(backend)),
    };
    action?.run(backend)
}

fn parse(command: clap::Command, args: &[OsString]) -> Result<ArgMatches, clap::Error> {
    command.try_get_matches_from(args).map_err(report::parser_error)
}

fn subcommand(args: &[OsString], version: &'static str) -> Result<Action> {
    let command = Cli::command().version(version);
    let command = command.mut_subcommand("tr", |tr| tr::with_version(tr.version(version)));
    match Cli::from_arg_matches(&parse(command, args)?)?.command {
        Command::Tr(args) => tr::action(args, Name::XlatTr),
        Command::Map(args) => map::action(args),
        Command::Digits(args) => codecs::digits(args),
        Command::Keypad(args) => codecs::keypad(args),
        Command::Letters(args) => codecs::letters(args),
        Command::Completions { shell } => Ok(Action::print(manual::completions(shell))),
        Command::Man => Ok(Action::print(manual::page()?)),
    }
}

fn backend() -> Result<Backend> {
    match env::var_os("XLAT_SIMD").filter(|name| !name.is_empty()) {
        None => Ok(Backend::best()),
        Some(name) => {
            name.to_string_lossy().parse().map_err(|e| report::usage(format!("XLAT_SIMD: {e}")))
        }
    }
}

fn version(backend: Backend) -> &'static str {
    let (version, unicode) = (env!("CARGO_PKG_VERSION"), icu_properties_data::unicode_tag!());
    format!("{version} (back end {backend}, Unicode {unicode})").leak()
}
