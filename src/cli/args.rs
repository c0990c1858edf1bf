//! The command line and its help.

use std::{ffi::OsString, num::NonZeroUsize, path::PathBuf};

use clap::{
    Args, Parser, Subcommand, ValueEnum,
    builder::{OsStringValueParser, TypedValueParser},
};

use super::{map::MapArgs, tr::TrArgs};

/// Translate the characters of a stream, at about the cost of copying it.
#[derive(Parser)]
#[command(name = "xlat", max_term_width = 100, after_long_help = include_str!("help/xlat.txt"))]
pub(super) struct Cli {
    #[command(subcommand)]
    pub(super) command: Command,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// Translate, delete or squeeze bytes or characters, as tr does
    #[command(after_long_help = include_str!("help/tr.txt"))]
    Tr(TrArgs),
    /// Replace strings by strings, in one pass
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
    #[command(after_long_help = "Example:\n  source <(xlat completions bash)")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Print the manual page
    #[command(after_long_help = "Example:\n  xlat man | man -l -")]
    Man,
}

#[derive(Args)]
#[command(args_conflicts_with_subcommands = true, subcommand_value_name = "VERB")]
#[command(subcommand_help_heading = "Verbs")]
pub(super) struct Codec<Verb: Subcommand> {
    #[command(subcommand)]
    pub(super) verb: Option<Verb>,
    /// A worksheet, which holds both key and text [default: standard input]
    pub(super) file: Option<PathBuf>,
    #[command(flatten)]
    pub(super) output: OutputArgs,
}

#[derive(Subcommand)]
pub(super) enum DigitsVerb {
    /// Replace each digit by its entry in the codebook
    #[command(after_long_help = "Example:\n  xlat digits encode --key 9012345678 phones.csv")]
    Encode(DigitsArgs),
    /// Undo encode
    #[command(
        after_long_help = "Example:\n  xlat digits decode --key-file codebook.txt masked.csv"
    )]
    Decode(DigitsArgs),
    /// Print a random codebook
    #[command(after_long_help = "Example:\n  xlat digits keygen > codebook.txt")]
    Keygen(Keygen),
}

#[derive(Args)]
#[command(mut_group("KeyArgs", |group| group.required(true)))]
pub(super) struct DigitsArgs {
    #[command(flatten)]
    pub(super) key: KeyArgs,
    #[command(flatten)]
    pub(super) data: DataArgs,
}

#[derive(Subcommand)]
pub(super) enum KeypadVerb {
    /// Turn lines of text into presses; by default on a working phone
    #[command(after_long_help = "Example:\n  echo 'Hi, you' | xlat keypad encode --drop-unknown")]
    Encode {
        #[command(flatten)]
        keypad: KeypadArgs,
        /// Separate all letters, not only those of one key
        #[arg(long)]
        separate_all: bool,
        /// Skip what cannot be typed
        #[arg(long)]
        drop_unknown: bool,
    },
    /// Turn presses into lower-case text
    #[command(after_long_help = "Example:\n  echo '44 444' | xlat keypad decode")]
    Decode(KeypadArgs),
    /// Print a random key of eight digits
    #[command(after_long_help = "Example:\n  xlat keypad keygen --seed 7")]
    Keygen(Keygen),
}

#[derive(Args)]
pub(super) struct KeypadArgs {
    #[command(flatten)]
    pub(super) key: KeyArgs,
    /// One to four bytes between letters of one key [default: #]
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub(super) separator: Option<OsString>,
    #[command(flatten)]
    pub(super) data: DataArgs,
}

#[derive(Subcommand)]
pub(super) enum LettersVerb {
    /// Make a ciphertext of the letters; by default with a random key
    #[command(after_long_help = "Example:\n  xlat letters encode --lines poem.txt")]
    Encode {
        #[command(flatten)]
        key: KeyArgs,
        /// Make one ciphertext for each line
        #[arg(long)]
        lines: bool,
        #[command(flatten)]
        data: DataArgs,
    },
    /// Decode one ciphertext a line, each with the key that starts it
    #[command(
        after_long_help = "Example:\n  echo Hello | xlat letters encode | xlat letters decode"
    )]
    Decode(DataArgs),
    /// Print a random key
    #[command(after_long_help = "Example:\n  xlat letters keygen > key.txt")]
    Keygen(Keygen),
}

#[derive(Args)]
#[group(multiple = false)]
pub(super) struct KeyArgs {
    /// The key, with or without separators
    #[arg(long)]
    pub(super) key: Option<OsString>,
    /// Read the key from a file
    #[arg(long, value_name = "PATH")]
    pub(super) key_file: Option<PathBuf>,
}

#[derive(Args)]
pub(super) struct Keygen {
    /// Make the key for this number, which is the same in every release
    #[arg(long, value_name = "N")]
    pub(super) seed: Option<u64>,
}

#[derive(Args)]
pub(super) struct DataArgs {
    /// Files to read as one stream; none, or -, is standard input
    #[arg(value_name = "FILE")]
    pub(super) files: Vec<PathBuf>,
    #[command(flatten)]
    pub(super) output: OutputArgs,
}

#[derive(Args, Default)]
pub(super) struct OutputArgs {
    /// Replace FILE as a whole, or not at all
    #[arg(short, long, value_name = "FILE", conflicts_with = "in_place")]
    pub(super) output: Option<PathBuf>,
    /// Replace each input file as a whole, or not at all
    #[arg(long)]
    pub(super) in_place: bool,
    /// Keep each original beside it [suffix: .bak]
    #[arg(long, value_name = "SUFFIX", requires = "in_place", conflicts_with = "output")]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = ".bak")]
    #[arg(value_parser = OsStringValueParser::new().try_map(backup_suffix))]
    pub(super) backup: Option<OsString>,
    /// Replace a file even where that may do harm
    #[arg(long)]
    pub(super) force: bool,
    /// Show a progress bar: auto, always or never
    #[arg(long, value_name = "WHEN", default_value = "auto")]
    #[arg(hide_possible_values = true, hide_default_value = true)]
    pub(super) progress: When,
    /// Use at most N threads on a large file [default: 2]
    #[arg(long, value_name = "N", hide_short_help = true)]
    pub(super) threads: Option<NonZeroUsize>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub(super) enum When {
    #[default]
    Auto,
    Always,
    Never,
}

fn backup_suffix(suffix: OsString) -> Result<OsString, &'static str> {
    let has_separator = suffix.to_string_lossy().contains(std::path::is_separator);
    if suffix.is_empty() || has_separator {
        return Err("a suffix is not empty, and holds no slash");
    }
    Ok(suffix)
}
