//! A *sequence* is the two to four characters that a code page has made of one character's UTF-8,
//! such as `Ã©` of `é`. Right text has sequences too, such as `É®` in `NESTLÉ®`.

use std::ops::RangeInclusive;

use super::pages::{NO_BREAK_SPACE, Page, Pages};
use crate::unicode::utf8;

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

/// The bits of the first two bytes of the common quotation marks and dashes, which Windows-1252
/// shows as `â€`.
const PUNCTUATION: u32 = 0x2000 >> 6;

const HIGH_SURROGATES: RangeInclusive<u32> = 0xD800..=0xDBFF;

/// The last byte of `”`. The other bytes that Windows-1252 lacks would give rare characters.
const CLOSING_QUOTE: u8 = 0x9D;

/// A stand-in for a byte that cannot be known. It is valid after most first bytes.
const ANY_BYTE: u8 = 0x90;

/// The character at the start of `text` and its length. A stray byte reads as NUL, which no
/// sequence has, and so does the end of the text.
///
/// Most characters of mojibake have two bytes. A branch on that lets the CPU start on the next one.
#[inline(always)]
pub(super) fn first_char(text: &[u8]) -> (char, usize) {
    let bits = |byte: u8, count: u32| u32::from(byte) & ((1 << count) - 1);
    let (code, len) = match *text {
        [ascii @ ..0x80, ..] => (ascii.into(), 1),
        [a @ 0xC2..=0xDF, b @ 0x80..=0xBF, ..] => (bits(a, 5) << 6 | bits(b, 6), 2),
        [0xE2, b @ 0x80..=0xBF, c @ 0x80..=0xBF, ..] => (0x2000 | bits(b, 6) << 6 | bits(c, 6), 3),
        _ => return utf8::decode(text).map_or(('\0', 1), |other| (other, other.len_utf8())),
    };
    (char::from_u32(code).unwrap_or('\0'), len)
}

impl Sequence {
    /// The sequence of `page` that starts at `text[start]`, if any.
    #[inline(always)]
    pub(super) fn at(pages: &Pages, page: Page, text: &[u8], start: usize) -> Option<Sequence> {
        let mut sequence =
            Sequence { start, end: start, character: '\0', has_space: false, lost_bytes: 0 };
        let (mut code, mut is_known) = sequence.read_code_point(pages, page, text)?;
        if HIGH_SURROGATES.contains(&code) {
            let (low, is_low_known) = sequence.read_code_point(pages, page, text)?;
            let pair = [code as u16, u16::try_from(low).ok()?];
            code = char::decode_utf16(pair).next()?.ok()?.into();
            is_known &= is_low_known;
        }
        let character = char::from_u32(code)?;
        sequence.character = if is_known { character } else { char::REPLACEMENT_CHARACTER };
        Some(sequence)
    }

    /// Reads a first byte and as many continuation bytes as that asks for. It also says whether
    /// they are all known.
    #[inline(always)]
    fn read_code_point(&mut self, pages: &Pages, page: Page, text: &[u8]) -> Option<(u32, bool)> {
        let (lead, len) = first_char(&text[self.end..]);
        let (mut code, count, least) = match u32::from(pages.roles(lead).byte_in(page)) {
            byte @ 0xC2..=0xDF => (byte & 0x1F, 1, 0x80),
            byte @ 0xE0..=0xEF => (byte & 0x0F, 2, 0x800),
            byte @ 0xF0..=0xF4 => (byte & 0x07, 3, 0x1_0000),
            _ => return None,
        };
        self.end += len;
        let mut is_known = true;
        for left in (0..count).rev() {
            let (character, len) = first_char(&text[self.end..]);
            let roles = pages.roles(character);
            if !roles.as_continuation.contains(page) {
                return None;
            }
            self.end += len;
            let byte = match (roles.byte_in(page), character) {
                (byte @ 0x80.., _) => byte,
                (_, ' ') if !self.has_space => {
                    self.has_space = true;
                    NO_BREAK_SPACE
                }
                (_, char::REPLACEMENT_CHARACTER) | (_, '?') if character != '?' || left == 0 => {
                    self.lost_bytes += 1;
                    // Any program may write a question mark for any character that it lacks.
                    let unassigned = if character == '?' { &[] } else { pages.unassigned(page) };
                    let ends_punctuation = count == 2 && code == PUNCTUATION;
                    let known = lost_byte(unassigned, ends_punctuation);
                    is_known &= known.is_some();
                    known.unwrap_or(ANY_BYTE)
                }
                _ => return None,
            };
            code = code << 6 | u32::from(byte & 0x3F);
        }
        (code >= least).then_some((code, is_known))
    }

    pub(super) fn is_flawless(&self) -> bool {
        !self.has_space && self.lost_bytes == 0
    }
}

/// The byte that has been lost, if it can be known. It is one of the `unassigned`.
fn lost_byte(unassigned: &[u8], ends_punctuation: bool) -> Option<u8> {
    match unassigned {
        [only] => Some(*only),
        _ => (ends_punctuation && unassigned.contains(&CLOSING_QUOTE)).then_some(CLOSING_QUOTE),
    }
}

/// Whether it is a C1 control that no right text has. U+0085 is the line end of EBCDIC.
pub(super) fn is_damaged_control(character: char) -> bool {
    matches!(character, '\u{80}'..='\u{84}' | '\u{86}'..='\u{9F}')
}
