//! Writing any bytes as visible text, with the escapes that `escape.rs` reads.

use std::fmt::{self, Write};

use icu_properties::props::{EnumeratedProperty, GeneralCategory, GeneralCategoryGroup};

use super::escape::NAMED;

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

fn write_character(character: char, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let number = u32::from(character);
    if let Some(&(letter, _)) = NAMED.iter().find(|&&(_, byte)| number == byte.into()) {
        write!(f, "\\{}", char::from(letter))
    } else if character.is_ascii_control() {
        write!(f, "\\x{number:02X}")
    } else if character.is_ascii() || is_visible(character) {
        f.write_char(character)
    } else {
        write!(f, "\\u{{{number:X}}}")
    }
}

fn is_visible(character: char) -> bool {
    let invisible = GeneralCategoryGroup::Other.union(GeneralCategoryGroup::Separator);
    !invisible.contains(GeneralCategory::for_char(character))
}
