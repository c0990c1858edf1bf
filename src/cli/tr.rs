//! The command line of `tr`: GNU's, and xlat's additions to it.

use std::{
    ffi::{OsStr, OsString},
    io::{self, IsTerminal},
    path::{Path, PathBuf},
};

use anyhow::{Result, bail, ensure};
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};

use super::{
    args::{DataArgs, OutputArgs},
    job::{Action, Job, Manners},
    report,
};
use crate::{text::Quoted, tr::Tr};

/// What the program was called as.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Name {
    /// Through a link: GNU's command line, and nothing more.
    Tr,
    XlatTr,
}

#[derive(Args, Default)]
#[command(args_override_self = true)]
#[command(override_usage = "xlat tr [OPTIONS] SET1 [SET2] [--] [FILE]...")]
pub(super) struct TrArgs {
    #[command(flatten)]
    gnu: GnuArgs,
    /// Work on UTF-8 characters, not on bytes
    #[arg(long)]
    utf8: bool,
    #[command(flatten)]
    output: OutputArgs,
}

/// GNU's abbreviations are aliases, so that no option of ours can make one ambiguous.
#[derive(Args, Default)]
struct GnuArgs {
    /// Use all that is not in SET1, in ascending order
    #[arg(short, long, short_alias = 'C', aliases = abbreviations("complement"))]
    complement: bool,
    /// Delete the members of SET1
    #[arg(short, long, aliases = abbreviations("delete"))]
    delete: bool,
    /// Shorten each run of a member of the last set to one
    #[arg(short, long, aliases = abbreviations("squeeze-repeats"))]
    squeeze_repeats: bool,
    /// Cut SET1 to the length of SET2
    #[arg(short, long, aliases = abbreviations("truncate-set1"))]
    truncate_set1: bool,
    /// AIX's flag for the C locale, which is the only one here
    #[arg(short = 'A', hide = true)]
    aix: bool,
    /// The sets, and then the files. Options go before them
    #[arg(value_name = "OPERAND", trailing_var_arg = true, value_hint = clap::ValueHint::FilePath)]
    operands: Vec<OsString>,
}

