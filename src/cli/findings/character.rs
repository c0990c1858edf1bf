//! How one character is named and shown.

use icu_properties::{
    PropertyNamesLong,
    props::{
        BinaryProperty, DefaultIgnorableCodePoint, EnumeratedProperty, GeneralCategory,
        GeneralCategoryGroup, Ideographic, Script,
    },
};

use crate::unicode::escape;

/// Unicode gives the controls no name, but only aliases. These are for U+0000 to U+001F.
const CONTROL_ALIASES: &str = "NULL,START OF HEADING,START OF TEXT,END OF TEXT,\
    END OF TRANSMISSION,ENQUIRY,ACKNOWLEDGE,ALERT,BACKSPACE,CHARACTER TABULATION,LINE FEED,\
    LINE TABULATION,FORM FEED,CARRIAGE RETURN,SHIFT OUT,SHIFT IN,DATA LINK ESCAPE,\
    DEVICE CONTROL ONE,DEVICE CONTROL TWO,DEVICE CONTROL THREE,DEVICE CONTROL FOUR,\
    NEGATIVE ACKNOWLEDGE,SYNCHRONOUS IDLE,END OF TRANSMISSION BLOCK,CANCEL,END OF MEDIUM,\
    SUBSTITUTE,ESCAPE,FILE SEPARATOR,GROUP SEPARATOR,RECORD SEPARATOR,UNIT SEPARATOR";

/// Its Unicode name.
pub(super) fn name(character: char) -> Option<String> {
    if let Some(name) = unicode_names2::name(character) {
        return Some(name.to_string());
    }
    // Unicode derives these names from the number, and the crate does so only for CJK.
    let is_tangut =
        Script::for_char(character) == Script::Tangut && Ideographic::for_char(character);
    is_tangut.then(|| format!("TANGUT IDEOGRAPH-{:X}", u32::from(character)))
}

/// Its name, or else what it is.
pub(super) fn description(character: char) -> String {
    name(character).unwrap_or_else(|| {
        let alias = CONTROL_ALIASES.split(',').nth(character as usize);
        let other = match (character, GeneralCategory::for_char(character)) {
            ('\x7F', _) => "DELETE",
            ('\u{85}', _) => "NEXT LINE",
            (_, GeneralCategory::Control) => "(control)",
            (_, GeneralCategory::PrivateUse) => "(private use)",
            (_, GeneralCategory::Unassigned) => "(unassigned)",
            _ => "(newer than the list of names)",
        };
        alias.unwrap_or(other).to_owned()
    })
}

pub(super) fn code(character: char) -> String {
    format!("U+{:04X}", u32::from(character))
}

/// Whether a terminal draws it, and does nothing else.
pub(super) fn is_visible(character: char) -> bool {
    escape::is_visible(character) && !DefaultIgnorableCodePoint::for_char(character)
}

/// Text that shows it by itself. A character that would join the one before it gets a dotted
/// circle.
pub(super) fn glyph(character: char) -> Option<String> {
    if !is_visible(character) {
        return None;
    }
    let is_mark = GeneralCategoryGroup::Mark.contains(GeneralCategory::for_char(character));
    let has_no_width = unicode_width::UnicodeWidthChar::width(character) == Some(0);
    Some(if is_mark || has_no_width { format!("◌{character}") } else { character.into() })
}

/// Its script, in words that need no knowledge of Unicode.
pub(super) fn script(character: char) -> &'static str {
    match Script::for_char(character) {
        _ if character.is_ascii() => "ASCII",
        Script::Common => "symbols",
        Script::Inherited => "diacritics",
        Script::Unknown => "no script",
        script => PropertyNamesLong::<Script>::new().get(script).unwrap_or("no script"),
    }
}

/// `text`, with an escape for each character that a terminal would not draw.
pub(super) fn shown(text: &str) -> String {
    let spelled = |it: char| {
        if it == ' ' || is_visible(it) { it.into() } else { it.escape_unicode().to_string() }
    };
    text.chars().map(spelled).collect()
}
