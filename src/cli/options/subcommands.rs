//! The subcommands and their help.

use clap::{Parser, Subcommand};

use super::{
    codecs::{Codec, DigitsVerb, KeypadVerb, LettersVerb},
    map::MapArgs,
    scan::ScanArgs,
    text::TextArgs,
    tr::TrArgs,
};

/// Translate the characters of a stream, at about the cost of copying it.
#[derive(Parser)]
#[command(name = "xlat", version, max_term_width = 100, after_long_help = include_str!("help/xlat.txt"))]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(super) command: Command,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Say what a file holds, and how to clean it up
    #[command(after_long_help = include_str!("help/scan.txt"))]
    Scan(ScanArgs),
    /// Convert between encodings, and clean up Unicode text
    #[command(after_long_help = include_str!("help/text.txt"))]
    Text(TextArgs),
    /// Translate, delete or squeeze bytes or characters, as tr does
    #[command(after_long_help = include_str!("help/tr.txt"))]
    Tr(TrArgs),
    /// Replace strings by strings, inside words too unless -w is given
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
    #[command(after_long_help = include_str!("help/completions.txt"))]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Print the manual page
    #[command(after_long_help = "Example:\n  xlat man | man -l -")]
    Man,
}
