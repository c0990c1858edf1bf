//! A *sequence* is the two to four characters that a code page has made of one character's UTF-8,
//! such as `Ã©` of `é`. Right text has sequences too, such as `É®` in `NESTLÉ®`.

use super::pages::{NO_BREAK_SPACE, Page, Pages};
use crate::unicode::{cesu8, utf8};

#[derive(Clone, Copy, Debug)]
pub(super) struct Sequence {
    pub(super) start: usize,
    pub(super) end: usize,
    /// It is U+FFFD if a byte is lost that cannot be known.
    pub(super) character: char,
    /// Whether a space stands for the byte 0xA0. Many programs have turned the no-break space into
    /// a plain one.
    pub(super) has_space: bool,
    /// How many bytes have become U+FFFD or `?`.
    pub(super) lost_bytes: u8,
}

/// The first two bytes of the common quotation marks and dashes, which Windows-1252 shows as `â€`.
const PUNCTUATION: [u8; 2] = [0xE2, 0x80];

/// The last byte of `”`. The other bytes that Windows-1252 lacks would give rare characters.
const CLOSING_QUOTE: u8 = 0x9D;

/// A stand-in for a byte that cannot be known. It is valid after most first bytes.
const ANY_BYTE: u8 = 0x90;

/// The character at the start of `text` and its length. A stray byte reads as NUL, which no
/// sequence has, and so does the end of the text.
#[inline(always)]
pub(super) fn first_char(text: &[u8]) -> (char, usize) {
    utf8::decode(text).map_or(('\0', 1), |character| (character, character.len_utf8()))
}

impl Sequence {
    /// The sequence of `page` that starts at `text[start]`, if any.
    #[inline]
    pub(super) fn at(pages: &Pages, page: Page, text: &[u8], start: usize) -> Option<Sequence> {
        let mut sequence =
            Sequence { start, end: start, character: '\0', has_space: false, lost_bytes: 0 };
        let (first, is_known) = sequence.read_utf8(pages, page, text)?;
        sequence.character = match utf8::decode(&first) {
            Some(_) if !is_known => char::REPLACEMENT_CHARACTER,
            Some(character) => character,
            None => {
                let (second, is_second_known) = sequence.read_utf8(pages, page, text)?;
                let pair = [first[0], first[1], first[2], second[0], second[1], second[2]];
                let (_, character) = cesu8::find(&pair).filter(|(place, _)| place.len() == 6)?;
                if is_known && is_second_known { character } else { char::REPLACEMENT_CHARACTER }
            }
        };
        Some(sequence)
    }

    /// Reads a first byte and as many continuation bytes as that asks for. It also says whether
    /// they are all known.
    #[inline(always)]
    fn read_utf8(&mut self, pages: &Pages, page: Page, text: &[u8]) -> Option<([u8; 4], bool)> {
        let (lead, len) = first_char(&text[self.end..]);
        let mut bytes = [pages.roles(lead).byte_in(page), 0, 0, 0];
        if !utf8::is_lead(bytes[0]) {
            return None;
        }
        self.end += len;
        let last = bytes[0].leading_ones() as usize - 1;
        let mut is_known = true;
        for index in 1..=last {
            let (character, len) = first_char(&text[self.end..]);
            let roles = pages.roles(character);
            if !roles.as_continuation.contains(page) {
                return None;
            }
            self.end += len;
            bytes[index] = match character {
                ' ' if self.has_space => return None,
                ' ' => {
                    self.has_space = true;
                    NO_BREAK_SPACE
                }
                '?' if index < last => return None,
                '?' | char::REPLACEMENT_CHARACTER => {
                    self.lost_bytes += 1;
                    // Any program may write a question mark for any character that it lacks.
                    let unassigned = if character == '?' { &[] } else { pages.unassigned(page) };
                    let known = lost_byte(&bytes[..index], unassigned);
                    is_known &= known.is_some();
                    known.unwrap_or(ANY_BYTE)
                }
                _ => roles.byte_in(page),
            };
        }
        Some((bytes, is_known))
    }

    pub(super) fn is_flawless(&self) -> bool {
        !self.has_space && self.lost_bytes == 0
    }
}

/// The byte that has been lost after `before`, if it can be known. It is one of the `unassigned`.
fn lost_byte(before: &[u8], unassigned: &[u8]) -> Option<u8> {
    match unassigned {
        [only] => Some(*only),
        _ => {
            (before == PUNCTUATION && unassigned.contains(&CLOSING_QUOTE)).then_some(CLOSING_QUOTE)
        }
    }
}
