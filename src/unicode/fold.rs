//! Simple case folding, to the shortest of the characters that are equal by it.

use std::sync::LazyLock;

use icu_casemap::CaseMapper;
use icu_properties::{CodePointSetData, props::Cased};

/// The most bytes of a character for each byte of its folding: the Kelvin sign becomes `k`.
pub(crate) const MAX_SHRINK: usize = 3;

/// For the characters of one or two bytes.
static FIRST: LazyLock<Vec<char>> = LazyLock::new(|| ('\0'..='\u{7FF}').map(look_up).collect());

/// The same for all characters that simple case folding makes equal. It is never longer than
/// `character`, so a folded key stays within the limit.
#[inline]
pub(crate) fn fold(character: char) -> char {
    FIRST.get(character as usize).copied().unwrap_or_else(|| look_up(character))
}

/// Unicode folds `Ⱥ` to `ⱥ`, which has a byte more. Here both become `Ⱥ`.
fn look_up(character: char) -> char {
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
