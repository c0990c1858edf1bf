//! What each step makes of one character by itself.

use icu_casemap::CaseMapper;
use icu_locale_core::LanguageIdentifier;

use crate::{
    engine::chars::CharMap,
    map::Builtin,
    stream::Problem,
    unicode::{
        ascii,
        normal::{self, Form},
        special::{is_dash, is_invisible, is_space, is_unwanted_control},
        symbol::{self, Symbol, SymbolSet},
    },
};

#[derive(Clone, Copy)]
pub(crate) enum Change {
    Quotes,
    Spaces,
    Dashes,
    Invisible,
    Controls,
    Unaccent,
    Ascii,
    /// But for a capital sigma, whose lower case depends on its neighbours.
    Lower,
    Upper,
    Fold,
    /// NFD, but for the order of marks from different characters.
    Decompose,
    /// NFKC or NFKD, but for what neighbours do to each other.
    Compatible(Form),
}

/// A change, and the characters that are shielded from it.
pub(crate) struct ChangeMap {
    change: Change,
    kept: SymbolSet,
}

impl ChangeMap {
    /// `kept` shields from the changes that lose something, not from those of case and form.
    pub(crate) fn new(change: Change, kept: &SymbolSet) -> ChangeMap {
        use Change::*;
        let kept = match change {
            Quotes | Spaces | Dashes | Invisible | Controls | Unaccent | Ascii => kept.clone(),
            Lower | Upper | Fold | Decompose | Compatible(_) => SymbolSet::new(),
        };
        ChangeMap { change, kept }
    }

    fn write_character(&self, character: char, out: &mut Vec<u8>) {
        const NO_LANGUAGE: &LanguageIdentifier = &LanguageIdentifier::UNKNOWN;
        let mut buffer = [0; 4];
        let text = &*character.encode_utf8(&mut buffer);
        let case = CaseMapper::new();
        let mut put = |result: &str| out.extend_from_slice(result.as_bytes());
        match self.change {
            Change::Quotes => put(Builtin::straight_quote(character).unwrap_or(text)),
            Change::Spaces => put(if is_space(character) { " " } else { text }),
            Change::Dashes => put(if is_dash(character) { "-" } else { text }),
            Change::Invisible => put(if is_invisible(character) { "" } else { text }),
            Change::Controls => put(if is_unwanted_control(character) { "" } else { text }),
            Change::Unaccent => symbol::push(self.unaccented(character).into(), out),
            Change::Ascii => put(ascii::spell(character)),
            Change::Lower if character == 'Σ' => put(text),
            Change::Lower => put(&case.lowercase_to_string(text, NO_LANGUAGE)),
            Change::Upper => put(&case.uppercase_to_string(text, NO_LANGUAGE)),
            Change::Fold => put(&case.fold_string(text)),
            Change::Decompose => Form::Decomposed.write(text, out),
            Change::Compatible(form) => form.write_compatible(text, out),
        }
    }

    fn unaccented(&self, character: char) -> char {
        let letter = normal::without_accents(character);
        if self.kept.contains(&letter.into()) { letter } else { normal::without_stroke(letter) }
    }
}

impl CharMap for ChangeMap {
    fn write(&self, symbol: Symbol, out: &mut Vec<u8>) -> Result<(), Problem> {
        match char::from_u32(symbol) {
            Some(character) if !self.kept.contains(&symbol) => self.write_character(character, out),
            _ => symbol::push(symbol, out),
        }
        Ok(())
    }

    fn max_growth(&self) -> usize {
        use Change::*;
        match self.change {
            Quotes | Spaces | Dashes | Invisible | Controls | Unaccent => 1,
            Ascii => ascii::MAX_GROWTH,
            Lower => 2,
            Upper | Fold => 3,
            Decompose => Form::MAX_GROWTH,
            Compatible(_) => Form::MAX_COMPATIBLE_GROWTH,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::unicode::case::CaseRole;

    fn result(map: &ChangeMap, character: char) -> String {
        let mut result = Vec::new();
        map.write_character(character, &mut result);
        String::from_utf8(result).unwrap()
    }

    #[test]
    fn no_character_grows_more_than_its_change_says() {
        use Change::*;
        let forms = [Decompose, Compatible(Form::Composed), Compatible(Form::Decomposed)];
        for change in [Unaccent, Ascii, Lower, Upper, Fold].into_iter().chain(forms) {
            let map = ChangeMap::new(change, &SymbolSet::new());
            let growth = |c: char| result(&map, c).len().div_ceil(c.len_utf8());
            assert_eq!(('\0'..=char::MAX).map(growth).max(), Some(map.max_growth()));
        }
    }

    /// So the stage for sigmas may follow the table.
    #[test]
    fn lower_case_keeps_the_role_of_every_character() {
        let map = ChangeMap::new(Change::Lower, &SymbolSet::new());
        for character in '\0'..=char::MAX {
            let lower = result(&map, character);
            let mut roles = lower.chars().map(CaseRole::of);
            assert_eq!(roles.next(), Some(CaseRole::of(character)), "{character:?}");
            assert!(roles.all(|role| role == CaseRole::Ignorable), "{character:?}");
        }
    }
}
