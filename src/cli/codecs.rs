//! From a codec's arguments to what to do.

use std::{
    fmt::Display,
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
    str::FromStr,
};

use anyhow::{Context, Result, anyhow, ensure};

use super::{
    args::{
        Codec, DataArgs, DigitsVerb, KeyArgs, Keygen, KeypadArgs, KeypadVerb, LettersVerb,
        OutputArgs,
    },
    job::{Action, Job},
    report,
};
use crate::{DataError, Filter, digits, keypad, letters};

const NO_RANDOMNESS: &str = "the system gives no random numbers";

pub(super) fn digits(args: Codec<DigitsVerb>) -> Result<Action> {
    let (make, args): (fn(&digits::Key) -> Filter, _) = match args.verb {
        None => return worksheet(digits::worksheet(), args.file, args.output),
        Some(DigitsVerb::Keygen(args)) => {
            return keygen(&args, digits::Key::from_seed, digits::Key::random);
        }
        Some(DigitsVerb::Encode(args)) => (digits::encoder, args),
        Some(DigitsVerb::Decode(args)) => (digits::decoder, args),
    };
    let key = read_key(&args.key)?.ok_or_else(|| report::usage("give --key or --key-file"))?;
    Ok(Job::new(make(&key), args.data).into())
}

pub(super) fn keypad(args: Codec<KeypadVerb>) -> Result<Action> {
    match args.verb {
        None => worksheet(keypad::worksheet(), args.file, args.output),
        Some(KeypadVerb::Keygen(args)) => {
            keygen(&args, keypad::Key::from_seed, keypad::Key::random)
        }
        Some(KeypadVerb::Encode { keypad: args, separate_all, drop_unknown }) => {
            let options = keypad::Options::new().separate_all(separate_all);
            keypad_verb(keypad::encoder, options.drop_unknown(drop_unknown), args)
        }
        Some(KeypadVerb::Decode(args)) => {
            keypad_verb(keypad::decoder, keypad::Options::new(), args)
        }
    }
}

fn keypad_verb(
    make: fn(&keypad::Key, &keypad::Options) -> Filter,
    mut options: keypad::Options,
    args: KeypadArgs,
) -> Result<Action> {
    if let Some(separator) = &args.separator {
        options = options
            .separator(separator.as_encoded_bytes())
            .map_err(|error| report::usage(format!("--separator: {error}")))?;
    }
    let key = read_key(&args.key)?.unwrap_or_default();
    Ok(Job::new(make(&key, &options), args.data).into())
}

pub(super) fn letters(args: Codec<LettersVerb>) -> Result<Action> {
    match args.verb {
        None => worksheet(letters::worksheet(), args.file, args.output),
        Some(LettersVerb::Keygen(args)) => {
            keygen(&args, letters::Key::from_seed, letters::Key::random)
        }
        Some(LettersVerb::Encode { key, lines, data }) => {
            let key =
                read_key(&key)?.map_or_else(letters::Key::random, Ok).context(NO_RANDOMNESS)?;
            let filter = if lines { letters::line_encoder(&key) } else { letters::encoder(&key) };
            let hazard = Some("`letters encode` drops all but the letters");
            Ok(Job { hazard, ..Job::new(filter, data) }.into())
        }
        Some(LettersVerb::Decode(data)) => Ok(Job::new(letters::decoder(), data).into()),
    }
}

fn worksheet(filter: Filter, file: Option<PathBuf>, output: OutputArgs) -> Result<Action> {
    if let Some(word) = file.as_deref().filter(|path| !path.exists()).and_then(Path::to_str)
        && word.bytes().all(|byte| byte.is_ascii_alphabetic())
    {
        return Err(report::usage(format!(
            "'{word}' is neither a file nor a verb; the verbs are encode, decode and keygen, \
             and come before any option"
        )));
    }
    Ok(Job::new(filter, DataArgs { files: file.into_iter().collect(), output }).into())
}

fn keygen<K: Display>(
    args: &Keygen,
    from_seed: fn(u64) -> K,
    random: fn() -> io::Result<K>,
) -> Result<Action> {
    let key = args.seed.map(from_seed).map_or_else(random, Ok).context(NO_RANDOMNESS)?;
    Ok(Action::print(format!("{key}\n")))
}

fn read_key<K: FromStr<Err = DataError>>(args: &KeyArgs) -> Result<Option<K>> {
    let (name, text) = match (&args.key, &args.key_file) {
        (Some(key), _) => ("--key".to_owned(), key.to_string_lossy().into_owned()),
        (None, Some(path)) => {
            (report::name(path), read_key_file(path).with_context(|| report::name(path))?)
        }
        (None, None) => return Ok(None),
    };
    text.parse().map(Some).map_err(|error| anyhow!("{name}:{error}"))
}

fn read_key_file(path: &Path) -> Result<String> {
    const LIMIT: u64 = 1024 * 1024;
    let mut bytes = Vec::new();
    let len = File::open(path)?.take(LIMIT + 1).read_to_end(&mut bytes)?;
    ensure!(len as u64 <= LIMIT, "this is over 1 MiB, and so no key file");
    // This obeys a byte order mark, and removes it.
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}
