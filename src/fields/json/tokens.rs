//! The values of JSON that have no quotes or brackets.

/// The last three are no JSON, but Python writes them for floats, and reads them again.
pub(super) const LITERALS: [&str; 6] = ["true", "false", "null", "NaN", "Infinity", "-Infinity"];

pub(super) fn is_literal(token: &[u8]) -> bool {
    LITERALS.iter().any(|literal| literal.as_bytes() == token)
}

#[inline]
pub(super) fn is_number(token: &[u8]) -> bool {
    after_number(token).is_some_and(<[u8]>::is_empty)
}

#[inline]
fn after_number(token: &[u8]) -> Option<&[u8]> {
    let mut rest = match token.strip_prefix(b"-").unwrap_or(token) {
        [b'0', rest @ ..] => rest,
        integer => after_digits(integer)?,
    };
    if let [b'.', fraction @ ..] = rest {
        rest = after_digits(fraction)?;
    }
    match rest {
        [b'e' | b'E', b'+' | b'-', exponent @ ..] | [b'e' | b'E', exponent @ ..] => {
            after_digits(exponent)
        }
        _ => Some(rest),
    }
}

/// There must be at least one.
#[inline]
fn after_digits(text: &[u8]) -> Option<&[u8]> {
    let len = text.iter().take_while(|byte| byte.is_ascii_digit()).count();
    (len > 0).then(|| &text[len..])
}
