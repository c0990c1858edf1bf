//! `xlat digits`, `xlat keypad` and `xlat letters`: their options, their verbs and their keys.

use std::{
    ffi::OsString,
    fmt::Display,
    fs::File,
    io,
    path::{Path, PathBuf},
    str::FromStr,
};

use anyhow::{Context, Result, anyhow, bail};
use clap::{Args, Subcommand};

use super::options::{DataArgs, OutputArgs};
use crate::{
    DataError, Filter,
    cli::{
        files::guard::{Cause, Guard, Reads},
        report,
        run::Action,
    },
    decode::{Decoding, SavedText, SavedTextError},
    digits, keypad, letters,
};

#[derive(Args)]
#[command(args_conflicts_with_subcommands = true, subcommand_value_name = "VERB")]
#[command(subcommand_help_heading = "Verbs")]
pub(crate) struct Codec<Verb: Subcommand> {
    #[command(subcommand)]
    verb: Option<Verb>,
    #[command(flatten)]
    worksheets: WorksheetArgs,
}

#[derive(Args)]
struct WorksheetArgs {
    /// Worksheets, each with both key and text [default: standard input]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// It is taken only to say that it needs a verb.
    #[arg(long, alias = "key-file", hide = true, num_args = 0..=1)]
    key: Option<Option<OsString>>,
    #[command(flatten)]
    output: OutputArgs,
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
    key: KeyArgs,
    #[command(flatten)]
    data: DataArgs,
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
    key: KeyArgs,
    /// One to four bytes between letters of one key [default: #]
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    separator: Option<OsString>,
    #[command(flatten)]
    data: DataArgs,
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
    key: Option<OsString>,
    /// Read the key from a file
    #[arg(long, value_name = "PATH")]
    key_file: Option<PathBuf>,
}

