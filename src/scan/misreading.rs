//! Finding out that a whole text is one code page that was read as another, such as `Çàâòðà` for
//! `Завтра`. A sample of its words is turned back into bytes, and the guess is asked about those.

use super::damage::Example;
use crate::{
    decode::{Decoding, OnInvalid},
    encoding::{Encoding, Repertoire, Scheme},
    probe::guess::{Guesser, Reading, is_ordinary, words},
    unicode::special::is_punctuation,
};

/// The pages that programs have taken for granted, the commonest first.
const WRONG_PAGES: [Encoding; 9] = [
    Encoding::WINDOWS_1252,
    Encoding::ISO_8859_1,
    Encoding::WINDOWS_1251,
    Encoding::WINDOWS_1250,
    Encoding::KOI8_R,
    Encoding::IBM866,
    Encoding::CP437,
    Encoding::CP850,
    Encoding::MACINTOSH,
];

/// A page has at most so many characters beyond ASCII.
pub(super) const MAX_CHARS: usize = 128;

/// How many characters a misreading must have changed. The guess lacks many languages, and takes a
/// few right words of Turkmen or Kurdish for misread Turkish or Latvian. So where the words are
/// well formed, it must have changed many, and several different small letters.
const ENOUGH_IF_MALFORMED: u64 = 3;
const ENOUGH: u64 = 8;
const ENOUGH_LETTERS: usize = 3;

const MAX_EXAMPLE_CHARS: usize = 14;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Misreading {
    /// The page that the text was read in, and the encoding that it had.
    pub(crate) wrong: Encoding,
    pub(crate) right: Encoding,
    pub(crate) example: Example,
    /// The characters of the right text, as far as they are known.
    pub(crate) revealed: Vec<char>,
}

/// The word around `text[offset]`. Of a long one, only the start is of use: an East Asian encoding
/// has no spaces, and can be read only from there.
pub(super) fn word_at(text: &[u8], offset: usize) -> &[u8] {
    let word = words::word_at(text, offset);
    if text[..word.start].last().is_none_or(u8::is_ascii) { &text[word] } else { &[] }
}

impl Misreading {
    /// `counts` has each character of a text that is beyond ASCII. `words` is the text's sample,
    /// with spaces between them.
    pub(super) fn find(counts: &[(char, u64)], words: &str) -> Option<Misreading> {
        // The guess costs far more than the scan of a short file, so it is not asked in vain.
        let may_be_proven = if has_malformed(words) { is_enough_if_malformed } else { is_enough };
        if counts.len() > MAX_CHARS || !may_be_proven(counts) || is_ordinary(words) {
            return None;
        }
        let characters = String::from_iter(counts.iter().map(|&(character, _)| character));
        let (wrong, right) = mixed_up_encodings(&characters, words)?;
        let recoded = |text| decoded(&encoded(text, wrong)?, right);
        let right_words = recoded(words)?;
        let revealed =
            if right.is_single_byte() { recoded(&characters)? } else { right_words.clone() };

        let mut as_repaired = revealed.chars();
        let is_changed = |(character, _): &(char, u64)| {
            !right.is_single_byte() || as_repaired.next() != Some(*character)
        };
        let changed = Vec::from_iter(counts.iter().copied().filter(is_changed));
        let is_proven = match has_malformed(words) {
            true => is_enough_if_malformed(&changed),
            false => is_enough(&changed) && !has_malformed(&right_words),
        };

        let mut pairs = words.split(' ').zip(right_words.split(' '));
        let (garbled, repaired) = pairs.find(|(garbled, repaired)| garbled != repaired)?;
        let start_of = |word: &str| word.chars().take(MAX_EXAMPLE_CHARS).collect();
        let example = Example { garbled: start_of(garbled), repaired: start_of(repaired) };
        is_proven.then(|| Misreading {
            wrong,
            right,
            example,
            revealed: revealed.chars().collect(),
        })
    }
}

fn total(wrong_chars: &[(char, u64)]) -> u64 {
    wrong_chars.iter().map(|(_, count)| count).sum()
}

fn is_enough_if_malformed(wrong_chars: &[(char, u64)]) -> bool {
    total(wrong_chars) >= ENOUGH_IF_MALFORMED
}

fn is_enough(wrong_chars: &[(char, u64)]) -> bool {
    let small_letters = wrong_chars.iter().filter(|(character, _)| character.is_lowercase());
    total(wrong_chars) >= ENOUGH && small_letters.count() >= ENOUGH_LETTERS
}

/// The page that the text was read in, and the encoding that the guess is then sure of.
fn mixed_up_encodings(characters: &str, words: &str) -> Option<(Encoding, Encoding)> {
    let possible = WRONG_PAGES.into_iter().filter(|&page| encoded(characters, page).is_some());
    // In one page or another, many a right word is a word of some other language.
    let tries = if has_malformed(words) { WRONG_PAGES.len() } else { 1 };
    let (wrong, guess) = possible
        .take(tries)
        .filter_map(|wrong| {
            // A right text is far commoner than a misread one.
            let mut guesser = Guesser::new();
            guesser.presumed = Some(wrong);
            // Without a line end, many a sample would look like EBCDIC.
            Some((wrong, guesser.guess(&encoded(&format!("{words}\n"), wrong)?)))
        })
        .find(|(_, guess)| guess.sure().is_some())?;
    let right = guess.sure()?.encoding();
    let is_legacy = matches!(right.scheme(), Scheme::CodePage(_) | Scheme::EastAsian(_));
    // The repair of mojibake sees to UTF-8, and to Windows-1252 that was read as Latin-1.
    let is_mojibake =
        !is_legacy || (wrong, right) == (Encoding::ISO_8859_1, Encoding::WINDOWS_1252);
    (!guess.confirms(wrong) && !is_mojibake && right.reads_ascii()).then_some((wrong, right))
}

fn has_malformed(words: &str) -> bool {
    words.split(' ').any(is_malformed)
}

/// Whether no language that has ASCII's letters would spell `word`: it has hardly any of them, or
/// has a sign, a capital or another script inside it.
fn is_malformed(word: &str) -> bool {
    let beyond_ascii = word.chars().filter(|character| !character.is_ascii()).count();
    let is_foreign = |it: char| {
        !it.is_ascii() && !is_punctuation(it) && !matches!(it, 'À'..='Ö' | 'Ø'..='ö' | 'ø'..='ſ')
    };
    let is_odd_pair = |(first, second): (char, char)| {
        first.is_ascii_alphabetic() && is_foreign(second)
            || second.is_ascii_alphabetic() && is_foreign(first)
            || first.is_lowercase()
                && second.is_uppercase()
                && !(first.is_ascii() && second.is_ascii())
    };
    beyond_ascii >= 4 && 4 * beyond_ascii >= 3 * word.chars().count()
        || word.chars().zip(word.chars().skip(1)).any(is_odd_pair)
}

fn encoded(text: &str, page: Encoding) -> Option<Vec<u8>> {
    let Scheme::CodePage(page) = page.scheme() else { return None };
    let repertoire = Repertoire::of_page(page);
    let mut bytes = Vec::new();
    text.chars().try_for_each(|character| repertoire.write(character, &mut bytes))?;
    Some(bytes)
}

/// The end of a long word may be half a character, so that is left out.
fn decoded(bytes: &[u8], encoding: Encoding) -> Option<String> {
    let invalid = if encoding.is_single_byte() { OnInvalid::Error } else { OnInvalid::Drop };
    let decoding = Decoding { invalid, ..Decoding::STRICT }.with_reading(Reading::of(encoding));
    String::from_utf8(decoding.compile().apply(bytes).ok()?).ok()
}
