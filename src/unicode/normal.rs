//! The normalisation forms of UAX #15, and the accents of Latin and Greek letters.

use std::{collections::BTreeSet, fmt, num::NonZeroU64, ops::RangeInclusive, sync::OnceLock};

use icu_normalizer::{
    ComposingNormalizer, ComposingNormalizerBorrowed, DecomposingNormalizer,
    DecomposingNormalizerBorrowed,
    properties::{
        CanonicalCombiningClassMap, CanonicalComposition, CanonicalDecomposition, Decomposed,
    },
};
use icu_properties::{
    CodePointMapData,
    props::{GeneralCategory, GeneralCategoryGroup, GraphemeClusterBreak as Break, Script},
};

/// NFC or NFD. NFKC and NFKD are these after [`Form::write_compatible`] of each character.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    Composed,
    Decomposed,
}

impl Form {
    /// The most bytes of either form for each byte of text.
    pub(crate) const MAX_GROWTH: usize = 3;

    /// The most bytes of NFKC or NFKD for each byte of text.
    pub(crate) const MAX_COMPATIBLE_GROWTH: usize = 11;

    /// Appends `text` in this form.
    pub(crate) fn write(self, text: &str, out: &mut Vec<u8>) {
        let out = &mut Appender(out);
        let result = match self {
            Form::Composed => ComposingNormalizer::new_nfc().normalize_to(text, out),
            Form::Decomposed => DecomposingNormalizer::new_nfd().normalize_to(text, out),
        };
        result.expect("a vector takes any text");
    }

    /// Appends `text` in NFKC or NFKD.
    pub(crate) fn write_compatible(self, text: &str, out: &mut Vec<u8>) {
        let out = &mut Appender(out);
        let result = match self {
            Form::Composed => ComposingNormalizer::new_nfkc().normalize_to(text, out),
            Form::Decomposed => DecomposingNormalizer::new_nfkd().normalize_to(text, out),
        };
        result.expect("a vector takes any text");
    }

    pub(crate) fn is_normal(self, text: &str) -> bool {
        match self {
            Form::Composed => ComposingNormalizer::new_nfc().is_normalized(text),
            Form::Decomposed => DecomposingNormalizer::new_nfd().is_normalized(text),
        }
    }
}

/// What one character says of whether a text is in a form. It is, if every character `is_normal`,
/// and no `class` but 0 is below the one before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct QuickCheck {
    /// The canonical combining class.
    pub(crate) class: u8,
    /// Whether it is in the form, and cannot be composed with what comes before it.
    pub(crate) is_normal: bool,
    /// Whether the text before it and the text from it on can be normalised apart.
    pub(crate) starts_segment: bool,
}

impl QuickCheck {
    /// The check that most characters have.
    pub(crate) const STABLE: QuickCheck =
        QuickCheck { class: 0, is_normal: true, starts_segment: true };

    pub(crate) fn of(character: char, form: Form) -> QuickCheck {
        let classes = CanonicalCombiningClassMap::new();
        let first = decomposition(character).next().expect("it is never empty");
        let composes_backwards = form == Form::Composed && can_be_second_of_composite(first);
        QuickCheck {
            class: classes.get_u8(character),
            is_normal: !composes_backwards && form.is_normal(character.encode_utf8(&mut [0; 4])),
            starts_segment: !composes_backwards && classes.get_u8(first) == 0,
        }
    }

    pub(crate) fn to_word(self) -> NonZeroU64 {
        let bytes = [0, self.class, self.is_normal.into(), self.starts_segment.into()];
        NonZeroU64::MIN | u64::from(u32::from_le_bytes(bytes))
    }

    #[inline(always)]
    pub(crate) fn from_word(word: u64) -> QuickCheck {
        let [_, class, is_normal, starts_segment, ..] = word.to_le_bytes();
        QuickCheck { class, is_normal: is_normal != 0, starts_segment: starts_segment != 0 }
    }
}

/// The full canonical decomposition.
fn decomposition(character: char) -> impl Iterator<Item = char> {
    DecomposingNormalizer::new_nfd().normalize_iter([character].into_iter())
}

