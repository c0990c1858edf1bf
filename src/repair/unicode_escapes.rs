//! The escapes of JSON, Java and JavaScript for characters beyond ASCII, such as `\u6771`.

use super::escapes::{Meaning, Parsed, Syntax};

/// The length of the escape for one code unit of UTF-16.
const LEN: usize = r"\u6771".len();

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
    const MAX_LEN: usize = 2 * LEN;

    fn may_contain(byte: u8) -> bool {
        byte.is_ascii_hexdigit() || matches!(byte, b'\\' | b'u')
    }

    #[inline(always)]
    fn parse(text: &[u8], may_continue: bool) -> Parsed {
        if text.starts_with(br"\\") {
            return Parsed::Plain { len: 2 };
        }
        match character(text, may_continue) {
            Ok(character @ FIRST_DECODED..) => {
                let len = LEN * character.len_utf16();
                Parsed::Escape { len, meaning: Meaning::of([character]) }
            }
            Ok(_) => Parsed::NO_ESCAPE,
            Err(other) => other,
        }
    }
}

/// The character of one escape, or of two that are a pair of surrogates.
#[inline(always)]
fn character(text: &[u8], may_continue: bool) -> Result<char, Parsed> {
    let first = code_unit(text, may_continue)?;
    let is_high_surrogate = matches!(first, 0xD800..=0xDBFF);
    let second = if is_high_surrogate { code_unit(&text[LEN..], may_continue)? } else { 0 };
    char::decode_utf16([first, second]).next().and_then(Result::ok).ok_or(Parsed::NO_ESCAPE)
}

#[inline(always)]
fn code_unit(text: &[u8], may_continue: bool) -> Result<u16, Parsed> {
    let mut unit = 0;
    for at in 0..LEN {
        let byte = *text.get(at).ok_or(Parsed::cut_short(may_continue))?;
        match (at, byte) {
            (0, b'\\') | (1, b'u') => {}
            (0 | 1, _) => return Err(Parsed::NO_ESCAPE),
            _ => unit = unit << 4 | char::from(byte).to_digit(16).ok_or(Parsed::NO_ESCAPE)? as u16,
        }
    }
    Ok(unit)
}
