//! Writing one text with the capitals of another.

use bstr::ByteSlice;
use icu_casemap::{CaseMapper, options::TitlecaseOptions};
use icu_locale_core::LanguageIdentifier;
use icu_properties::props::{BinaryProperty, Cased, Lowercase, Uppercase};
use writeable::Writeable;

use super::{appender::Appender, utf8};

/// Which characters of a text are to be in upper case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Capitals {
    All,
    First,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Letter {
    Upper,
    Lower,
    /// Such as `ǅ`.
    Title,
}

impl Letter {
    /// `None` if `character` has no case.
    fn of(character: char) -> Option<Letter> {
        match character {
            'A'..='Z' => Some(Letter::Upper),
            'a'..='z' => Some(Letter::Lower),
            _ if character.is_ascii() => None,
            _ if Lowercase::for_char(character) => Some(Letter::Lower),
            _ if Uppercase::for_char(character) => Some(Letter::Upper),
            _ => Cased::for_char(character).then_some(Letter::Title),
        }
    }
}

impl Capitals {
    /// The most bytes of upper case for each byte of a character.
    pub(crate) const MAX_GROWTH: usize = 3;

    /// `None` if `model` neither is in capitals nor starts with one. A single one is a start.
    pub(crate) fn of(model: &[u8]) -> Option<Capitals> {
        let letters = || model.chars().filter_map(Letter::of);
        let has_no_lower = letters().all(|letter| letter != Letter::Lower);
        if has_no_lower && letters().filter(|&letter| letter == Letter::Upper).count() >= 2 {
            return Some(Capitals::All);
        }
        (letters().next() == Some(Letter::Upper)).then_some(Capitals::First)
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