/// ICU4X has no such property, so the composites are taken apart, once. That takes a moment, and
/// so waits for a character that could be one. Each of those continues a grapheme cluster.
fn can_be_second_of_composite(character: char) -> bool {
    static SECONDS: OnceLock<BTreeSet<char>> = OnceLock::new();
    let extends_cluster = matches!(
        CodePointMapData::<Break>::new().get(character),
        Break::Extend | Break::SpacingMark | Break::V | Break::T
    );
    extends_cluster && SECONDS.get_or_init(seconds_of_composites).contains(&character)
}

fn seconds_of_composites() -> BTreeSet<char> {
    let second_of = |composite| match CanonicalDecomposition::new().decompose(composite) {
        Decomposed::Expansion(first, second) => {
            CanonicalComposition::new().compose(first, second).map(|_| second)
        }
        _ => None,
    };
    let mut seconds = BTreeSet::new();
    seconds.extend(MAY_BE_COMPOSITE.into_iter().flatten().filter_map(second_of));
    seconds
}

/// The ranges that have composites. Of Hangul, the first 588 syllables have every vowel and every
/// final consonant. A test tries the other code points.
const MAY_BE_COMPOSITE: [RangeInclusive<char>; 3] =
    ['\u{C0}'..='\u{33FF}', '\u{AC00}'..='\u{AE4B}', '\u{10000}'..='\u{16FFF}'];

/// Unicode's block of combining diacritical marks.
pub(crate) const ACCENTS: RangeInclusive<char> = '\u{300}'..='\u{36F}';

pub(crate) fn is_latin_or_greek_letter(character: char) -> bool {
    let script = CodePointMapData::<Script>::new().get(character);
    let category = CodePointMapData::<GeneralCategory>::new().get(character);
    matches!(script, Script::Latin | Script::Greek)
        && GeneralCategoryGroup::Letter.contains(category)
}

/// A Latin or Greek letter without the accents of its decomposition. Any other character stays.
pub(crate) fn without_accents(character: char) -> char {
    if !is_latin_or_greek_letter(character) {
        return character;
    }
    // Such a letter decomposes into one letter, and then only accents.
    let mut parts = decomposition(character);
    let letter = parts.next().expect("it is never empty");
    if parts.any(|part| ACCENTS.contains(&part)) { letter } else { character }
}

/// The plain form of the letters that look accented, but have no decomposition.
pub(crate) fn without_stroke(character: char) -> char {
    let mut pairs = "øłđħŧıØŁĐĦŦ".chars().zip("oldhtiOLDHT".chars());
    pairs.find(|&(stroked, _)| stroked == character).map_or(character, |(_, plain)| plain)
}

/// Lets ICU4X write its text to a vector of bytes. No write to it fails.
pub(super) struct Appender<'a>(pub(super) &'a mut Vec<u8>);

impl fmt::Write for Appender<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.extend_from_slice(text.as_bytes());
        Ok(())
    }
}

/// The tone marks of Vietnamese, which Windows-1258 has as characters of their own.
pub(crate) const TONES: [char; 5] = ['\u{300}', '\u{301}', '\u{303}', '\u{309}', '\u{323}'];

/// `ế` gives `ê` and the acute accent.
pub(crate) fn without_tone(character: char) -> Option<(char, char)> {
    let parts = || DecomposingNormalizerBorrowed::new_nfd().normalize_iter([character].into_iter());
    let tone = parts().last().filter(|last| TONES.contains(last));
    // The dot below is sorted before the circumflex and the breve.
    let tone = tone.or_else(|| parts().find(|&part| part == '\u{323}'))?;
    let others = parts().filter(|&part| part != tone);
    let mut composed = ComposingNormalizerBorrowed::new_nfc().normalize_iter(others);
    let letter = composed.next()?;
    composed.next().is_none().then_some((letter, tone))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_second_of_every_composite_is_known() {
        let mut composites = 0;
        for composite in '\0'..=char::MAX {
            if let Decomposed::Expansion(first, second) =
                CanonicalDecomposition::new().decompose(composite)
                && CanonicalComposition::new().compose(first, second).is_some()
            {
                assert!(can_be_second_of_composite(second), "{composite:?}");
                composites += 1;
            }
        }
        assert!(composites > 12_000, "{composites}");
    }
}
