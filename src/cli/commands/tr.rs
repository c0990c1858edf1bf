//! `xlat tr`, and the program under the name `tr`: GNU's options and ours, telling the sets from
//! the files, and the sets that are almost surely a mistake.

use std::{
    ffi::{OsStr, OsString},
    io::{self, IsTerminal},
    path::{Path, PathBuf},
};

use anyhow::{Result, bail, ensure};
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};

use super::options::{DataArgs, OutputArgs};
use crate::{
    cli::{
        files::{
            destination::SameFileRule,
            guard::{Cause, Guard, Reads},
        },
        progress::When,
        report,
        run::Action,
    },
    tr::{
        Tr,
        error::Operand,
        parse::{self, Construct, SetItem},
    },
    unicode::{
        display::Quoted,
        escape::{self, Spelling, leading_hex},
        symbol::{self, STRAYS, Unit},
    },
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum CalledAs {
    /// Through a link named `tr`: GNU's command line, and nothing more.
    Tr,
    XlatTr,
    /// As `xlat` with any other subcommand, or with none.
    Xlat,
}

impl CalledAs {
    /// `args` start with the program.
    pub(crate) fn of(args: &[OsString]) -> CalledAs {
        let program = args.first().and_then(|program| Path::new(program).file_stem());
        if program.is_some_and(|name| name == "tr") {
            CalledAs::Tr
        } else if args.get(1).is_some_and(|subcommand| subcommand == "tr") {
            CalledAs::XlatTr
        } else {
            CalledAs::Xlat
        }
    }
}

#[derive(Args, Default)]
#[command(args_override_self = true)]
#[command(override_usage = "xlat tr [OPTIONS] SET1 [SET2] [--] [FILE]...")]
pub(crate) struct TrArgs {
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
enum TrMode {
    Translate,
    Delete,
    /// With two sets, `-s` translates first.
    Squeeze,
    DeleteAndSqueeze,
}

impl TrArgs {
    /// Reads the matches of [`gnu_command`].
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

    fn mode(&self) -> TrMode {
        match (self.gnu.delete, self.gnu.squeeze_repeats) {
            (false, false) => TrMode::Translate,
            (true, false) => TrMode::Delete,
            (false, true) => TrMode::Squeeze,
            (true, true) => TrMode::DeleteAndSqueeze,
        }
    }
}

pub(super) fn action(args: TrArgs, called_as: CalledAs) -> Result<Action> {
    let operands = Operands::of(&args, called_as)?;
    let tr = with_sets(args.mode(), operands.sets)
        .complement(args.gnu.complement)
        .truncate(args.gnu.truncate_set1)
        .utf8(args.utf8);
    tr.warnings().iter().for_each(report::warn);
    let mut guard = Guard::new(if args.utf8 { Reads::Utf8 } else { Reads::BytesOfTr });
    if called_as != CalledAs::Tr {
        hint_at_files(&operands);
        if let Some(doubt) = first_doubt(&tr) {
            guard.add_doubt(Cause::Command(doubt));
        }
    }

    let files = operands.files.iter().map(PathBuf::from).collect();
    let mut job = DataArgs { files, output: args.output }.into_job(tr.compile()?, guard);
    if called_as == CalledAs::Tr {
        job.guard = None;
        job.same_file_rule = SameFileRule::AllowAll;
        job.settings.progress = When::Never;
    } else if args.utf8 {
        job.same_file_rule = SameFileRule::WarnIfEmptied;
    } else {
        job.same_file_rule = SameFileRule::AllowOverwriting;
    }
    Ok(Action::Transform(job))
}

fn with_sets(mode: TrMode, sets: &[OsString]) -> Tr {
    let set = |index: usize| sets[index].as_encoded_bytes();
    match mode {
        TrMode::Translate => Tr::translate(set(0), set(1)),
        TrMode::Delete => Tr::delete(set(0)),
        TrMode::Squeeze if sets.len() == 1 => Tr::squeeze(set(0)),
        TrMode::Squeeze => Tr::translate_and_squeeze(set(0), set(1)),
        TrMode::DeleteAndSqueeze => Tr::delete_and_squeeze(set(0), set(1)),
    }
}

/// The hint is for people at a terminal. Scripts do not get it.
fn hint_at_files(operands: &Operands<'_>) {
    let reads_terminal = operands.files.is_empty() && io::stdin().is_terminal();
    if let Some(last_set) = operands.sets.last()
        && reads_terminal
        && names_file(last_set)
    {
        report::say(format_args!(
            "hint: {} is taken as a set, and the terminal is being read; \
             files follow the sets, after --",
            quoted(last_set)
        ));
    }
}

struct Operands<'a> {
    /// One or two, as the operation takes.
    sets: &'a [OsString],
    files: &'a [OsString],
}

/// How many sets an operation takes.
struct SetCount {
    fewest: usize,
    most: usize,
    in_words: &'static str,
}

impl SetCount {
    fn of(mode: TrMode) -> SetCount {
        let (fewest, most, in_words) = match mode {
            TrMode::Translate => (2, 2, "translating takes two sets"),
            TrMode::Delete => (1, 1, "-d takes one set"),
            TrMode::Squeeze => (1, 2, "-s takes one set, or two to translate first"),
            TrMode::DeleteAndSqueeze => (2, 2, "-ds takes a set to delete and a set to squeeze"),
        };
        SetCount { fewest, most, in_words }
    }

    fn check(&self, sets: &[OsString]) -> Result<()> {
        let takes = self.in_words;
        ensure!(sets.len() >= self.fewest, "SET{} is missing; {takes}", sets.len() + 1);
        if let Some(extra) = sets.get(self.most) {
            bail!("{} is one operand too many; {takes}", quoted(extra));
        }
        Ok(())
    }
}

impl<'a> Operands<'a> {
    fn of(args: &'a TrArgs, called_as: CalledAs) -> Result<Operands<'a>> {
        let operands = &args.gnu.operands[..];
        let count = SetCount::of(args.mode());
        if called_as == CalledAs::Tr {
            count.check(operands)?;
            return Ok(Operands { sets: operands, files: &[] });
        }
        let separator = separator_index(args, &count);
        let (sets, files) = match separator {
            Some(index) => (&operands[..index], &operands[index + 1..]),
            None => operands.split_at(count.most.min(operands.len())),
        };
        count.check(sets)?;
        if separator.is_none() {
            check_no_file_is_a_set(args, sets)?;
        }
        if let Some(option) = files.iter().find(|file| looks_like_option(file)) {
            bail!("there is no file {}; options go before the sets", quoted(option));
        }
        Ok(Operands { sets, files })
    }
}

/// Where `--` stands between the sets and the files. In `tr a --` it is SET2, as for GNU tr.
fn separator_index(args: &TrArgs, count: &SetCount) -> Option<usize> {
    let operands = &args.gnu.operands;
    let is_gnu_command = operands.len() == 2 && count.most == 2 && !args.output.names_output();
    if is_gnu_command {
        return None;
    }
    (1..operands.len()).find(|&index| operands[index] == "--")
}

/// If the user leaves a set out, a file's name would be taken for it, and the wrong data be
/// written.
fn check_no_file_is_a_set(args: &TrArgs, sets: &[OsString]) -> Result<()> {
    ensure!(
        !args.output.is_in_place(),
        "--in-place needs -- between the sets and the files, so that no file is taken for a set"
    );
    if args.output.names_output()
        && let Some(set) = sets.iter().find(|set| names_file(set))
    {
        bail!("the set {} names a file; put -- between the sets and the files", quoted(set));
    }
    Ok(())
}

fn looks_like_option(file: &OsStr) -> bool {
    matches!(file.as_encoded_bytes(), [b'-', _, ..]) && !Path::new(file).exists()
}

/// A directory does not count: `.` and `/` are common sets.
fn names_file(set: &OsStr) -> bool {
    Path::new(set).metadata().is_ok_and(|metadata| !metadata.is_dir())
}

fn quoted(operand: &OsStr) -> Quoted<'_> {
    Quoted(operand.as_encoded_bytes())
}

const USE_UTF8: &str = "--utf8 works on characters";

/// The message for the first thing in the sets that is accepted, but is almost surely a mistake.
/// GNU tr is silent on these.
pub(super) fn first_doubt(tr: &Tr) -> Option<String> {
    [&tr.set1, &tr.set2].into_iter().find_map(|set| match tr.unit {
        Unit::Byte => escape_read_as_letters(set).or_else(|| multi_byte_character(set)),
        Unit::Char => character_in_octal(set),
    })
}

fn multi_byte_character(operand: &Operand) -> Option<String> {
    let mut characters = operand.text.utf8_chunks().flat_map(|chunk| chunk.valid().chars());
    let character = characters.find(|character| !character.is_ascii())?.to_string();
    Some(format!(
        "a set holds the multi-byte character {}, but bytes are being translated; {USE_UTF8}",
        Quoted(character.as_bytes())
    ))
}

fn escape_read_as_letters(operand: &Operand) -> Option<String> {
    let tokens = escape::tokens(&operand.text, Unit::Byte);
    tokens.filter(|token| token.spelling == Spelling::Unknown).find_map(|token| {
        let rest = &operand.text[token.span.start..];
        let read_as_letters = |len: usize| {
            format!("a set holds {}, which byte mode reads as plain letters", Quoted(&rest[..len]))
        };
        let len = match &rest[1..] {
            [b'x', digits @ ..] => {
                let byte = leading_hex(digits, 2)?;
                return Some(format!("{}; write \\{byte:03o}", read_as_letters(r"\xHH".len())));
            }
            [b'u' | b'p' | b'P', b'{', ..] => r"\u{".len(),
            [b'u', digits @ ..] if leading_hex(digits, 4).is_some() => r"\uHHHH".len(),
            _ => return None,
        };
        Some(format!("{}; {USE_UTF8}", read_as_letters(len)))
    })
}

/// Neighbouring octal escapes, such as `\303\207`, name stray bytes, and not what they spell.
fn character_in_octal(operand: &Operand) -> Option<String> {
    let items = parse::parse(operand, Unit::Char).ok()?;
    (0..items.len()).find_map(|first| {
        let run = items[first..].iter().take(4).map_while(|item| stray_in_octal(operand, item));
        let (character, len) = bstr::decode_utf8(run.collect::<Vec<u8>>());
        let number = u32::from(character?);
        let spelling = &operand.text[items[first].span.start..items[first + len - 1].span.end];
        let message = format!(
            "a set holds {}, which is {len} separate bytes and not the character that they spell; \
             write \\u{{{number:X}}}",
            Quoted(spelling)
        );
        Some(message)
    })
}

/// The byte, if `item` is one octal escape above `\177`, and no range.
fn stray_in_octal(operand: &Operand, item: &SetItem) -> Option<u8> {
    let Construct::Range(range) = &item.construct else { return None };
    let is_octal = matches!(operand.text[item.span.clone()], [b'\\', b'2' | b'3', _, b'0'..=b'7']);
    (is_octal && STRAYS.contains(range.start())).then(|| symbol::first_byte(*range.start()))
}
