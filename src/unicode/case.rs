//! Upper and lower case: converting one character, folding, and writing one text with the capitals
//! of another.

use std::sync::LazyLock;

use bstr::ByteSlice;
use icu_casemap::{CaseMapper, options::TitlecaseOptions};
use icu_locale_core::LanguageIdentifier;
use icu_properties::{
    CodePointSetData,
    props::{BinaryProperty, CaseIgnorable, Cased, Lowercase, Uppercase},
};
use writeable::Writeable;

use super::{normal::Appender, symbol::Symbol, utf8};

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
    /// A sigma looks past the character, as it does past an accent or an apostrophe.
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

/// The most bytes of a character for each byte of its folding: the Kelvin sign becomes `k`.
pub(crate) const MAX_SHRINK: usize = 3;

/// The foldings of the characters of one or two bytes.
static FIRST_FOLDINGS: LazyLock<Vec<char>> =
    LazyLock::new(|| ('\0'..='\u{7FF}').map(look_up_folding).collect());

/// The one character that stands for all that simple case folding makes equal to `character`. It is
/// never longer than `character`, so a folded key stays within the limit.
#[inline]
pub(crate) fn fold(character: char) -> char {
    FIRST_FOLDINGS.get(character as usize).copied().unwrap_or_else(|| look_up_folding(character))
}

/// Unicode folds `Ⱥ` to `ⱥ`, which has a byte more. Here both become `Ⱥ`.
fn look_up_folding(character: char) -> char {
    let mapper = CaseMapper::new();
    let folded = mapper.simple_fold(character);
    let upper = mapper.simple_uppercase(folded);
    let is_shorter_equal =
        upper.len_utf8() < folded.len_utf8() && mapper.simple_fold(upper) == folded;
    if is_shorter_equal { upper } else { folded }
}

/// Puts the folding of `text` in the place of what `folded` holds.
pub(crate) fn fold_into(text: &[u8], folded: &mut Vec<u8>) {
    folded.clear();
    if text.is_ascii() {
        folded.extend(text.iter().map(u8::to_ascii_lowercase));
        return;
    }
    for chunk in text.utf8_chunks() {
        for character in chunk.valid().chars() {
            folded.extend_from_slice(fold(character).encode_utf8(&mut [0; 4]).as_bytes());
        }
        folded.extend_from_slice(chunk.invalid());
    }
}

/// For each byte, whether it is the first of a character beyond ASCII that folding may change.
pub(crate) fn cased_leads() -> [bool; 256] {
    let mut leads = [false; 256];
    let cased = CodePointSetData::new::<Cased>().iter_ranges().flatten().filter_map(char::from_u32);
    for character in cased.filter(|character| !character.is_ascii()) {
        leads[usize::from(character.encode_utf8(&mut [0; 4]).as_bytes()[0])] = true;
    }
    leads
}

/// Which characters of a text are to be in upper case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Capitals {
    All,
    First,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum LetterCase {
    Upper,
    Lower,
    /// A letter such as `ǅ`.
    Title,
}

impl LetterCase {
    /// `None` if `character` has no case.
    fn of(character: char) -> Option<LetterCase> {
        match character {
            'A'..='Z' => Some(LetterCase::Upper),
            'a'..='z' => Some(LetterCase::Lower),
            _ if character.is_ascii() => None,
            _ if Lowercase::for_char(character) => Some(LetterCase::Lower),
            _ if Uppercase::for_char(character) => Some(LetterCase::Upper),
            _ => Cased::for_char(character).then_some(LetterCase::Title),
        }
    }
}

impl Capitals {
    /// The most bytes of upper case for each byte of a character.
    pub(crate) const MAX_GROWTH: usize = 3;

    /// The capitals of `model`, or `None` if it neither is in capitals nor starts with one. A model
    /// with a single capital counts as starting with one.
    pub(crate) fn of(model: &[u8]) -> Option<Capitals> {
        let letters = || model.chars().filter_map(LetterCase::of);
        let has_no_lower = letters().all(|letter| letter != LetterCase::Lower);
        if has_no_lower && letters().filter(|&letter| letter == LetterCase::Upper).count() >= 2 {
            return Some(Capitals::All);
        }
        (letters().next() == Some(LetterCase::Upper)).then_some(Capitals::First)
    }

    /// Appends `text`, by the full mapping. Bytes that are not UTF-8 stay.
    pub(crate) fn write(self, text: &[u8], out: &mut Vec<u8>) {
        match self {
            Capitals::All => write_upper(text, out),
            Capitals::First => {
                let (first, rest) = text.split_at(utf8::first_char(text).len());
                write_title(first, out);
                out.extend_from_slice(rest);
            }
        }
    }
}

/// Title case is the form of a letter at the start of a word: `ǅ` for `ǆ`, and `Fi` for `ﬁ`.
fn write_title(letter: &[u8], out: &mut Vec<u8>) {
    match str::from_utf8(letter) {
        Ok(letter) if !letter.is_ascii() => {
            let title = CaseMapper::new().titlecase_segment_with_only_case_data(
                letter,
                &LanguageIdentifier::UNKNOWN,
                TitlecaseOptions::default(),
            );
            title.write_to(&mut Appender(out)).expect("memory takes any text");
        }
        _ => write_upper(letter, out),
    }
}

fn write_upper(text: &[u8], out: &mut Vec<u8>) {
    if text.is_ascii() {
        out.extend(text.iter().map(u8::to_ascii_uppercase));
        return;
    }
    for chunk in <[u8]>::utf8_chunks(text) {
        let upper = CaseMapper::new().uppercase(chunk.valid(), &LanguageIdentifier::UNKNOWN);
        upper.write_to(&mut Appender(out)).expect("memory takes any text");
        out.extend_from_slice(chunk.invalid());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    use crate::unicode::word::is_word_character;

    #[test]
    fn it_makes_equal_what_unicode_does_and_keeps_what_a_search_relies_on() {
        let unicode = |character| CaseMapper::new().simple_fold(character);
        let leads = cased_leads();
        for character in '\0'..=char::MAX {
            let folded = fold(character);
            assert_eq!(unicode(folded), unicode(character));
            assert_eq!(fold(unicode(character)), folded);
            assert!(folded.len_utf8() <= character.len_utf8());
            assert!(character.len_utf8() <= MAX_SHRINK * folded.len_utf8());
            assert_eq!(is_word_character(folded), is_word_character(character));
            let lead = character.to_string().as_bytes()[0];
            assert!(folded == character || lead.is_ascii() || leads[usize::from(lead)]);
        }
    }
}
