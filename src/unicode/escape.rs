//! Backslash escapes, as `tr`'s sets and `map`'s pairs have them.

use std::ops::Range;

use super::symbol::{self, Symbol, Unit};

/// One symbol of an operand.
#[derive(Clone, Debug)]
pub(crate) struct Token {
    pub(crate) symbol: Symbol,
    /// An escaped symbol is never syntax.
    pub(crate) is_escaped: bool,
    /// Its bytes in the operand.
    pub(crate) span: Range<usize>,
    pub(crate) bad_escape: Option<BadEscape>,
}

impl Token {
    /// The bytes that a message about the token shows.
    pub(crate) fn shown_span(&self) -> Range<usize> {
        if self.bad_escape == Some(BadEscape::LargeOctal) {
            // The third digit is a token of its own.
            return self.span.start..self.span.end + 1;
        }
        self.span.clone()
    }
}

/// An escape that its writer may not have meant. A grammar accepts it, warns of it or refuses it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BadEscape {
    /// A backslash at the end, which stands for itself.
    TrailingBackslash,
    /// Three octal digits above `\377`, of which two were taken.
    LargeOctal,
    /// A backslash before a symbol that has no special meaning.
    Unknown,
    /// `\u{` without a character's number and `}`.
    CodePoint,
}

/// The message for [`BadEscape::CodePoint`].
pub(crate) const BAD_CODE_POINT: &str =
    r"this names no character; write up to six hexadecimal digits, as in \u{1F600}";

pub(crate) fn tokenize(text: &[u8], unit: Unit) -> Vec<Token> {
    let mut tokens = Vec::new();
    let mut at = 0;
    while at < text.len() {
        let token = read_token(text, at, unit);
        at = token.span.end;
        tokens.push(token);
    }
    tokens
}

fn read_token(text: &[u8], start: usize, unit: Unit) -> Token {
    match &text[start..] {
        [b'\\'] => Token {
            symbol: b'\\'.into(),
            is_escaped: false,
            span: start..start + 1,
            bad_escape: Some(BadEscape::TrailingBackslash),
        },
        [b'\\', rest @ ..] => {
            let Escape { symbol, len, bad_escape } = read_escape(rest, unit);
            Token { symbol, is_escaped: true, span: start..start + 1 + len, bad_escape }
        }
        rest => {
            let (symbol, len) = unit.decode(rest);
            Token { symbol, is_escaped: false, span: start..start + len, bad_escape: None }
        }
    }
}

/// What follows a backslash.
struct Escape {
    symbol: Symbol,
    len: usize,
    bad_escape: Option<BadEscape>,
}

fn read_escape(rest: &[u8], unit: Unit) -> Escape {
    if let Some(byte) = named_byte(rest[0]) {
        return Escape { symbol: byte.into(), len: 1, bad_escape: None };
    }
    if is_octal_digit(rest[0]) {
        return read_octal(rest);
    }
    if unit == Unit::Char
        && let Some(inside) = rest.strip_prefix(b"u{")
    {
        return read_code_point(inside);
    }
    let (symbol, len) = unit.decode(rest);
    Escape { symbol, len, bad_escape: Some(BadEscape::Unknown) }
}

fn named_byte(letter: u8) -> Option<u8> {
    match letter {
        b'a' => Some(0x07),
        b'b' => Some(0x08),
        b'f' => Some(0x0C),
        b'n' => Some(b'\n'),
        b'r' => Some(b'\r'),
        b't' => Some(b'\t'),
        b'v' => Some(0x0B),
        b'\\' => Some(b'\\'),
        _ => None,
    }
}

fn is_octal_digit(byte: u8) -> bool {
    matches!(byte, b'0'..=b'7')
}

fn read_octal(rest: &[u8]) -> Escape {
    let digits = rest.iter().take(3).take_while(|&&byte| is_octal_digit(byte)).count();
    let is_large = digits == 3 && rest[0] > b'3';
    let len = if is_large { 2 } else { digits };
    let byte = rest[..len].iter().fold(0, |byte, digit| byte * 8 + (digit - b'0'));
    let bad_escape = is_large.then_some(BadEscape::LargeOctal);
    Escape { symbol: symbol::from_byte(byte), len, bad_escape }
}

/// `inside` is what follows `\u{`.
fn read_code_point(inside: &[u8]) -> Escape {
    let digits = inside.iter().take_while(|byte| byte.is_ascii_hexdigit()).count();
    let is_closed = inside.get(digits) == Some(&b'}');
    let len = "u{".len() + digits + usize::from(is_closed);
    if is_closed
        && digits <= 6
        && let Ok(hex) = str::from_utf8(&inside[..digits])
        && let Ok(number) = u32::from_str_radix(hex, 16)
        && let Some(character) = char::from_u32(number)
    {
        return Escape { symbol: character.into(), len, bad_escape: None };
    }
    Escape { symbol: 0, len, bad_escape: Some(BadEscape::CodePoint) }
}
