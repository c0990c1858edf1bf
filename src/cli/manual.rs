//! Completions and the manual page, made from the definition of the command line.

use std::io;

use clap::{Command, CommandFactory};
use clap_complete::Shell;
use clap_mangen::{Man, roff::Roff};

use super::args::Cli;

fn command() -> Command {
    Cli::command().version(env!("CARGO_PKG_VERSION"))
}

pub(super) fn completions(shell: Shell) -> Vec<u8> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command(), "xlat", &mut script);
    script
}

/// One page, with a section for each subcommand.
pub(super) fn page() -> io::Result<Vec<u8>> {
    let mut command = command().disable_help_subcommand(true);
    command.build();
    let (man, mut page) = (Man::new(command.clone()), Vec::new());
    man.render_title(&mut page)?;
    man.render_name_section(&mut page)?;
    let mut roff = Roff::new();
    describe(&command, &mut roff);
    roff.to_writer(&mut page)?;
    Ok(page)
}

/// Adds the help of `command` and of its subcommands.
fn describe(command: &Command, roff: &mut Roff) {
    use clap_mangen::roff::{bold, roman};

    let mut command = command.clone();
    roff.control("SH", [command.get_bin_name().unwrap_or("xlat").to_uppercase().as_str()]);
    let usage = command.render_usage().to_string();
    for line in usage.trim_start_matches("Usage:").lines() {
        roff.text([bold(line.trim())]).control("br", []);
    }
    roff.control("PP", []).text([roman(command.get_about().unwrap_or_default().to_string())]);
    for arg in command.get_arguments().filter(|arg| !arg.is_hide_set() && arg.get_id() != "help") {
        let short = arg.get_short().filter(|_| arg.get_long().is_some());
        let short = short.map_or(String::new(), |short| format!("-{short}, "));
        roff.control("TP", []).text([bold(format!("{short}{arg}"))]);
        roff.text([roman(arg.get_help().unwrap_or_default().to_string())]);
    }
    let examples = command.get_after_long_help().unwrap_or_default().to_string();
    roff.control("PP", []).control("nf", []);
    examples.lines().for_each(|line| _ = roff.text([roman(line)]));
    roff.control("fi", []);
    command.get_subcommands().for_each(|subcommand| describe(subcommand, roff));
}
