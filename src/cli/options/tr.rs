//! The options of `tr`: GNU's, and xlat's additions to them.

use std::ffi::OsString;

use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};

use super::files::OutputArgs;

#[derive(Args, Default)]
#[command(args_override_self = true)]
#[command(override_usage = "xlat tr [OPTIONS] SET1 [SET2] [--] [FILE]...")]
pub(crate) struct TrArgs {
    #[command(flatten)]
    pub(crate) gnu: GnuArgs,
    /// Work on UTF-8 characters, not on bytes
    #[arg(long)]
    pub(crate) utf8: bool,
    #[command(flatten)]
    pub(crate) output: OutputArgs,
}

/// GNU's abbreviations are aliases, so that no option of ours can make one ambiguous.
#[derive(Args, Default)]
pub(crate) struct GnuArgs {
    /// Use all that is not in SET1, in ascending order
    #[arg(short, long, short_alias = 'C', aliases = abbreviations("complement"))]
    pub(crate) complement: bool,
    /// Delete the members of SET1
    #[arg(short, long, aliases = abbreviations("delete"))]
    delete: bool,
    /// Shorten each run of a member of the last set to one
    #[arg(short, long, aliases = abbreviations("squeeze-repeats"))]
    squeeze_repeats: bool,
    /// Cut SET1 to the length of SET2
    #[arg(short, long, aliases = abbreviations("truncate-set1"))]
    pub(crate) truncate_set1: bool,
    /// AIX's flag for the C locale, which is the only one here
    #[arg(short = 'A', hide = true)]
    aix: bool,
    /// The sets, and then the files. Options go before them
    #[arg(value_name = "OPERAND", trailing_var_arg = true, value_hint = clap::ValueHint::FilePath)]
    pub(super) operands: Vec<OsString>,
}

fn abbreviations(option: &'static str) -> impl Iterator<Item = &'static str> {
    (1..option.len()).map(|len| &option[..len])
}

/// Adds GNU's `--help` and `--version`, with their abbreviations.
pub(super) fn with_help_and_version(command: Command) -> Command {
    let option = |name| Arg::new(name).long(name).aliases(abbreviations(name));
    let help =
        option("help").short('h').action(ArgAction::Help).help("Print help; --help has examples");
    let version = option("version").action(ArgAction::Version).hide(true);
    command.disable_help_flag(true).disable_version_flag(true).args([help, version])
}

/// The command line under the name `tr`.
pub(super) fn gnu_command() -> Command {
    with_help_and_version(GnuArgs::augment_args(Command::new("tr")))
        .about("Translate, delete or squeeze bytes as GNU tr does. `xlat tr --help` has more.")
        .long_about(None)
        .display_name("tr (xlat)")
        .override_usage("tr [OPTIONS] SET1 [SET2]")
        .args_override_self(true)
        .mut_arg("help", |help| help.short(None).help("Print help"))
        .mut_arg("operands", |operands| operands.help("The sets. Options go before them"))
}

/// What the flags `-d` and `-s` ask for.
#[derive(Clone, Copy)]
pub(crate) enum Operation {
    Translate,
    Delete,
    /// With two sets, it translates first.
    Squeeze,
    DeleteAndSqueeze,
}

impl TrArgs {
    /// For matches of [`gnu_command`].
    pub(super) fn from_gnu(matches: &ArgMatches) -> Result<TrArgs, clap::Error> {
        Ok(TrArgs { gnu: GnuArgs::from_arg_matches(matches)?, ..TrArgs::default() })
    }

    /// Reads arguments whose only options are GNU's short flags. Scripts run `tr` in loops, and
    /// building the full parser would be much of its time.
    pub(super) fn from_short_flags(args: &[OsString]) -> Option<TrArgs> {
        let mut gnu = GnuArgs::default();
        let mut operands = args;
        while let [first, rest @ ..] = operands
            && let [b'-', flags @ ..] = first.as_encoded_bytes()
            && !flags.is_empty()
        {
            for flag in flags {
                match flag {
                    b'c' | b'C' => gnu.complement = true,
                    b'd' => gnu.delete = true,
                    b's' => gnu.squeeze_repeats = true,
                    b't' => gnu.truncate_set1 = true,
                    _ => return None,
                }
            }
            operands = rest;
        }
        gnu.operands = operands.to_vec();
        Some(TrArgs { gnu, ..TrArgs::default() })
    }

    pub(crate) fn operation(&self) -> Operation {
        match (self.gnu.delete, self.gnu.squeeze_repeats) {
            (false, false) => Operation::Translate,
            (true, false) => Operation::Delete,
            (false, true) => Operation::Squeeze,
            (true, true) => Operation::DeleteAndSqueeze,
        }
    }
}
