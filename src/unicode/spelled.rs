//! Writing any bytes as visible text, with the escapes that `escape.rs` reads.

use std::fmt::{self, Write};

use icu_properties::props::{EnumeratedProperty, GeneralCategory, GeneralCategoryGroup};

use super::escape::NAMED;

/// Whatever cannot be seen is escaped.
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

/// A cell of a line with tabs between. Only control characters, backslashes and stray bytes are
/// escaped, each in the shortest way, and the first character of a formula.
#[cfg(feature = "cli")]
pub(crate) struct OnOneLine<'a>(pub(crate) &'a [u8]);

#[cfg(feature = "cli")]
impl fmt::Display for OnOneLine<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut cell = self.0;
        if is_formula(cell) && cell[0] >= b' ' {
            write!(f, "\\x{:02X}", cell[0])?;
            cell = &cell[1..];
        }
        for chunk in cell.utf8_chunks() {
            let mut rest = chunk.valid();
            while let Some((at, character)) =
                rest.char_indices().find(|&(_, c)| c.is_control() || c == '\\')
            {
                f.write_str(&rest[..at])?;
                rest = &rest[at + character.len_utf8()..];
                // An octal escape of fewer than three digits would take in a digit after it.
                let may_be_short =
                    character < ' ' && !rest.starts_with(|next: char| next.is_digit(8));
                if may_be_short && letter_for(character).is_none() {
                    write!(f, "\\{:o}", u32::from(character))?;
                } else {
                    write_character(character, f)?;
                }
            }
            write!(f, "{rest}{}", Spelled(chunk.invalid()))?;
        }
        Ok(())
    }
}

fn write_character(character: char, f: &mut fmt::Formatter<'_>) -> fmt::Result {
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
fn letter_for(character: char) -> Option<char> {
    let named = NAMED.iter().find(|&&(_, byte)| character == char::from(byte));
    named.map(|&(letter, _)| letter.into())
}

pub(crate) fn is_visible(character: char) -> bool {
    let invisible = GeneralCategoryGroup::Other.union(GeneralCategoryGroup::Separator);
    !invisible.contains(GeneralCategory::for_char(character))
}
