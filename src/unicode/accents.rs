//! The accents of Latin and Greek letters.

use std::ops::RangeInclusive;

use icu_properties::{
    CodePointMapData,
    props::{GeneralCategory, GeneralCategoryGroup, Script},
};

use super::normal;

/// Unicode's block of combining diacritical marks.
pub(crate) const ACCENTS: RangeInclusive<char> = '\u{300}'..='\u{36F}';

pub(crate) fn is_latin_or_greek_letter(character: char) -> bool {
    let script = CodePointMapData::<Script>::new().get(character);
    let category = CodePointMapData::<GeneralCategory>::new().get(character);
    matches!(script, Script::Latin | Script::Greek)
        && GeneralCategoryGroup::Letter.contains(category)
}

/// A Latin or Greek letter without the accents of its decomposition. Any other character stays.
pub(crate) fn without_accents(character: char) -> char {
    if !is_latin_or_greek_letter(character) {
        return character;
    }
    // Such a letter decomposes into one letter, and then only accents.
    let mut parts = normal::decomposition(character);
    let letter = parts.next().expect("it is never empty");
    if parts.any(|part| ACCENTS.contains(&part)) { letter } else { character }
}

/// The plain form of the letters that look accented, but have no decomposition.
pub(crate) fn without_stroke(character: char) -> char {
    let mut pairs = "øłđħŧıØŁĐĦŦ".chars().zip("oldhtiOLDHT".chars());
    pairs.find(|&(stroked, _)| stroked == character).map_or(character, |(_, plain)| plain)
}
