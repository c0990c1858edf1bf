//! Backslash escapes, as `tr`'s sets and `map`'s pairs have them: reading them, and writing any
//! bytes as visible text with them.

use std::{
    fmt::{self, Write},
    ops::Range,
};

use icu_properties::props::{EnumeratedProperty, GeneralCategory, GeneralCategoryGroup};

use super::symbol::{self, Symbol, Unit};

/// One symbol of an operand, or one property.
#[derive(Clone, Debug)]
pub(crate) struct Token {
    /// The symbol that it stands for. For a property or a refused escape, that is the letter after
    /// the backslash.
    pub(crate) symbol: Symbol,
    pub(crate) spelling: Spelling,
    /// Its bytes in the operand.
    pub(crate) span: Range<usize>,
}

impl Token {
    /// The bytes that a message about the token shows.
    pub(crate) fn shown_span(&self) -> Range<usize> {
        if self.spelling == Spelling::LargeOctal {
            // The third digit is a token of its own.
            return self.span.start..self.span.end + 1;
        }
        self.span.clone()
    }
}

/// How a token is written. Only a plain one can be syntax.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Spelling {
    Plain,
    Escape,
    /// `\p{NAME}` or `\P{NAME}`. The name has not been looked up.
    Property,
    /// A backslash at the end, which stands for itself.
    TrailingBackslash,
    /// Three octal digits above `\377`, of which two were taken.
    LargeOctal,
    /// A backslash before a symbol that has no special meaning.
    Unknown,
    /// An escape that no grammar accepts, with the reason and the fix.
    Refused(String),
}

/// The control characters that have a letter.
const NAMED: [(u8, u8); 8] = [
    (b'a', 0x07),
    (b'b', 0x08),
    (b'f', 0x0C),
    (b'n', b'\n'),
    (b'r', b'\r'),
    (b't', b'\t'),
    (b'v', 0x0B),
    (b'\\', b'\\'),
];

pub(crate) fn tokens(text: &[u8], unit: Unit) -> impl Iterator<Item = Token> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let token = (at < text.len()).then(|| read_token(text, at, unit))?;
        at = token.span.end;
        Some(token)
    })
}

fn read_token(text: &[u8], start: usize, unit: Unit) -> Token {
    let (symbol, spelling, len) = match &text[start..] {
        [b'\\'] => (b'\\'.into(), Spelling::TrailingBackslash, 1),
        [b'\\', rest @ ..] => {
            let escape = read_escape(rest, unit);
            (escape.symbol, escape.spelling, 1 + escape.len)
        }
        rest => {
            let (symbol, len) = unit.decode(rest);
            (symbol, Spelling::Plain, len)
        }
    };
    Token { symbol, spelling, span: start..start + len }
}

/// What follows a backslash.
struct Escape {
    symbol: Symbol,
    spelling: Spelling,
    len: usize,
}

impl Escape {
    fn of(symbol: impl Into<Symbol>, len: usize) -> Escape {
        Escape { symbol: symbol.into(), spelling: Spelling::Escape, len }
    }

    /// The refusal of the first `len` bytes of `rest`.
    fn refused(rest: &[u8], len: usize, reason: impl Into<String>) -> Escape {
        Escape { symbol: rest[0].into(), spelling: Spelling::Refused(reason.into()), len }
    }
}

fn read_escape(rest: &[u8], unit: Unit) -> Escape {
    if let Some(&(_, byte)) = NAMED.iter().find(|(letter, _)| *letter == rest[0]) {
        return Escape::of(byte, 1);
    }
    if is_octal_digit(rest[0]) {
        return read_octal(rest);
    }
    if unit == Unit::Char
        && let Some(escape) = read_for_characters(rest)
    {
        return escape;
    }
    let (symbol, len) = unit.decode(rest);
    Escape { symbol, spelling: Spelling::Unknown, len }
}

fn is_octal_digit(byte: u8) -> bool {
    matches!(byte, b'0'..=b'7')
}

fn read_octal(rest: &[u8]) -> Escape {
    let digits = rest.iter().take(3).take_while(|&&byte| is_octal_digit(byte)).count();
    let is_large = digits == 3 && rest[0] > b'3';
    let len = if is_large { 2 } else { digits };
    let byte = rest[..len].iter().fold(0, |byte, digit| byte * 8 + (digit - b'0'));
    let spelling = if is_large { Spelling::LargeOctal } else { Spelling::Escape };
    Escape { symbol: symbol::from_byte(byte), spelling, len }
}

/// The escapes that GNU tr takes for letters, and so byte mode does too.
fn read_for_characters(rest: &[u8]) -> Option<Escape> {
    Some(match rest {
        [b'x', ..] => read_two_digits(rest),
        [b'u', b'{', ..] => read_braced_digits(rest),
        [b'u', ..] => read_four_digits(rest),
        [b'p' | b'P', ..] => read_property(rest),
        _ => {
            let fix = fix_for_regex_escape(rest[0])?;
            Escape::refused(rest, 1, format!("this is no escape here; {fix}"))
        }
    })
}

fn fix_for_regex_escape(letter: u8) -> Option<&'static str> {
    Some(match letter {
        b's' => "in a set, white space is [:space:]",
        b'S' => r"in a set, all but white space is \P{White_Space}, the complement of [:space:]",
        b'd' => "in a set, the digits are [:digit:]",
        b'D' => r"in a set, all but the digits is \P{Nd}, or the complement of [:digit:]",
        b'w' => "in a set, word characters are [:alnum:]_",
        b'W' => "in a set, all but word characters is the complement of [:alnum:]_",
        b'h' => "in a set, spaces and tabs are [:blank:]",
        b'e' => r"the escape character is \033",
        _ => return None,
    })
}

