//! The escapes of a single pair, where one that is unknown is an error.

use crate::unicode::{
    display::Excerpt,
    escape::{self, Spelling},
    symbol::{self, Unit},
};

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
