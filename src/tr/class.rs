//! The members of `[:name:]`.

use std::sync::OnceLock;

use icu_casemap::CaseMapper;
use icu_properties::{CodePointMapData, CodePointSetData, props};
use rangemap::RangeInclusiveSet;

use crate::symbol::{Symbol, Symbols, Unit};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Class {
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

const DIGITS: Symbols = 0x30..=0x39;
const CAPITALS: Symbols = 0x41..=0x5A;
const SMALL: Symbols = 0x61..=0x7A;

/// Each class, in the order of the enum, with its name and its members in the C locale.
pub(super) static CLASSES: [(Class, &str, &[Symbols]); 12] = [
    (Class::Alnum, "alnum", &[DIGITS, CAPITALS, SMALL]),
    (Class::Alpha, "alpha", &[CAPITALS, SMALL]),
    (Class::Blank, "blank", &[0x09..=0x09, 0x20..=0x20]),
    (Class::Cntrl, "cntrl", &[0x00..=0x1F, 0x7F..=0x7F]),
    (Class::Digit, "digit", &[DIGITS]),
    (Class::Graph, "graph", &[0x21..=0x7E]),
    (Class::Lower, "lower", &[SMALL]),
    (Class::Print, "print", &[0x20..=0x7E]),
    (Class::Punct, "punct", &[0x21..=0x2F, 0x3A..=0x40, 0x5B..=0x60, 0x7B..=0x7E]),
    (Class::Space, "space", &[0x09..=0x0D, 0x20..=0x20]),
    (Class::Upper, "upper", &[CAPITALS]),
    (Class::Xdigit, "xdigit", &[DIGITS, 0x41..=0x46, 0x61..=0x66]),
];

impl Class {
    pub(super) fn named(name: impl Iterator<Item = Symbol> + Clone) -> Option<Class> {
        let found = CLASSES.iter().find(|class| name.clone().eq(class.1.bytes().map(Symbol::from)));
        found.map(|class| class.0)
    }

    pub(super) fn is_case(self) -> bool {
        matches!(self, Class::Lower | Class::Upper)
    }

    /// The members in ascending order, as ranges: at most about a thousand.
    pub(super) fn members(self, unit: Unit) -> &'static [Symbols] {
        static UNICODE: [OnceLock<Vec<Symbols>>; 12] = [const { OnceLock::new() }; 12];
        match unit {
            Unit::Byte => CLASSES[self as usize].2,
            Unit::Char => UNICODE[self as usize].get_or_init(|| self.unicode_members()),
        }
    }

    /// The POSIX-compatible column of UTS #18, Annex C.
    fn unicode_members(self) -> Vec<Symbols> {
        fn having<P: props::BinaryProperty>() -> Vec<Symbols> {
            CodePointSetData::new::<P>().iter_ranges().collect()
        }
        match self {
            Class::Alnum => [DIGITS].into_iter().chain(having::<props::Alphabetic>()).collect(),
            Class::Alpha => having::<props::Alphabetic>(),
            Class::Blank => having::<props::Blank>(),
            Class::Cntrl => vec![0x00..=0x1F, 0x7F..=0x9F],
            Class::Digit | Class::Xdigit => self.members(Unit::Byte).to_vec(),
            Class::Graph => having::<props::Graph>(),
            Class::Lower => having::<props::Lowercase>(),
            Class::Print => having::<props::Print>(),
            Class::Punct => {
                let group = props::GeneralCategoryGroup::Punctuation;
                let mut members: RangeInclusiveSet<Symbol> =
                    CodePointMapData::<props::GeneralCategory>::new()
                        .iter_ranges_for_group(group.union(props::GeneralCategoryGroup::Symbol))
                        .collect();
                having::<props::Alphabetic>().into_iter().for_each(|range| members.remove(range));
                members.into_iter().collect()
            }
            Class::Space => having::<props::WhiteSpace>(),
            Class::Upper => having::<props::Uppercase>(),
        }
    }

    /// `symbol` in the case of this class, by Unicode's simple mapping.
    pub(super) fn convert(self, symbol: Symbol) -> Symbol {
        let mapper = CaseMapper::new();
        char::from_u32(symbol).map_or(symbol, |c| match self {
            Class::Upper => mapper.simple_uppercase(c).into(),
            _ => mapper.simple_lowercase(c).into(),
        })
    }
}
