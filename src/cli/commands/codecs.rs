//! `xlat digits`, `xlat keypad` and `xlat letters`.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::keys;
use crate::{
    Filter,
    cli::{
        files::Guard,
        options::{
            Codec, DataArgs, DigitsArgs, DigitsVerb, KeypadArgs, KeypadVerb, LettersVerb,
            OutputArgs,
        },
        report,
        run::Action,
    },
    digits, keypad, letters,
};

pub(super) fn digits(args: Codec<DigitsVerb>) -> Result<Action> {
    match args.verb {
        None => worksheet(digits::worksheet(), args.file, args.output),
        Some(DigitsVerb::Encode(args)) => digits_verb(digits::encoder, args),
        Some(DigitsVerb::Decode(args)) => digits_verb(digits::decoder, args),
        Some(DigitsVerb::Keygen(args)) => {
            keys::keygen(&args, digits::Key::from_seed, digits::Key::random)
        }
    }
}

fn digits_verb(make_filter: fn(&digits::Key) -> Filter, args: DigitsArgs) -> Result<Action> {
    let key = keys::given(&args.key)?.ok_or_else(|| report::usage("give --key or --key-file"))?;
    Ok(Action::Transform(args.data.into_job(make_filter(&key))))
}

pub(super) fn keypad(args: Codec<KeypadVerb>) -> Result<Action> {
    let options = keypad::Options::new();
    match args.verb {
        None => worksheet(keypad::worksheet(), args.file, args.output),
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
    Ok(Action::Transform(args.data.into_job(make_filter(&key, &options))))
}

pub(super) fn letters(args: Codec<LettersVerb>) -> Result<Action> {
    match args.verb {
        None => worksheet(letters::worksheet(), args.file, args.output),
        Some(LettersVerb::Encode { key, lines, data }) => {
            let key = match keys::given(&key)? {
                Some(key) => key,
                None => keys::random(letters::Key::random())?,
            };
            let filter = if lines { letters::line_encoder(&key) } else { letters::encoder(&key) };
            let mut job = data.into_job(filter);
            job.guard = Guard::Bytes { hazard: Some("`letters encode` drops all but the letters") };
            Ok(Action::Transform(job))
        }
        Some(LettersVerb::Decode(data)) => Ok(Action::Transform(data.into_job(letters::decoder()))),
        Some(LettersVerb::Keygen(args)) => {
            keys::keygen(&args, letters::Key::from_seed, letters::Key::random)
        }
    }
}

fn worksheet(filter: Filter, file: Option<PathBuf>, output: OutputArgs) -> Result<Action> {
    if let Some(word) = file.as_deref().and_then(mistyped_verb) {
        return Err(report::usage(format!(
            "'{word}' is neither a file nor a verb; the verbs are encode, decode and keygen, \
             and come before any option"
        )));
    }
    let data = DataArgs { files: Vec::from_iter(file), output };
    Ok(Action::Transform(data.into_job(filter)))
}

/// `operand`, if it is a plain word that names no file.
fn mistyped_verb(operand: &Path) -> Option<&str> {
    let word = operand.to_str()?;
    let is_word = word.bytes().all(|byte| byte.is_ascii_alphabetic());
    (is_word && !operand.exists()).then_some(word)
}
