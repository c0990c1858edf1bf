//! The members of `[:name:]`.

use std::sync::OnceLock;

use icu_properties::{CodePointSetData, props};

use super::{
    case::Case,
    property,
    symbol::{SymbolRange, Unit},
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
    let mut members = property::in_group(group);
    for letters in having::<props::Alphabetic>() {
        members.remove(letters);
    }
    members.into_iter().collect()
}
