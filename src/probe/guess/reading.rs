//! The ways in which an input may be read, and whether two of them give it the same text.

use std::fmt;

use super::{
    ebcdic,
    words::{Kind, Seen, Word, bytes_of},
};
use crate::{
    encoding::{Encoding, Scheme},
    unicode::cesu8,
};

/// How an input is read: its encoding, and for UTF-8 what becomes of its stray bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Reading {
    pub(crate) encoding: Encoding,
    pub(crate) stray: Option<Stray>,
}

/// A code page that has strayed into UTF-8.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Stray {
    pub(crate) page: Encoding,
    pub(crate) reach: Reach,
}

/// What is read in the code page.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Reach {
    /// Each stray byte.
    Byte,
    /// Each line that has a stray byte. Some of its other bytes may be valid UTF-8 by chance.
    Line,
}

impl Reading {
    pub(crate) const UTF_8: Reading = Reading::of(Encoding::UTF_8);

    pub(crate) const fn of(encoding: Encoding) -> Reading {
        Reading { encoding, stray: None }
    }

    pub(super) fn mixed(page: Encoding, reach: Reach) -> Reading {
        Reading { encoding: Encoding::UTF_8, stray: Some(Stray { page, reach }) }
    }

    /// The encoding of its bytes that are not UTF-8.
    pub(crate) fn legacy_encoding(self) -> Encoding {
        self.stray.map_or(self.encoding, |stray| stray.page)
    }

    /// Whether the two give the same text for an input of which this has been `seen`.
    pub(crate) fn agrees_with(self, other: Reading, seen: Seen) -> bool {
        let (ours, theirs) = (self.encoding, other.encoding);
        match (ours.reads_ascii(), theirs.reads_ascii()) {
            _ if self == other => true,
            (true, true) if seen.is_ascii() => true,
            (true, true) => Decoder::of(self).agrees_with(&Decoder::of(other), seen),
            _ if !ours.is_single_byte() || !theirs.is_single_byte() => false,
            (false, false) if ebcdic::has_lf(ours) == ebcdic::has_lf(theirs) => {
                Decoder::of(self).agrees_with(&Decoder::of(other), seen)
            }
            _ => false,
        }
    }
}

impl fmt::Display for Reading {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.stray {
            Some(Stray { page, .. }) => f.pad(&format!("{} mixed with {page}", self.encoding)),
            None => self.encoding.fmt(f),
        }
    }
}

/// The characters of the bytes beyond ASCII, with U+FFFD for one that is invalid.
type UpperHalf = [char; 128];

const ALL_INVALID: UpperHalf = [char::REPLACEMENT_CHARACTER; _];

/// Reads single words, and gives U+FFFD for what is invalid.
pub(super) enum Decoder {
    CodePage(Box<UpperHalf>),
    /// The characters are those of the stray bytes.
    Utf8(Box<UpperHalf>, Reach),
    Cesu8,
    EastAsian(&'static encoding_rs::Encoding),
}

impl Decoder {
    /// `reading` is not of wide text, which has no such words.
    pub(super) fn of(reading: Reading) -> Decoder {
        let upper_half = |page: Encoding| {
            let Scheme::CodePage(table) = page.scheme() else { return Box::new(ALL_INVALID) };
            let characters = table.characters();
            let character = |index: usize| match 0x80 | index as u8 {
                byte if page.reads_ascii() => characters[usize::from(byte)],
                stand_in => characters[usize::from(ebcdic::original(stand_in))],
            };
            Box::new(std::array::from_fn(|index| character(index).unwrap_or(ALL_INVALID[0])))
        };
        match reading.encoding.scheme() {
            Scheme::CodePage(_) => Decoder::CodePage(upper_half(reading.encoding)),
            // GBK is read as its superset is.
            Scheme::EastAsian(_) if reading.encoding == Encoding::GBK => {
                Decoder::EastAsian(encoding_rs::GB18030)
            }
            Scheme::EastAsian(library) => Decoder::EastAsian(library),
            Scheme::Cesu8 => Decoder::Cesu8,
            Scheme::Utf8 | Scheme::Utf16(_) | Scheme::Utf32(_) => Decoder::Utf8(
                upper_half(reading.legacy_encoding()),
                reading.stray.map_or(Reach::Byte, |stray| stray.reach),
            ),
        }
    }

    pub(super) fn decode(&self, word: &Word, text: &mut String) {
        match self {
            Decoder::Utf8(half, Reach::Line) if word.kind != Kind::Valid => {
                text.clear();
                text.extend(word.bytes.iter().map(|&byte| character(half, byte)));
            }
            _ => self.decode_bytes(&word.bytes, text),
        }
    }

    fn decode_bytes(&self, mut word: &[u8], text: &mut String) {
        text.clear();
        match self {
            Decoder::CodePage(half) => text.extend(word.iter().map(|&byte| character(half, byte))),
            Decoder::Utf8(half, _) => {
                for chunk in word.utf8_chunks() {
                    text.push_str(chunk.valid());
                    text.extend(chunk.invalid().iter().map(|&byte| character(half, byte)));
                }
            }
            Decoder::Cesu8 => {
                while let Some((place, character)) = cesu8::find(word) {
                    text.push_str(&String::from_utf8_lossy(&word[..place.start]));
                    text.push(character);
                    word = &word[place.end..];
                }
                text.push_str(&String::from_utf8_lossy(word));
            }
            Decoder::EastAsian(library) => {
                text.push_str(&library.decode_without_bom_handling(word).0)
            }
        }
    }

    pub(super) fn agrees_with(&self, other: &Decoder, seen: Seen) -> bool {
        use Decoder::*;

        let Seen { in_legacy_lines, in_valid_lines, strays, has_hybrid_lines, .. } = seen;
        let all = in_legacy_lines | in_valid_lines;
        let agree = |ours: &UpperHalf, theirs: &UpperHalf, bytes: u128| {
            bytes_of(bytes).all(|byte| character(ours, byte) == character(theirs, byte))
        };
        match (self, other) {
            (CodePage(ours), CodePage(theirs)) => agree(ours, theirs, all),
            (Utf8(ours, reach), Utf8(theirs, other_reach)) => {
                let read_in_page = if *reach == Reach::Byte { strays } else { in_legacy_lines };
                (reach == other_reach || !has_hybrid_lines) && agree(ours, theirs, read_in_page)
            }
            (CodePage(page), Utf8(mixed, reach)) | (Utf8(mixed, reach), CodePage(page)) => {
                let reads_utf8 = in_valid_lines != 0 || *reach == Reach::Byte && has_hybrid_lines;
                !reads_utf8 && agree(page, mixed, all)
            }
            (Utf8(..) | Cesu8, Utf8(..) | Cesu8) => in_legacy_lines == 0,
            (EastAsian(ours), EastAsian(theirs)) => ours == theirs,
            // GBK has the euro where Windows-1252 does.
            (CodePage(page), EastAsian(library)) | (EastAsian(library), CodePage(page)) => {
                *library == encoding_rs::GB18030 && all == 1 && page[0] == '€'
            }
            _ => false,
        }
    }
}

fn character(half: &UpperHalf, byte: u8) -> char {
    byte.checked_sub(0x80).map_or(char::from(byte), |index| half[usize::from(index)])
}
