//! Finding out that a whole text is one code page that was read as another, such as `Çàâòðà` for
//! `Завтра`. A sample of its words is turned back into bytes, and the guess is asked about those.

use super::report::Example;
use crate::{
    decode::{Decoding, OnInvalid},
    encoding::{Encoding, Scheme},
    probe::guess::{Guesser, Reading, is_ordinary},
    unicode::utf8,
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

/// The most bytes of a word that the sample takes.
const MAX_WORD: usize = 256;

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

/// The word around `text[offset]`, or its start if it is long. An East Asian encoding has no spaces,
/// and can be read only from there. Its second bytes may be any ASCII from `@` up, or a digit.
pub(super) fn word_at(text: &[u8], offset: usize) -> &[u8] {
    let is_in_word = |byte: &&u8| matches!(byte, b'0'..=b'9' | b'@'..=0xF4);
    let before = text[..offset].iter().rev().take(MAX_WORD).take_while(is_in_word).count();
    if before == MAX_WORD {
        return &[];
    }
    let rest = utf8::whole_prefix(&text[offset - before..], MAX_WORD);
    &rest[..rest.iter().take_while(is_in_word).count()]
}

impl Misreading {
    /// `characters` are all those of a text beyond ASCII, and `words` its sample, with spaces between them.
    pub(super) fn find(characters: &str, words: &str) -> Option<Misreading> {
        if characters.chars().nth(MAX_CHARS).is_some() || is_ordinary(words) {
            return None;
        }
        for wrong in WRONG_PAGES {
            let Some(all_bytes) = encoded(characters, wrong) else { continue };
            // Without a line end, many a sample would look like EBCDIC.
            let bytes = encoded(&format!("{words}\n"), wrong)?;
            // A right text is far commoner than a misread one.
            let mut guesser = Guesser::new();
            guesser.presumed = Some(wrong);
            let guess = guesser.guess(&bytes);
            let Some(sure) = guess.sure() else { continue };
            // UTF-8, and Windows-1252 as Latin-1, are for the repair of mojibake.
            let right = sure.encoding();
            if guess.confirms(wrong)
                || !is_legacy(right)
                || (wrong, right) == (Encoding::ISO_8859_1, Encoding::WINDOWS_1252)
            {
                return None;
            }
            let right_words = decoded(&bytes, right)?;
            let revealed = if right.is_single_byte() {
                decoded(&all_bytes, right)?
            } else {
                right_words.clone()
            };
            let (garbled, repaired) =
                words.split(' ').zip(right_words.split([' ', '\n'])).find(|(a, b)| a != b)?;
            let start_of = |word: &str| word.chars().take(MAX_EXAMPLE_CHARS).collect();
            let example = Example { garbled: start_of(garbled), repaired: start_of(repaired) };
            return Some(Misreading {
                wrong,
                right,
                example,
                revealed: revealed.chars().collect(),
            });
        }
        None
    }
}

fn is_legacy(encoding: Encoding) -> bool {
    matches!(encoding.scheme(), Scheme::CodePage(_) | Scheme::EastAsian(_))
        && encoding.reads_ascii()
}

fn encoded(text: &str, page: Encoding) -> Option<Vec<u8>> {
    let Scheme::CodePage(page) = page.scheme() else { return None };
    let by_byte = page.characters();
    text.chars()
        .map(|character| (0..=u8::MAX).find(|&byte| by_byte[usize::from(byte)] == Some(character)))
        .collect()
}

/// The end of a long word may be half a character, so that is left out.
fn decoded(bytes: &[u8], encoding: Encoding) -> Option<String> {
    let invalid = if encoding.is_single_byte() { OnInvalid::Error } else { OnInvalid::Drop };
    let decoding = Decoding { invalid, ..Decoding::STRICT }.with_reading(Reading::of(encoding));
    String::from_utf8(decoding.compile().apply(bytes).ok()?).ok()
}