#[derive(Args)]
pub(crate) struct Keygen {
    /// Make the key for this number, which is the same in every release
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

const VERBS: [&str; 3] = ["encode", "decode", "keygen"];

pub(super) fn digits(args: Codec<DigitsVerb>) -> Result<Action> {
    match args.verb {
        None => worksheet(digits::worksheet(), args.worksheets),
        Some(DigitsVerb::Encode(args)) => digits_verb(digits::encoder, args),
        Some(DigitsVerb::Decode(args)) => digits_verb(digits::decoder, args),
        Some(DigitsVerb::Keygen(args)) => {
            keygen(&args, digits::Key::from_seed, digits::Key::random)
        }
    }
}

fn digits_verb(make_filter: fn(&digits::Key) -> Filter, args: DigitsArgs) -> Result<Action> {
    let key = given_key(&args.key)?.ok_or_else(|| report::usage("give --key or --key-file"))?;
    Ok(Action::Transform(args.data.into_job(make_filter(&key), key_guard(&args.key))))
}

pub(super) fn keypad(args: Codec<KeypadVerb>) -> Result<Action> {
    let options = keypad::Options::new();
    match args.verb {
        None => worksheet(keypad::worksheet(), args.worksheets),
        Some(KeypadVerb::Encode { keypad: args, separate_all, drop_unknown }) => {
            let options = options.separate_all(separate_all).drop_unknown(drop_unknown);
            keypad_verb(keypad::encoder, options, args)
        }
        Some(KeypadVerb::Decode(args)) => keypad_verb(keypad::decoder, options, args),
        Some(KeypadVerb::Keygen(args)) => {
            keygen(&args, keypad::Key::from_seed, keypad::Key::random)
        }
    }
}

fn keypad_verb(
    make_filter: fn(&keypad::Key, &keypad::Options) -> Filter,
    mut options: keypad::Options,
    args: KeypadArgs,
) -> Result<Action> {
    if let Some(separator) = &args.separator {
        options = options
            .separator(separator.as_encoded_bytes())
            .map_err(|error| report::usage(format!("--separator: {error}")))?;
    }
    let key = given_key(&args.key)?.unwrap_or_default();
    Ok(Action::Transform(args.data.into_job(make_filter(&key, &options), key_guard(&args.key))))
}

pub(super) fn letters(args: Codec<LettersVerb>) -> Result<Action> {
    match args.verb {
        None => worksheet(letters::worksheet(), args.worksheets),
        Some(LettersVerb::Encode { key, lines, data }) => {
            let mut guard = key_guard(&key);
            guard.add_doubt(Cause::MeantLoss("`letters encode` drops all but the letters"));
            let key = match given_key(&key)? {
                Some(key) => key,
                None => random_key(letters::Key::random())?,
            };
            let filter = if lines { letters::line_encoder(&key) } else { letters::encoder(&key) };
            Ok(Action::Transform(data.into_job(filter, guard)))
        }
        Some(LettersVerb::Decode(data)) => {
            Ok(Action::Transform(data.into_job(letters::decoder(), Guard::new(Reads::Bytes))))
        }
        Some(LettersVerb::Keygen(args)) => {
            keygen(&args, letters::Key::from_seed, letters::Key::random)
        }
    }
}

fn worksheet(filter: Filter, args: WorksheetArgs) -> Result<Action> {
    let WorksheetArgs { files, key, output } = args;
    if key.is_some() {
        return Err(report::usage(
            "a worksheet holds its own key; to give one, write the verb encode or decode, \
             and then --key or --key-file",
        ));
    }
    let first = files.first().and_then(|file| missing_word(file));
    let mut words = files.iter().filter_map(|file| missing_word(file));
    if let Some(word) = first.or_else(|| words.find(|word| VERBS.contains(word))) {
        return Err(report::usage(format!(
            "'{word}' is neither a file nor a verb; the verbs are encode, decode and keygen, \
             and come before any option or file"
        )));
    }
    let mut job = DataArgs { files, output }.into_job(filter, Guard::new(Reads::Bytes));
    job.keeps_inputs_apart = true;
    Ok(Action::Transform(job))
}

/// `operand`, if it is a plain word that names no file.
fn missing_word(operand: &Path) -> Option<&str> {
    let word = operand.to_str()?;
    let is_word = word.bytes().all(|byte| byte.is_ascii_alphabetic());
    (is_word && !operand.exists()).then_some(word)
}

const MAX_KEY_FILE_LEN: u64 = 1024 * 1024;

/// The key of `--key` or `--key-file`, if one of them is given.
fn given_key<K: FromStr<Err = DataError>>(args: &KeyArgs) -> Result<Option<K>> {
    if let Some(key) = &args.key {
        return parse_key("--key", &key.to_string_lossy()).map(Some);
    }
    let Some(path) = &args.key_file else { return Ok(None) };
    let name = report::file_name(path);
    let text = read_key_file(path).with_context(|| name.clone())?;
    parse_key(&name, &text).map(Some)
}

/// The guard of a job with this key.
fn key_guard(args: &KeyArgs) -> Guard {
    let mut guard = Guard::new(Reads::Bytes);
    if let Some(path) = &args.key_file {
        guard.add_settings_file(path);
    }
    guard
}

fn parse_key<K: FromStr<Err = DataError>>(name: &str, text: &str) -> Result<K> {
    text.parse().map_err(|error| anyhow!("{name}:{error}"))
}

fn read_key_file(path: &Path) -> Result<String> {
    let mut text = Vec::new();
    let file = SavedText::open(File::open(path)?, Decoding::SAVED_FILE, MAX_KEY_FILE_LEN);
    match file.and_then(|mut file| file.read(usize::MAX, &mut text)) {
        Ok(_) => Ok(String::from_utf8_lossy(&text).into_owned()),
        Err(SavedTextError::Read(error)) => Err(error.into()),
        Err(SavedTextError::TooLong) => bail!("this is over 1 MiB, and so no key file"),
        Err(SavedTextError::Encoding) => bail!("this is no text, and so no key file"),
    }
}

/// Says why `key`, a random one, could not be made.
fn random_key<K>(key: io::Result<K>) -> Result<K> {
    key.context("the system gives no random numbers")
}

fn keygen<K: Display>(
    args: &Keygen,
    from_seed: fn(u64) -> K,
    make_random: fn() -> io::Result<K>,
) -> Result<Action> {
    let key = match args.seed {
        Some(seed) => from_seed(seed),
        None => random_key(make_random())?,
    };
    Ok(Action::print(format!("{key}\n")))
}
