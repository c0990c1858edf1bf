//! The characters that the clean-up steps of `text` change, and that `scan` points out.

use icu_properties::{CodePointMapData, props::GeneralCategory};

pub(crate) fn is_space(character: char) -> bool {
    CodePointMapData::<GeneralCategory>::new().get(character) == GeneralCategory::SpaceSeparator
}

pub(crate) fn is_dash(character: char) -> bool {
    matches!(character, '\u{2010}'..='\u{2015}' | '\u{2212}' | '\u{FE58}' | '\u{FE63}' | '\u{FF0D}')
}

/// Joiners, variation selectors and tags are not: Persian, Indic scripts and emoji need them.
pub(crate) fn is_invisible(character: char) -> bool {
    matches!(
        u32::from(character),
        0xAD | 0x61C | 0x180E | 0x200B | 0x200E | 0x200F | 0x202A..=0x202E | 0x2060..=0x2064
            | 0x2066..=0x206F | 0xFEFF
    )
}

/// U+0085 is the line end of EBCDIC.
pub(crate) fn is_unwanted_control(character: char) -> bool {
    character.is_control() && !matches!(character, '\t' | '\n' | '\r' | '\u{85}')
}

/// Whether it is a sign of decomposed text. The vowel signs of Hindi, Thai or Arabic are combining
/// marks too, but those scripts are always written so.
pub(crate) fn is_loose_part(character: char) -> bool {
    let is_diacritic = matches!(
        u32::from(character),
        0x300..=0x36F | 0x1AB0..=0x1AFF | 0x1DC0..=0x1DFF | 0x20D0..=0x20FF | 0xFE20..=0xFE2F
    );
    let is_arabic_madda_or_hamza = matches!(u32::from(character), 0x653..=0x655);
    let is_kana_voicing = matches!(u32::from(character), 0x3099 | 0x309A);
    let is_hangul_vowel_or_final =
        matches!(u32::from(character), 0x1161..=0x1175 | 0x11A8..=0x11C2);
    is_diacritic || is_arabic_madda_or_hamza || is_kana_voicing || is_hangul_vowel_or_final
}

/// Whether it is a sign beyond ASCII that prose puts right before or after a word. U+0085 is the
/// ellipsis of Windows-1252 in Latin-1.
pub(crate) fn is_punctuation(character: char) -> bool {
    "…’”“‘»«„–—\u{A0}®™\u{85}".contains(character)
}

/// Whether it is a line or a block, of which DOS drew its frames.
pub(crate) fn is_frame(sign: char) -> bool {
    matches!(sign, '─'..='▓')
}
