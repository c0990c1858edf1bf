//! One pair as a user writes it: its limits and its escapes.

use crate::{
    engine::strings::{MAX_KEY_LEN, MAX_VALUE_LEN},
    unicode::{
        display::Excerpt,
        escape::{self, Spelling},
        symbol::{self, Unit},
    },
};

/// The error is the message.
pub(super) fn check_pair(key: &[u8], value: &[u8]) -> Result<(), String> {
    if key.is_empty() {
        return Err("the key is empty".to_owned());
    }
    check_len("key", key, MAX_KEY_LEN)?;
    check_len("value", value, MAX_VALUE_LEN)
}

fn check_len(what: &str, cell: &[u8], max_len: usize) -> Result<(), String> {
    if cell.len() > max_len {
        return Err(format!("the {what} has {} bytes, expected at most {max_len}", cell.len()));
    }
    Ok(())
}

/// Puts what `text` stands for in the place of what `bytes` hold. The error is the message.
pub(super) fn unescape_into(text: &[u8], bytes: &mut Vec<u8>) -> Result<(), String> {
    bytes.clear();
    for token in escape::tokens(text, Unit::Char) {
        let reason = match &token.spelling {
            Spelling::Plain | Spelling::Escape => {
                symbol::push(token.symbol, bytes);
                continue;
            }
            Spelling::Property => "a property stands only in a set, and this is a string",
            Spelling::LargeOctal => r"an octal escape is at most \377",
            Spelling::TrailingBackslash | Spelling::Unknown => {
                r"this is no escape; write \\ for a backslash"
            }
            Spelling::Refused(reason) => reason,
        };
        return Err(format!("{}: {reason}", Excerpt(&text[token.shown_span()])));
    }
    Ok(())
}

pub(super) fn unescape(text: &[u8]) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    unescape_into(text, &mut bytes)?;
    Ok(bytes)
}
