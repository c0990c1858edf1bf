//! Spelling any character in ASCII.

use icu_properties::{
    CodePointMapData, CodePointSetData,
    props::{GeneralCategory, Ideographic},
};

/// The most bytes of a spelling for each byte of its character.
pub(crate) const MAX_GROWTH: usize = 11;

/// The spelling of the `any_ascii` crate. Where that would drop a line end, an ideograph or an
/// unknown character in silence, it is LF or `?`.
pub(crate) fn spell(character: char) -> &'static str {
    let category = CodePointMapData::<GeneralCategory>::new().get(character);
    match (character, any_ascii::any_ascii_char(character)) {
        ('\u{85}', _) => "\n",
        _ if matches!(category, GeneralCategory::Unassigned | GeneralCategory::PrivateUse) => "?",
        (_, "") if CodePointSetData::new::<Ideographic>().contains(character) => "?",
        (_, spelling) => spelling,
    }
}
