//! Upper and lower case.

use icu_casemap::CaseMapper;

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
