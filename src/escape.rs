//! Backslash escapes, as `tr`'s sets and `map`'s pairs have them.

use std::ops::Range;

use crate::symbol::{self, Symbol, Unit};

/// One symbol of an operand.
#[derive(Clone, Debug)]
pub(crate) struct Token {
    pub(crate) symbol: Symbol,
    /// An escaped symbol is never syntax.
    pub(crate) escaped: bool,
    /// Its bytes in the operand.
    pub(crate) span: Range<usize>,
    pub(crate) oddity: Option<Oddity>,
}

/// Something that the writer may not have meant. Each user decides how bad it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Oddity {
    /// A backslash at the end, which stands for itself.
    TrailingBackslash,
    /// Three octal digits above `\377`, of which two were taken.
    LargeOctal,
    /// A backslash before a symbol that has no special meaning.
    Unknown,
    /// `\u{` without a character's number and `}`.
    BadCodePoint,
}

pub(crate) const CODE_POINT_ADVICE: &str =
    r"this names no character; write up to six hexadecimal digits, as in \u{1F600}";

pub(crate) fn tokenize(text: &[u8], unit: Unit) -> Vec<Token> {
    let (mut tokens, mut at) = (Vec::new(), 0);
    while at < text.len() {
        let (escaped, (symbol, len, oddity)) = match &text[at..] {
            [b'\\'] => (false, (b'\\'.into(), 1, Some(Oddity::TrailingBackslash))),
            [b'\\', rest @ ..] => (true, unescape(rest, unit)),
            rest => {
                let (symbol, len) = unit.decode(rest);
                (false, (symbol, len, None))
            }
        };
        let end = at + usize::from(escaped) + len;
        tokens.push(Token { symbol, escaped, span: at..end, oddity });
        at = end;
    }
    tokens
}

/// Reads what follows a backslash: its symbol and its length.
fn unescape(rest: &[u8], unit: Unit) -> (Symbol, usize, Option<Oddity>) {
    if let Some(at) = b"abfnrtv\\".iter().position(|&letter| letter == rest[0]) {
        return (b"\x07\x08\x0C\n\r\t\x0B\\"[at].into(), 1, None);
    }
    let digits = rest.iter().take(3).take_while(|digit| matches!(digit, b'0'..=b'7')).count();
    if digits > 0 {
        let is_large = digits == 3 && rest[0] > b'3';
        let len = if is_large { 2 } else { digits };
        let byte = rest[..len].iter().fold(0, |byte, digit| byte * 8 + (digit - b'0'));
        return (symbol::from_byte(byte), len, is_large.then_some(Oddity::LargeOctal));
    }
    if let (Unit::Char, Some(inside)) = (unit, rest.strip_prefix(b"u{")) {
        let hex = &inside[..inside.iter().take_while(|digit| digit.is_ascii_hexdigit()).count()];
        let is_closed = inside.get(hex.len()) == Some(&b'}');
        let named = str::from_utf8(hex).ok().filter(|hex| is_closed && hex.len() <= 6);
        let named = named.and_then(|hex| char::from_u32(u32::from_str_radix(hex, 16).ok()?));
        let len = 2 + hex.len() + usize::from(is_closed);
        return named.map_or((0, len, Some(Oddity::BadCodePoint)), |c| (c.into(), len, None));
    }
    let (symbol, len) = unit.decode(rest);
    (symbol, len, Some(Oddity::Unknown))
}
