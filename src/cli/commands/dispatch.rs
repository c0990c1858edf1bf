//! Choosing the subcommand.

use anyhow::Result;

use super::{codecs, manual, map, scan, text, tr};
use crate::cli::{
    completions,
    options::{CalledAs, Command},
    run::Action,
};

pub(crate) fn action(command: Command, called_as: CalledAs) -> Result<Action> {
    match command {
        Command::Scan(args) => Ok(scan::action(args)),
        Command::Text(args) => text::action(args),
        Command::Tr(args) => tr::action(args, called_as),
        Command::Map(args) => map::action(args),
        Command::Digits(args) => codecs::digits(args),
        Command::Keypad(args) => codecs::keypad(args),
        Command::Letters(args) => codecs::letters(args),
        Command::Completions { shell } => Ok(Action::print(completions::script(shell))),
        Command::Man => Ok(Action::print(manual::page()?)),
    }
}
