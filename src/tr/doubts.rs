//! What a set holds that is accepted, but is almost surely a mistake.

use super::{
    item::{Form, Item},
    operand::Operand,
    parse,
};
use crate::unicode::{
    display::Quoted,
    escape::{self, Spelling, leading_hex},
    symbol::{self, STRAYS, Unit},
};

/// The first such thing in `operand`.
pub(super) fn first_in(operand: &Operand, unit: Unit) -> Option<SetDoubt> {
    match unit {
        Unit::Byte => escape_read_as_letters(operand).or_else(|| multi_byte_character(operand)),
        Unit::Char => character_in_octal(operand),
    }
}

/// The program puts the fix into words where that is an option.
pub(crate) struct SetDoubt {
    pub(crate) message: String,
    pub(crate) needs_characters: bool,
}

fn multi_byte_character(operand: &Operand) -> Option<SetDoubt> {
    let mut characters = operand.text.utf8_chunks().flat_map(|chunk| chunk.valid().chars());
    let character = characters.find(|character| !character.is_ascii())?.to_string();
    let message = format!(
        "a set holds the multi-byte character {}, but bytes are being translated",
        Quoted(character.as_bytes())
    );
    Some(SetDoubt { message, needs_characters: true })
}

fn escape_read_as_letters(operand: &Operand) -> Option<SetDoubt> {
    let tokens = escape::tokens(&operand.text, Unit::Byte);
    tokens.filter(|token| token.spelling == Spelling::Unknown).find_map(|token| {
        let rest = &operand.text[token.span.start..];
        let read_as_letters = |len: usize| {
            format!("a set holds {}, which byte mode reads as plain letters", Quoted(&rest[..len]))
        };
        let len = match &rest[1..] {
            [b'x', digits @ ..] => {
                let byte = leading_hex(digits, 2)?;
                let message = format!("{}; write \\{byte:03o}", read_as_letters(r"\xHH".len()));
                return Some(SetDoubt { message, needs_characters: false });
            }
            [b'u' | b'p' | b'P', b'{', ..] => r"\u{".len(),
            [b'u', digits @ ..] if leading_hex(digits, 4).is_some() => r"\uHHHH".len(),
            _ => return None,
        };
        Some(SetDoubt { message: read_as_letters(len), needs_characters: true })
    })
}

/// Neighbouring octal escapes, such as `\303\207`, name stray bytes, and not what they spell.
fn character_in_octal(operand: &Operand) -> Option<SetDoubt> {
    let items = parse::parse(operand, Unit::Char).ok()?;
    (0..items.len()).find_map(|first| {
        let run = items[first..].iter().take(4).map_while(|item| stray_in_octal(operand, item));
        let (character, len) = bstr::decode_utf8(run.collect::<Vec<u8>>());
        let number = u32::from(character?);
        let spelling = &operand.text[items[first].span.start..items[first + len - 1].span.end];
        let message = format!(
            "a set holds {}, which is {len} separate bytes and not the character that they spell; \
             write \\u{{{number:X}}}",
            Quoted(spelling)
        );
        Some(SetDoubt { message, needs_characters: false })
    })
}

/// The byte, if `item` is one octal escape above `\177`, and no range.
fn stray_in_octal(operand: &Operand, item: &Item) -> Option<u8> {
    let Form::Range(range) = &item.form else { return None };
    let is_octal = matches!(operand.text[item.span.clone()], [b'\\', b'2' | b'3', _, b'0'..=b'7']);
    (is_octal && STRAYS.contains(range.start())).then(|| symbol::first_byte(*range.start()))
}
