//! Spelling any character in ASCII.

use icu_properties::props::{
    BinaryProperty, EnumeratedProperty, GeneralCategory, Ideographic, Script,
};

/// The most bytes of a spelling for each byte of its character.
pub(crate) const MAX_GROWTH: usize = 11;

/// The spelling of the `any_ascii` crate. That spells some characters as nothing on purpose, such
/// as accents and silent letters. But it does the same to a line end and to all that it does not
/// know, and here those are LF and `?`.
pub(crate) fn spell(character: char) -> &'static str {
    match any_ascii::any_ascii_char(character) {
        "" if character == '\u{85}' => "\n",
        "" if is_unknown(character) => "?",
        spelling => spelling,
    }
}

/// Whether the crate spells `character` as nothing only because it does not know it.
fn is_unknown(character: char) -> bool {
    use GeneralCategory::{PrivateUse, Unassigned};
    matches!(GeneralCategory::for_char(character), Unassigned | PrivateUse)
        || Ideographic::for_char(character)
        || Script::for_char(character) == Script::Cuneiform
        || is_newer_than_table(character)
}

/// The crate's table is of Unicode 16, and ICU4X does not tell a character's age. These ranges hold
/// what Unicode 17 and 18 added. Their other characters have a spelling, or are unassigned.
#[rustfmt::skip]
fn is_newer_than_table(character: char) -> bool {
    matches!(
        u32::from(character),
        0x558..=0x58C | 0x5C8..=0x5C9 | 0x88F | 0xB53..=0xB54 | 0xC5C | 0xCDC | 0x1ACF..=0x1AF0
            | 0x208F..=0x20C4 | 0x2B96 | 0x2E60..=0x2E63 | 0xA7CE..=0xA7F1 | 0xAB6C..=0xAB6D
            | 0xFBC3..=0xFBD2 | 0xFD90..=0xFDCE | 0x107BB..=0x107BF | 0x10940..=0x10959
            | 0x10EC5..=0x10EFB | 0x11B0A..=0x11B67 | 0x11DB0..=0x11DF1 | 0x1246F..=0x1247F
            | 0x12550..=0x12686 | 0x16EA0..=0x16ED3 | 0x1B123..=0x1B168 | 0x1CCFA..=0x1CCFC
            | 0x1CEBA..=0x1CEFD | 0x1D127..=0x1D128 | 0x1D1EB..=0x1D281 | 0x1D6A6
            | 0x1DB00..=0x1DB1C | 0x1DF1F..=0x1DFFF | 0x1E6C0..=0x1E6FF | 0x1F1AE
            | 0x1F6D8..=0x1F8D8 | 0x1FA54..=0x1FAFA | 0x1FBFA
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    /// When newer Unicode data makes this fail, add its characters to [`is_newer_than_table`].
    #[test]
    fn only_characters_of_unicode_16_are_spelled_as_nothing() {
        let silent = ('\u{A0}'..=char::MAX).filter(|&character| spell(character).is_empty());
        assert_eq!(silent.count(), 1159);
        assert_eq!(
            ['\u{20C1}', '\u{1FAEA}', '𒀀', 'ا', '\u{301}'].map(spell),
            ["?", "?", "?", "", ""]
        );
    }
}
