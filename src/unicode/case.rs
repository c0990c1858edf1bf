//! Upper and lower case.

use icu_casemap::CaseMapper;
use icu_properties::{
    CodePointSetData,
    props::{CaseIgnorable, Cased},
};

use super::symbol::Symbol;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Case {
    Lower,
    Upper,
}

impl Case {
    /// `symbol` in this case, by Unicode's simple mapping.
    pub(crate) fn convert(self, symbol: Symbol) -> Symbol {
        let Some(character) = char::from_u32(symbol) else { return symbol };
        let mapper = CaseMapper::new();
        match self {
            Case::Lower => mapper.simple_lowercase(character).into(),
            Case::Upper => mapper.simple_uppercase(character).into(),
        }
    }
}

/// What a character is to a sigma near it, which is final if it follows a cased letter and none
/// follows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CaseRole {
    Cased,
    /// It is looked past, as an accent or an apostrophe is.
    Ignorable,
    Other,
}

impl CaseRole {
    pub(crate) fn of(character: char) -> CaseRole {
        if CodePointSetData::new::<CaseIgnorable>().contains(character) {
            CaseRole::Ignorable
        } else if CodePointSetData::new::<Cased>().contains(character) {
            CaseRole::Cased
        } else {
            CaseRole::Other
        }
    }
}
