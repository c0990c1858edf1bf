//! The members of `[:name:]`, `\p{NAME}` and `\P{NAME}`.

use std::sync::OnceLock;

use icu_properties::{
    CodePointMapData, CodePointSetData, CodePointSetDataBorrowed, PropertyParser,
    props::{self, BinaryProperty, GeneralCategory, GeneralCategoryGroup, Script},
};

use super::{
    case::Case,
    symbol::{ASCII, CHARACTERS, SymbolRange, SymbolSet, Unit},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    Alnum,
    Alpha,
    Blank,
    Cntrl,
    Digit,
    Graph,
    Lower,
    Print,
    Punct,
    Space,
    Upper,
    Xdigit,
}

const DIGITS: SymbolRange = 0x30..=0x39;
const CAPITALS: SymbolRange = 0x41..=0x5A;
const SMALL_LETTERS: SymbolRange = 0x61..=0x7A;

impl Class {
    /// Every class, with its name.
    pub(crate) const NAMES: [(&str, Class); 12] = [
        ("alnum", Class::Alnum),
        ("alpha", Class::Alpha),
        ("blank", Class::Blank),
        ("cntrl", Class::Cntrl),
        ("digit", Class::Digit),
        ("graph", Class::Graph),
        ("lower", Class::Lower),
        ("print", Class::Print),
        ("punct", Class::Punct),
        ("space", Class::Space),
        ("upper", Class::Upper),
        ("xdigit", Class::Xdigit),
    ];

    pub(crate) fn of_case(case: Case) -> Class {
        match case {
            Case::Lower => Class::Lower,
            Case::Upper => Class::Upper,
        }
    }

    /// The case, for `[:lower:]` and `[:upper:]`.
    pub(crate) fn case(self) -> Option<Case> {
        match self {
            Class::Lower => Some(Case::Lower),
            Class::Upper => Some(Case::Upper),
            _ => None,
        }
    }

    /// The members in ascending order, as ranges: at most about a thousand.
    pub(crate) fn members(self, unit: Unit) -> &'static [SymbolRange] {
        static UNICODE: [OnceLock<Vec<SymbolRange>>; Class::NAMES.len()] =
            [const { OnceLock::new() }; _];
        match unit {
            Unit::Byte => self.ascii_members(),
            Unit::Char => UNICODE[self as usize].get_or_init(|| self.unicode_members()),
        }
    }

    /// The members in the C locale.
    fn ascii_members(self) -> &'static [SymbolRange] {
        match self {
            Class::Alnum => &[DIGITS, CAPITALS, SMALL_LETTERS],
            Class::Alpha => &[CAPITALS, SMALL_LETTERS],
            Class::Blank => &[0x09..=0x09, 0x20..=0x20],
            Class::Cntrl => &[0x00..=0x1F, 0x7F..=0x7F],
            Class::Digit => &[DIGITS],
            Class::Graph => &[0x21..=0x7E],
            Class::Lower => &[SMALL_LETTERS],
            Class::Print => &[0x20..=0x7E],
            Class::Punct => &[0x21..=0x2F, 0x3A..=0x40, 0x5B..=0x60, 0x7B..=0x7E],
            Class::Space => &[0x09..=0x0D, 0x20..=0x20],
            Class::Upper => &[CAPITALS],
            Class::Xdigit => &[DIGITS, 0x41..=0x46, 0x61..=0x66],
        }
    }

    /// The POSIX-compatible column of UTS #18, Annex C.
    fn unicode_members(self) -> Vec<SymbolRange> {
        match self {
            Class::Alnum => [DIGITS].into_iter().chain(having::<props::Alphabetic>()).collect(),
            Class::Alpha => having::<props::Alphabetic>(),
            Class::Blank => having::<props::Blank>(),
            Class::Cntrl => vec![0x00..=0x1F, 0x7F..=0x9F],
            Class::Digit | Class::Xdigit => self.ascii_members().to_vec(),
            Class::Graph => having::<props::Graph>(),
            Class::Lower => having::<props::Lowercase>(),
            Class::Print => having::<props::Print>(),
            Class::Punct => punctuation(),
            Class::Space => having::<props::WhiteSpace>(),
            Class::Upper => having::<props::Uppercase>(),
        }
    }
}

fn having<P: props::BinaryProperty>() -> Vec<SymbolRange> {
    CodePointSetData::new::<P>().iter_ranges().collect()
}

/// Unicode's punctuation, and those of its symbols that are not alphabetic.
fn punctuation() -> Vec<SymbolRange> {
    use props::GeneralCategoryGroup;

    let group = GeneralCategoryGroup::Punctuation.union(GeneralCategoryGroup::Symbol);
    let mut members = in_group(group);
    for letters in having::<props::Alphabetic>() {
        members.remove(letters);
    }
    members.into_iter().collect()
}

/// The characters that have the property `name`. Case, spaces, `-` and `_` do not count in it.
pub(crate) fn property_members(name: &str) -> Option<SymbolSet> {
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

fn in_group(group: GeneralCategoryGroup) -> SymbolSet {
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
