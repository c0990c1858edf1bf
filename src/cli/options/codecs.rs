//! The options of `digits`, `keypad` and `letters`.

use std::{ffi::OsString, path::PathBuf};

use clap::{Args, Subcommand};

use super::files::{DataArgs, OutputArgs};

#[derive(Args)]
#[command(args_conflicts_with_subcommands = true, subcommand_value_name = "VERB")]
#[command(subcommand_help_heading = "Verbs")]
pub(crate) struct Codec<Verb: Subcommand> {
    #[command(subcommand)]
    pub(crate) verb: Option<Verb>,
    #[command(flatten)]
    pub(crate) worksheets: WorksheetArgs,
}

#[derive(Args)]
pub(crate) struct WorksheetArgs {
    /// Worksheets, each with both key and text [default: standard input]
    #[arg(value_name = "FILE")]
    pub(crate) files: Vec<PathBuf>,
    /// It is taken only to say that it needs a verb.
    #[arg(long, alias = "key-file", hide = true, num_args = 0..=1)]
    pub(crate) key: Option<Option<OsString>>,
    #[command(flatten)]
    pub(crate) output: OutputArgs,
}

#[derive(Subcommand)]
pub(crate) enum DigitsVerb {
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
pub(crate) struct DigitsArgs {
    #[command(flatten)]
    pub(crate) key: KeyArgs,
    #[command(flatten)]
    pub(crate) data: DataArgs,
}

#[derive(Subcommand)]
pub(crate) enum KeypadVerb {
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
pub(crate) struct KeypadArgs {
    #[command(flatten)]
    pub(crate) key: KeyArgs,
    /// One to four bytes between letters of one key [default: #]
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub(crate) separator: Option<OsString>,
    #[command(flatten)]
    pub(crate) data: DataArgs,
}

#[derive(Subcommand)]
pub(crate) enum LettersVerb {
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
pub(crate) struct KeyArgs {
    /// The key, with or without separators
    #[arg(long)]
    pub(crate) key: Option<OsString>,
    /// Read the key from a file
    #[arg(long, value_name = "PATH")]
    pub(crate) key_file: Option<PathBuf>,
}

#[derive(Args)]
pub(crate) struct Keygen {
    /// Make the key for this number, which is the same in every release
    #[arg(long, value_name = "N")]
    pub(crate) seed: Option<u64>,
}