/// The number that the first `len` bytes of `text` spell, if they are all hexadecimal digits.
pub(crate) fn leading_hex(text: &[u8], len: usize) -> Option<u32> {
    let add_digit = |number: u32, &byte: &u8| Some(number * 16 + char::from(byte).to_digit(16)?);
    text.get(..len)?.iter().try_fold(0, add_digit)
}

fn hex_digit_count(text: &[u8]) -> usize {
    text.iter().take_while(|byte| byte.is_ascii_hexdigit()).count()
}

/// `\xHH`
fn read_two_digits(rest: &[u8]) -> Escape {
    let len = "xHH".len();
    match leading_hex(&rest[1..], 2) {
        Some(ascii @ ..0x80) => Escape::of(ascii, len),
        Some(number) => {
            let reason = format!(
                "this could be a character or a byte; \
                 write \\u{{{number:X}}} for the character, or \\{number:o} for the byte"
            );
            Escape::refused(rest, len, reason)
        }
        None => {
            let reason = r"\x takes two hexadecimal digits, as in \x1B; \u{1F600} takes up to six";
            Escape::refused(rest, 1 + hex_digit_count(&rest[1..]), reason)
        }
    }
}

/// `\uHHHH`
fn read_four_digits(rest: &[u8]) -> Escape {
    let len = "uHHHH".len();
    let Some(number) = leading_hex(&rest[1..], 4) else {
        let reason = r"\u takes four hexadecimal digits, as in \u200B, or braces, as in \u{1F600}";
        return Escape::refused(rest, 1 + hex_digit_count(&rest[1..]), reason);
    };
    if let Some(character) = char::from_u32(number) {
        return Escape::of(character, len);
    }
    // JSON and Java write a character beyond U+FFFF as two surrogates.
    if let Some(second) = rest[len..].strip_prefix(br"\u").and_then(|next| leading_hex(next, 4))
        && let Some(Ok(character)) = char::decode_utf16([number as u16, second as u16]).next()
    {
        let reason = format!("this is a surrogate pair; write \\u{{{:X}}}", u32::from(character));
        return Escape::refused(rest, 2 * len + 1, reason);
    }
    Escape::refused(rest, len, r"this is a surrogate; name the whole character, as in \u{1F600}")
}

/// `\u{H}`, with one to six digits.
fn read_braced_digits(rest: &[u8]) -> Escape {
    let inside = &rest["u{".len()..];
    let digits = hex_digit_count(inside);
    let is_closed = inside.get(digits) == Some(&b'}');
    let len = "u{".len() + digits + usize::from(is_closed);
    if is_closed
        && (1..=6).contains(&digits)
        && let Some(character) = leading_hex(inside, digits).and_then(char::from_u32)
    {
        return Escape::of(character, len);
    }
    let reason = r"this names no character; write up to six hexadecimal digits, as in \u{1F600}";
    Escape::refused(rest, len, reason)
}

/// `\p{NAME}` or `\P{NAME}`
fn read_property(rest: &[u8]) -> Escape {
    if let Some(inside) = rest[1..].strip_prefix(b"{")
        && let Some(name_len) = memchr::memchr2(b'}', b'\\', inside)
        && inside[name_len] == b'}'
    {
        let len = "p{}".len() + name_len;
        return Escape { symbol: rest[0].into(), spelling: Spelling::Property, len };
    }
    Escape::refused(rest, 1, r"this takes a property's name in braces, as in \p{L} or \P{Greek}")
}

/// Displays any bytes as text, in which whatever cannot be seen is escaped.
pub(crate) struct Spelled<'a>(pub(crate) &'a [u8]);

impl fmt::Display for Spelled<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for chunk in self.0.utf8_chunks() {
            chunk.valid().chars().try_for_each(|character| write_character(character, f))?;
            chunk.invalid().iter().try_for_each(|byte| write!(f, "\\{byte:o}"))?;
        }
        Ok(())
    }
}

/// Whether a spreadsheet would run `cell`. Some drop the blanks at its start first.
pub(crate) fn is_formula(cell: &[u8]) -> bool {
    matches!(*cell.trim_ascii_start(), [first, _, ..] if starts_formula(first))
}

pub(crate) fn starts_formula(byte: u8) -> bool {
    matches!(byte, b'=' | b'+' | b'-' | b'@')
}

pub(crate) fn write_character(character: char, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let number = u32::from(character);
    if let Some(letter) = letter_for(character) {
        write!(f, "\\{letter}")
    } else if character.is_ascii_control() {
        write!(f, "\\x{number:02X}")
    } else if character.is_ascii() || is_visible(character) {
        f.write_char(character)
    } else {
        write!(f, "\\u{{{number:X}}}")
    }
}

/// The letter of the escape for `character`, such as `n`.
pub(crate) fn letter_for(character: char) -> Option<char> {
    let named = NAMED.iter().find(|&&(_, byte)| character == char::from(byte));
    named.map(|&(letter, _)| letter.into())
}

pub(crate) fn is_visible(character: char) -> bool {
    let invisible = GeneralCategoryGroup::Other.union(GeneralCategoryGroup::Separator);
    !invisible.contains(GeneralCategory::for_char(character))
}
