//! Reading and making the codecs' keys.

use std::{fmt::Display, fs::File, io, path::Path, str::FromStr};

use anyhow::{Context, Result, anyhow, bail};

use crate::{
    DataError,
    cli::{
        files::{Guard, Reads},
        options::{KeyArgs, Keygen},
        report,
        run::Action,
    },
    decode::{Decoding, SavedText, SavedTextError},
};

const MAX_KEY_FILE_LEN: u64 = 1024 * 1024;

/// The key of `--key` or `--key-file`, if one of them is given.
pub(super) fn given<K: FromStr<Err = DataError>>(args: &KeyArgs) -> Result<Option<K>> {
    if let Some(key) = &args.key {
        return parse("--key", &key.to_string_lossy()).map(Some);
    }
    let Some(path) = &args.key_file else { return Ok(None) };
    let name = report::file_name(path);
    let text = read_file(path).with_context(|| name.clone())?;
    parse(&name, &text).map(Some)
}

/// The guard of a job with this key.
pub(super) fn guard(args: &KeyArgs) -> Guard {
    let mut guard = Guard::new(Reads::Bytes);
    if let Some(path) = &args.key_file {
        guard.add_settings_file(path);
    }
    guard
}

fn parse<K: FromStr<Err = DataError>>(name: &str, text: &str) -> Result<K> {
    text.parse().map_err(|error| anyhow!("{name}:{error}"))
}

fn read_file(path: &Path) -> Result<String> {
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
pub(super) fn random<K>(key: io::Result<K>) -> Result<K> {
    key.context("the system gives no random numbers")
}

pub(super) fn keygen<K: Display>(
    args: &Keygen,
    from_seed: fn(u64) -> K,
    make_random: fn() -> io::Result<K>,
) -> Result<Action> {
    let key = match args.seed {
        Some(seed) => from_seed(seed),
        None => random(make_random())?,
    };
    Ok(Action::print(format!("{key}\n")))
}
