//! The members of `\p{NAME}` and `\P{NAME}`.

use icu_properties::{
    CodePointMapData, CodePointSetData, CodePointSetDataBorrowed, PropertyParser,
    props::{self, BinaryProperty, GeneralCategory, GeneralCategoryGroup, Script},
};

use super::symbol::{ASCII, CHARACTERS, SymbolSet};

/// The characters that have the property `name`. Case, spaces, `-` and `_` do not count in it.
pub(crate) fn members(name: &str) -> Option<SymbolSet> {
    let members = match name.split_once('=') {
        None => of_category(name).or_else(|| of_script(name)).or_else(|| of_binary(name)),
        Some((kind, value)) => match &*normalize(kind.as_bytes()) {
            b"gc" | b"generalcategory" => of_category(value),
            b"sc" | b"script" => of_script(value),
            _ => None,
        },
    }?;
    // Unicode gives properties to the surrogates too, which are no characters.
    Some(members.intersection(&CHARACTERS.into()).collect())
}

/// The characters that are not among `members`. Stray bytes are none.
pub(crate) fn other_characters(members: &SymbolSet) -> SymbolSet {
    CHARACTERS.iter().flat_map(|part| members.gaps(part)).collect()
}

fn of_category(name: &str) -> Option<SymbolSet> {
    PropertyParser::<GeneralCategoryGroup>::new().get_loose(name).map(in_group)
}

pub(super) fn in_group(group: GeneralCategoryGroup) -> SymbolSet {
    CodePointMapData::<GeneralCategory>::new().iter_ranges_for_group(group).collect()
}

fn of_script(name: &str) -> Option<SymbolSet> {
    let script = PropertyParser::<Script>::new().get_loose(name)?;
    Some(CodePointMapData::<Script>::new().iter_ranges_for_value(script).collect())
}

fn of_binary(name: &str) -> Option<SymbolSet> {
    let name = normalize(name.as_bytes());
    match &*name {
        // UTS #18 adds these three to the properties of the Unicode Character Database.
        b"any" => Some(CHARACTERS.into()),
        b"ascii" => Some([ASCII].into()),
        b"assigned" => Some(other_characters(&in_group(GeneralCategoryGroup::Unassigned))),
        b"space" => of_binary("White_Space"),
        _ => Some(find_binary(&name)?.iter_ranges().collect()),
    }
}

fn normalize(name: &[u8]) -> Vec<u8> {
    name.iter().filter(|byte| !b" -_".contains(byte)).map(u8::to_ascii_lowercase).collect()
}

/// ICU4X finds a binary property only by its exact name.
fn find_binary(normalized_name: &[u8]) -> Option<CodePointSetDataBorrowed<'static>> {
    fn if_named<P: BinaryProperty>(name: &[u8]) -> Option<CodePointSetDataBorrowed<'static>> {
        let is_named = normalize(P::NAME) == name || normalize(P::SHORT_NAME) == name;
        is_named.then(CodePointSetData::new::<P>)
    }
    macro_rules! first_of {
        ($($property:ident)*) => {
            None$(.or_else(|| if_named::<props::$property>(normalized_name)))*
        };
    }
    first_of! {
        Alnum Alphabetic AsciiHexDigit BidiControl BidiMirrored Blank CaseIgnorable Cased
        ChangesWhenCasefolded ChangesWhenCasemapped ChangesWhenLowercased ChangesWhenNfkcCasefolded
        ChangesWhenTitlecased ChangesWhenUppercased Dash DefaultIgnorableCodePoint Deprecated
        Diacritic Emoji EmojiComponent EmojiModifier EmojiModifierBase EmojiPresentation
        ExtendedPictographic Extender FullCompositionExclusion Graph GraphemeBase GraphemeExtend
        GraphemeLink HexDigit Hyphen IdCompatMathContinue IdCompatMathStart IdContinue IdStart
        Ideographic IdsBinaryOperator IdsTrinaryOperator IdsUnaryOperator JoinControl
        LogicalOrderException Lowercase Math ModifierCombiningMark NoncharacterCodePoint
        PatternSyntax PatternWhiteSpace PrependedConcatenationMark Print QuotationMark Radical
        RegionalIndicator SentenceTerminal SoftDotted TerminalPunctuation UnifiedIdeograph Uppercase
        VariationSelector WhiteSpace Xdigit XidContinue XidStart
    }
}