fn abbreviations(option: &'static str) -> impl Iterator<Item = &'static str> {
    (1..option.len()).map(|len| &option[..len])
}

/// Adds GNU's `--help` and `--version`, with their abbreviations.
pub(super) fn with_version(command: Command) -> Command {
    let option = |name| Arg::new(name).long(name).aliases(abbreviations(name));
    let help =
        option("help").short('h').action(ArgAction::Help).help("Print help; --help has examples");
    let version = option("version").action(ArgAction::Version).hide(true);
    command.disable_help_flag(true).disable_version_flag(true).args([help, version])
}

/// The command line under the name `tr`.
pub(super) fn strict_command() -> Command {
    with_version(GnuArgs::augment_args(Command::new("tr")))
        .about("Translate, delete or squeeze bytes as GNU tr does. `xlat tr --help` has more.")
        .long_about(None)
        .display_name("tr (xlat)")
        .override_usage("tr [OPTIONS] SET1 [SET2]")
        .args_override_self(true)
        .mut_arg("help", |help| help.short(None).help("Print help"))
        .mut_arg("operands", |operands| operands.help("The sets. Options go before them"))
}

impl TrArgs {
    pub(super) fn from_strict(matches: &ArgMatches) -> Result<TrArgs> {
        Ok(TrArgs { gnu: GnuArgs::from_arg_matches(matches)?, ..TrArgs::default() })
    }

    /// Reads a command line whose only options are GNU's short flags. Scripts run `tr` in loops,
    /// and building the full parser would be much of its time.
    pub(super) fn read_plain(args: &[OsString]) -> Option<TrArgs> {
        let mut gnu = GnuArgs::default();
        let mut operands = args;
        while let [first, rest @ ..] = operands
            && let [b'-', flags @ ..] = first.as_encoded_bytes()
            && !flags.is_empty()
        {
            for flag in flags {
                *match flag {
                    b'c' | b'C' => &mut gnu.complement,
                    b'd' => &mut gnu.delete,
                    b's' => &mut gnu.squeeze_repeats,
                    b't' => &mut gnu.truncate_set1,
                    _ => return None,
                } = true;
            }
            operands = rest;
        }
        gnu.operands = operands.to_vec();
        Some(TrArgs { gnu, ..TrArgs::default() })
    }

    /// The fewest and the most sets that the flags take.
    fn set_counts(&self) -> (usize, usize) {
        match (self.gnu.delete, self.gnu.squeeze_repeats) {
            (true, false) => (1, 1),
            (false, true) => (1, 2),
            _ => (2, 2),
        }
    }

    /// Tells the sets from the files.
    fn split_operands(&self, name: Name) -> Result<(&[OsString], &[OsString])> {
        let (operands, (fewest, most)) = (&self.gnu.operands[..], self.set_counts());
        let replaces = self.output.in_place || self.output.output.is_some();
        let is_set2 = |at| at == 1 && operands.len() == 2 && most == 2 && !replaces;
        let dashes = (1..operands.len()).find(|&at| operands[at] == "--");
        let dashes = dashes.filter(|&at| name == Name::XlatTr && !is_set2(at));
        let (sets, files) = match dashes {
            Some(at) => (&operands[..at], &operands[at + 1..]),
            None if name == Name::Tr => (operands, &[][..]),
            None => operands.split_at(most.min(operands.len())),
        };
        let takes = match (self.gnu.delete, most - fewest, most) {
            (true, _, 1) => "-d takes one set",
            (true, ..) => "-ds takes a set to delete and a set to squeeze",
            (_, 1, _) => "-s takes one set, or two to translate first",
            _ => "translating takes two sets",
        };
        ensure!(sets.len() >= fewest, "SET{} is missing; {takes}", sets.len() + 1);
        if let Some(extra) = sets.get(most) {
            bail!("{} is one operand too many; {takes}", quoted(extra));
        }
        if dashes.is_none() {
            ensure!(
                !self.output.in_place,
                "--in-place needs -- between the sets and the files, so that no file is taken for a set"
            );
            if let Some(set) = sets.iter().find(|set| replaces && names_file(set)) {
                bail!(
                    "the set {} names a file; put -- between the sets and the files",
                    quoted(set)
                );
            }
        }
        let is_option = |file: &&OsString| {
            matches!(file.as_encoded_bytes(), [b'-', _, ..]) && !Path::new(file).exists()
        };
        if let Some(option) = files.iter().find(is_option) {
            bail!("there is no file {}; options go before the sets", quoted(option));
        }
        Ok((sets, files))
    }
}

pub(super) fn action(args: TrArgs, name: Name) -> Result<Action> {
    let (sets, files) = args.split_operands(name)?;
    let gnu = &args.gnu;
    let (set1, set2) = (sets[0].as_encoded_bytes(), sets.get(1).map(|set| set.as_encoded_bytes()));
    let tr = match (set2, gnu.delete, gnu.squeeze_repeats) {
        (None, true, _) => Tr::delete(set1),
        (None, false, _) => Tr::squeeze(set1),
        (Some(set2), true, _) => Tr::delete_and_squeeze(set1, set2),
        (Some(set2), false, true) => Tr::translate_and_squeeze(set1, set2),
        (Some(set2), false, false) => Tr::translate(set1, set2),
    };
    let tr = tr.complement(gnu.complement).truncate(gnu.truncate_set1).utf8(args.utf8);
    tr.warnings().iter().for_each(|warning| report::say(format_args!("warning: {warning}")));

    const SPLITS: &str = "a set holds a multi-byte character, but bytes are being translated; \
                          --utf8 works on characters";
    let splits_characters = !args.utf8 && sets.iter().any(|set| has_multi_byte_character(set));
    if name == Name::XlatTr {
        if splits_characters && io::stderr().is_terminal() {
            report::say(format_args!("hint: {SPLITS}"));
        }
        let last = &sets[sets.len() - 1];
        if files.is_empty() && io::stdin().is_terminal() && names_file(last) {
            report::say(format_args!(
                "hint: {} is taken as a set, and the terminal is being read; \
                 files follow the sets, after --",
                quoted(last)
            ));
        }
    }
    let manners = match name {
        Name::Tr => Manners::Gnu,
        Name::XlatTr if args.utf8 => Manners::CharTr,
        Name::XlatTr => Manners::ByteTr,
    };
    let data = DataArgs { files: files.iter().map(PathBuf::from).collect(), output: args.output };
    let hazard = splits_characters.then_some(SPLITS);
    Ok(Job { hazard, manners, ..Job::new(tr.compile()?, data) }.into())
}

/// A directory does not count: `.` and `/` are common sets.
fn names_file(set: &OsStr) -> bool {
    Path::new(set).metadata().is_ok_and(|metadata| !metadata.is_dir())
}

fn has_multi_byte_character(set: &OsStr) -> bool {
    set.as_encoded_bytes().utf8_chunks().any(|chunk| !chunk.valid().is_ascii())
}

fn quoted(operand: &OsStr) -> Quoted<'_> {
    Quoted(operand.as_encoded_bytes())
}
