//! The escapes of a single pair, where one that is unknown is an error.

use crate::unicode::{
    display::Quoted,
    escape::{BAD_CODE_POINT, BadEscape, tokenize},
    symbol::{self, Unit},
};

/// The error is the message.
pub(super) fn unescape(text: &[u8]) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    for token in tokenize(text, Unit::Char) {
        if let Some(bad_escape) = token.bad_escape {
            let reason = match bad_escape {
                BadEscape::CodePoint => BAD_CODE_POINT,
                BadEscape::LargeOctal => r"an octal escape is at most \377",
                BadEscape::TrailingBackslash | BadEscape::Unknown => {
                    r"this is no escape; write \\ for a backslash"
                }
            };
            return Err(format!("{}: {reason}", Quoted(&text[token.shown_span()])));
        }
        bytes.extend_from_slice(symbol::encode(token.symbol).as_bytes());
    }
    Ok(bytes)
}
