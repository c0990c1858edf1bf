//! The manual page, made from the definition of the command line.

use std::io;

use clap::{Arg, Command};
use clap_mangen::{
    Man,
    roff::{Roff, bold, roman},
};

/// One page, with a section for each subcommand.
pub(super) fn page(command: Command) -> io::Result<Vec<u8>> {
    let mut command = command.disable_help_subcommand(true);
    command.build();
    let mut page = Vec::new();
    let man = Man::new(command.clone());
    man.render_title(&mut page)?;
    man.render_name_section(&mut page)?;
    let mut roff = Roff::new();
    add_section(&command, &mut roff);
    roff.to_writer(&mut page)?;
    Ok(page)
}

/// Adds the help of `command` and of its subcommands.
fn add_section(command: &Command, roff: &mut Roff) {
    let title = command.get_bin_name().unwrap_or("xlat").to_uppercase();
    roff.control("SH", [title.as_str()]);
    let usage = command.clone().render_usage().to_string();
    for line in usage.trim_start_matches("Usage:").lines() {
        roff.text([bold(line.trim())]).control("br", []);
    }
    let about = command.get_about().unwrap_or_default().to_string();
    roff.control("PP", []).text([roman(about)]);
    for arg in command.get_arguments().filter(|arg| !arg.is_hide_set() && arg.get_id() != "help") {
        add_argument(arg, roff);
    }
    // Between `nf` and `fi`, lines are kept as they are.
    roff.control("PP", []).control("nf", []);
    for line in command.get_after_long_help().unwrap_or_default().to_string().lines() {
        roff.text([roman(line)]);
    }
    roff.control("fi", []);
    for subcommand in command.get_subcommands() {
        add_section(subcommand, roff);
    }
}

fn add_argument(arg: &Arg, roff: &mut Roff) {
    let names = match (arg.get_short(), arg.get_long()) {
        (Some(short), Some(_)) => format!("-{short}, {arg}"),
        _ => arg.to_string(),
    };
    roff.control("TP", []).text([bold(names)]);
    roff.text([roman(arg.get_help().unwrap_or_default().to_string())]);
}
