//! The script for each shell.

use clap::{Arg, Command, CommandFactory, builder::PossibleValuesParser};
use clap_complete::Shell;

use super::{bash, tree, zsh};
use crate::{cli::options::Cli, map::Delimiter, text::Encoding};

pub(crate) fn script(shell: Shell) -> Vec<u8> {
    let mut command = with_choices(Cli::command());
    command.build();
    match shell {
        Shell::Bash => bash::script(&tree::nodes(&command)).into_bytes(),
        Shell::Zsh => zsh::script(&tree::nodes(&command)).into_bytes(),
        _ => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut command, "xlat", &mut script);
            script
        }
    }
}

/// Lists values for the options whose parser takes more than a list can hold.
fn with_choices(command: Command) -> Command {
    let add_choices = |arg: Arg| match arg.get_long() {
        Some("from" | "to" | "stray") => arg.value_parser(PossibleValuesParser::new(encodings())),
        Some("delimiter") => arg.value_parser(Delimiter::ALL.map(Delimiter::name)),
        _ => arg,
    };
    command.mut_args(add_choices).mut_subcommands(with_choices)
}

/// The first name of each, and the other names that people know, such as `cp1252` and `latin1`.
fn encodings() -> impl Iterator<Item = &'static str> {
    Encoding::all_names().flat_map(|mut names| {
        let first = names.next();
        let well_known = names.filter(|name| name.starts_with("cp") || name.starts_with("latin"));
        first.into_iter().chain(well_known)
    })
}
