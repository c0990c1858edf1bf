//! The stop for an input whose encoding is not sure. Nothing lifts it but naming the encoding.

use std::fmt;

use icu_properties::props::{EnumeratedProperty, GeneralCategory, GeneralCategoryGroup};

use crate::{
    cli::files::guard::{Cause, fix_for},
    probe::{
        Content,
        guess::{Candidate, Guess, Reach, Reading, Stray},
    },
};

#[derive(Debug, thiserror::Error)]
pub(crate) struct Unsure {
    guess: Box<Guess>,
    /// How the start of a stream has been read, if the guess is sure of another way.
    too_late_after: Option<Reading>,
}

impl Unsure {
    pub(super) fn new(guess: &Guess) -> Unsure {
        Unsure { guess: Box::new(guess.clone()), too_late_after: None }
    }

    pub(super) fn too_late(guess: &Guess, current: Reading) -> Unsure {
        Unsure { too_late_after: Some(current), ..Unsure::new(guess) }
    }
}

impl fmt::Display for Unsure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.guess.content, self.too_late_after, self.guess.candidates()) {
            (Content::Format(format), ..) => {
                write!(f, "this is binary {format} data, not text; {}", fix_for(format))
            }
            (Content::Iso2022Kr, ..) => Cause::Iso2022Kr.fmt(f),
            (.., []) => f.write_str(
                "this looks like binary data; if it is text, name its encoding with --from",
            ),
            (_, Some(earlier), [sure, ..]) => write!(
                f,
                "this proves to be {}, but its start has been written as for {earlier}; \
                 run it again with {}, or from a file",
                sure.reading,
                option_for(sure.reading),
            ),
            (_, None, candidates) => {
                f.write_str(
                    "the encoding is not sure; name the one whose words look right, \
                     or give the language with --from auto:LANG",
                )?;
                let options = Vec::from_iter(candidates.iter().map(|it| option_for(it.reading)));
                let width = options.iter().map(String::len).max().unwrap_or(0);
                let mut rows = options.iter().zip(candidates);
                rows.try_for_each(|(option, it)| {
                    write!(f, "\n  {option:width$}  {}", shown_words(it))
                })
            }
        }
    }
}

/// The option that reads an input so.
pub(crate) fn option_for(reading: Reading) -> String {
    match reading.stray {
        Some(Stray { page, reach: Reach::Byte }) => format!("--stray {page}"),
        Some(Stray { page, reach: Reach::Line }) => format!("--stray-lines {page}"),
        None => format!("--from {}", reading.encoding),
    }
}

/// The words of a candidate, in which nothing can act on the terminal.
pub(crate) fn shown_words(candidate: &Candidate) -> String {
    // Accents and vowel signs are not escaped, since the words are there to be read.
    let shown = |character: char| match GeneralCategory::for_char(character) {
        category if GeneralCategoryGroup::Other.contains(category) => {
            character.escape_unicode().to_string()
        }
        GeneralCategory::LineSeparator | GeneralCategory::ParagraphSeparator => " ".to_owned(),
        _ => character.to_string(),
    };
    candidate.words().join(" ").chars().map(shown).collect()
}
