//! `xlat digits`, `xlat keypad` and `xlat letters`.

use std::path::Path;

use anyhow::Result;

use super::keys;
use crate::{
    Filter,
    cli::{
        files::{Cause, Guard, Reads},
        options::{
            Codec, DataArgs, DigitsArgs, DigitsVerb, KeypadArgs, KeypadVerb, LettersVerb,
            WorksheetArgs,
        },
        report,
        run::Action,
    },
    digits, keypad, letters,
};

const VERBS: [&str; 3] = ["encode", "decode", "keygen"];

pub(super) fn digits(args: Codec<DigitsVerb>) -> Result<Action> {
    match args.verb {
        None => worksheet(digits::worksheet(), args.worksheets),
        Some(DigitsVerb::Encode(args)) => digits_verb(digits::encoder, args),
        Some(DigitsVerb::Decode(args)) => digits_verb(digits::decoder, args),
        Some(DigitsVerb::Keygen(args)) => {
            keys::keygen(&args, digits::Key::from_seed, digits::Key::random)
        }
    }
}

fn digits_verb(make_filter: fn(&digits::Key) -> Filter, args: DigitsArgs) -> Result<Action> {
    let key = keys::given(&args.key)?.ok_or_else(|| report::usage("give --key or --key-file"))?;
    Ok(Action::Transform(args.data.into_job(make_filter(&key), keys::guard(&args.key))))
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
            keys::keygen(&args, keypad::Key::from_seed, keypad::Key::random)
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
    let key = keys::given(&args.key)?.unwrap_or_default();
    Ok(Action::Transform(args.data.into_job(make_filter(&key, &options), keys::guard(&args.key))))
}

pub(super) fn letters(args: Codec<LettersVerb>) -> Result<Action> {
    match args.verb {
        None => worksheet(letters::worksheet(), args.worksheets),
        Some(LettersVerb::Encode { key, lines, data }) => {
            let mut guard = keys::guard(&key);
            guard.add_doubt(Cause::MeantLoss("`letters encode` drops all but the letters"));
            let key = match keys::given(&key)? {
                Some(key) => key,
                None => keys::random(letters::Key::random())?,
            };
            let filter = if lines { letters::line_encoder(&key) } else { letters::encoder(&key) };
            Ok(Action::Transform(data.into_job(filter, guard)))
        }
        Some(LettersVerb::Decode(data)) => {
            Ok(Action::Transform(data.into_job(letters::decoder(), Guard::new(Reads::Bytes))))
        }
        Some(LettersVerb::Keygen(args)) => {
            keys::keygen(&args, letters::Key::from_seed, letters::Key::random)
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
