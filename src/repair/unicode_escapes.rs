//! The escapes of JSON, Java and JavaScript for characters beyond ASCII, such as `\u6771`.

use super::escapes::{Meaning, Parsed, Syntax};

/// The length of the escape for one code unit of UTF-16, such as `\u00e9`.
pub(crate) const UNIT_LEN: usize = 6;

/// The escapes below this stay. They are for quotes and controls, which JSON cannot hold as they
/// are, or which a terminal would obey.
const FIRST_DECODED: char = '\u{A0}';

pub(crate) struct UnicodeEscapes;

impl UnicodeEscapes {
    pub(crate) fn decodes(character: char) -> bool {
        character >= FIRST_DECODED
    }
}

impl Syntax for UnicodeEscapes {
    const INTRODUCER: u8 = b'\\';
    const MAX_LEN: usize = 2 * UNIT_LEN;

    fn may_contain(byte: u8) -> bool {
        byte.is_ascii_hexdigit() || matches!(byte, b'\\' | b'u')
    }

    #[inline(always)]
    fn parse(text: &[u8], may_continue: bool) -> Parsed {
        if text.starts_with(br"\\") {
            return Parsed::Plain { len: 2 };
        }
        match decode(text) {
            Some(Ok(character @ FIRST_DECODED..)) => {
                let len = UNIT_LEN * character.len_utf16();
                Parsed::Escape { len, meaning: Meaning::of([character]) }
            }
            Some(Err(0xD800..=0xDBFF)) if is_cut(&text[UNIT_LEN..]) => {
                Parsed::cut_short(may_continue)
            }
            None if is_cut(text) => Parsed::cut_short(may_continue),
            _ => Parsed::NO_ESCAPE,
        }
    }
}

/// The character of the escape that starts `text`, or of two that are a pair of surrogates. The
/// error is a surrogate that stands alone.
#[inline(always)]
pub(crate) fn decode(text: &[u8]) -> Option<Result<char, u16>> {
    let first = code_unit(text)?;
    if let Some(character) = char::from_u32(first.into()) {
        return Some(Ok(character));
    }
    let second = code_unit(&text[UNIT_LEN..]).unwrap_or(0);
    Some(char::decode_utf16([first, second]).next()?.map_err(|_| first))
}

/// The value of each hexadecimal digit. Any other byte has a higher bit.
static DIGITS: [u8; 256] = {
    let mut digits = [0x10; _];
    let mut byte: u8 = 0;
    while byte.is_ascii() {
        if let Some(digit) = (byte as char).to_digit(16) {
            digits[byte as usize] = digit as u8;
        }
        byte += 1;
    }
    digits
};

#[inline(always)]
fn code_unit(text: &[u8]) -> Option<u16> {
    let [b'\\', b'u', digits @ ..] = *text.first_chunk::<UNIT_LEN>()? else { return None };
    let [a, b, c, d] = digits.map(|digit| u16::from(DIGITS[usize::from(digit)]));
    (a | b | c | d < 0x10).then_some(a << 12 | b << 8 | c << 4 | d)
}

/// Whether more bytes could make `text` the escape of a code unit.
fn is_cut(text: &[u8]) -> bool {
    match text {
        [] | [b'\\'] => true,
        [b'\\', b'u', digits @ ..] => {
            text.len() < UNIT_LEN && digits.iter().all(u8::is_ascii_hexdigit)
        }
        _ => false,
    }
}
