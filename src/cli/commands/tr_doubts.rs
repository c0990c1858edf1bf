//! What a set holds that is accepted, but is almost surely a mistake.

use crate::{
    tr::{
        Tr,
        error::Operand,
        parse::{self, Construct, SetItem},
    },
    unicode::{
        display::Quoted,
        escape::{self, Spelling, leading_hex},
        symbol::{self, STRAYS, Unit},
    },
};

const USE_UTF8: &str = "--utf8 works on characters";

/// The message for the first such thing in the sets of `tr`. GNU tr is silent on these.
pub(crate) fn first_doubt(tr: &Tr) -> Option<String> {
    [&tr.set1, &tr.set2].into_iter().find_map(|set| match tr.unit {
        Unit::Byte => escape_read_as_letters(set).or_else(|| multi_byte_character(set)),
        Unit::Char => character_in_octal(set),
    })
}

fn multi_byte_character(operand: &Operand) -> Option<String> {
    let mut characters = operand.text.utf8_chunks().flat_map(|chunk| chunk.valid().chars());
    let character = characters.find(|character| !character.is_ascii())?.to_string();
    Some(format!(
        "a set holds the multi-byte character {}, but bytes are being translated; {USE_UTF8}",
        Quoted(character.as_bytes())
    ))
}

fn escape_read_as_letters(operand: &Operand) -> Option<String> {
    let tokens = escape::tokens(&operand.text, Unit::Byte);
    tokens.filter(|token| token.spelling == Spelling::Unknown).find_map(|token| {
        let rest = &operand.text[token.span.start..];
        let read_as_letters = |len: usize| {
            format!("a set holds {}, which byte mode reads as plain letters", Quoted(&rest[..len]))
        };
        let len = match &rest[1..] {
            [b'x', digits @ ..] => {
                let byte = leading_hex(digits, 2)?;
                return Some(format!("{}; write \\{byte:03o}", read_as_letters(r"\xHH".len())));
            }
            [b'u' | b'p' | b'P', b'{', ..] => r"\u{".len(),
            [b'u', digits @ ..] if leading_hex(digits, 4).is_some() => r"\uHHHH".len(),
            _ => return None,
        };
        Some(format!("{}; {USE_UTF8}", read_as_letters(len)))
    })
}

/// Neighbouring octal escapes, such as `\303\207`, name stray bytes, and not what they spell.
fn character_in_octal(operand: &Operand) -> Option<String> {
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
        Some(message)
    })
}

/// The byte, if `item` is one octal escape above `\177`, and no range.
fn stray_in_octal(operand: &Operand, item: &SetItem) -> Option<u8> {
    let Construct::Range(range) = &item.construct else { return None };
    let is_octal = matches!(operand.text[item.span.clone()], [b'\\', b'2' | b'3', _, b'0'..=b'7']);
    (is_octal && STRAYS.contains(range.start())).then(|| symbol::first_byte(*range.start()))
}
