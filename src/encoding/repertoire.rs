//! The characters that a legacy encoding has, and their bytes.
//!
//! By design, the encoders of the WHATWG standard write less than its decoders read. A repertoire
//! has all of that, and a few characters that iconv writes too.

use std::sync::OnceLock;

use encoding_rs::{BIG5, EUC_JP, EncoderResult, ISO_2022_JP, SHIFT_JIS};

use super::{
    code_page::CodePage,
    table::{Encoding, Scheme},
};
use crate::unicode::{
    normal::{TONES, without_tone},
    symbol,
};

pub(crate) enum Repertoire {
    /// Each character of a code page with its byte, sorted by the character.
    CodePage(Vec<(char, u8)>),
    /// `only_read` is filled when a character is first missed.
    EastAsian { library: Library, only_read: OnceLock<Vec<(char, Vec<u8>)>> },
    /// This encoding has a state. Its characters stay UTF-8 here, and a later stage writes their
    /// bytes.
    Iso2022Jp,
}

type Library = &'static encoding_rs::Encoding;

/// The four codes of Big5-HKSCS that are a letter and an accent. The accents have none alone.
pub(super) const BIG5_PAIRS: [(&str, &[u8]); 4] = [
    ("Ê\u{304}", b"\x88\x62"),
    ("Ê\u{30C}", b"\x88\x64"),
    ("ê\u{304}", b"\x88\xA3"),
    ("ê\u{30C}", b"\x88\xA5"),
];

/// These have two codes in Big5-HKSCS, and `encoding_rs` writes the obsolete one, which iconv
/// refuses.
#[rustfmt::skip]
const BIG5_CURRENT_CODES: [(char, u16); 13] = [
    ('仝', 0xC969), ('嘅', 0x9DEF), ('廐', 0x9DFB), ('廴', 0xFBFD), ('悤', 0xA0DC),
    ('无', 0xFCD3), ('瀞', 0x96EE), ('猪', 0x9975), ('癶', 0xFEC1), ('覩', 0xA0D4),
    ('鍮', 0xA05F), ('隶', 0x90C4), ('靝', 0x9CE4),
];

impl Repertoire {
    /// `None` for an encoding that has all of Unicode by its design.
    pub(super) fn of(encoding: Encoding) -> Option<Repertoire> {
        match encoding.scheme() {
            Scheme::Utf8 | Scheme::Cesu8 | Scheme::Utf16(_) | Scheme::Utf32(_) => None,
            Scheme::CodePage(page) => Some(Repertoire::of_page(page)),
            Scheme::EastAsian(_) if encoding == Encoding::ISO_2022_JP => {
                Some(Repertoire::Iso2022Jp)
            }
            Scheme::EastAsian(library) => Some(Repertoire::east_asian(library)),
        }
    }

    pub(crate) fn of_page(page: CodePage) -> Repertoire {
        let characters = page.characters().into_iter().zip(0..=u8::MAX);
        let mut bytes: Vec<(char, u8)> =
            characters.filter_map(|(character, byte)| Some((character?, byte))).collect();
        bytes.sort_unstable();
        Repertoire::CodePage(bytes)
    }

    pub(super) fn east_asian(library: Library) -> Repertoire {
        Repertoire::EastAsian { library, only_read: OnceLock::new() }
    }

    pub(super) fn contains(&self, character: char) -> bool {
        self.write(character, &mut Vec::new()).is_some()
    }

    /// Appends the bytes of `character`, if it has any.
    pub(crate) fn write(&self, character: char, out: &mut Vec<u8>) -> Option<()> {
        let mut buffer = [0; 16];
        match self {
            Repertoire::CodePage(bytes) => match look_up(bytes, character) {
                Some(&byte) => out.push(byte),
                None => {
                    look_up(bytes, TONES[0])?;
                    let (letter, tone) = without_tone(character)?;
                    out.extend([look_up(bytes, letter)?, look_up(bytes, tone)?]);
                }
            },
            Repertoire::EastAsian { library, only_read } => {
                if *library == BIG5
                    && let Some(code) = look_up(&BIG5_CURRENT_CODES, character)
                {
                    out.extend(code.to_be_bytes());
                    return Some(());
                }
                let is_japanese = [SHIFT_JIS, EUC_JP].contains(library);
                let character = if is_japanese { as_on_windows(character) } else { character };
                match encoded(library, character, &mut buffer) {
                    Some(bytes) => out.extend(bytes),
                    None => {
                        let codes = only_read.get_or_init(|| codes_only_read(library));
                        out.extend(look_up(codes, character)?);
                    }
                }
            }
            Repertoire::Iso2022Jp => {
                let character = as_on_windows(character);
                encoded(ISO_2022_JP, character, &mut buffer)?;
                symbol::push(character.into(), out);
            }
        }
        Some(())
    }
}

fn look_up<Code>(sorted: &[(char, Code)], character: char) -> Option<&Code> {
    let index = sorted.binary_search_by_key(&character, |&(key, _)| key).ok()?;
    Some(&sorted[index].1)
}

fn encoded(library: Library, character: char, buffer: &mut [u8]) -> Option<&[u8]> {
    let mut text = [0; 4];
    let text = character.encode_utf8(&mut text);
    let (result, _, len) =
        library.new_encoder().encode_from_utf8_without_replacement(text, buffer, true);
    (result == EncoderResult::InputEmpty).then_some(&buffer[..len])
}

/// The codes that `library` reads and does not write, sorted by their characters. They have two
/// bytes, or in EUC-JP three.
fn codes_only_read(library: Library) -> Vec<(char, Vec<u8>)> {
    let prefix: &[u8] = if library == EUC_JP { b"\x8F" } else { b"" };
    let pairs = (0x81..=0xFE).flat_map(|lead| (0x40..=0xFE).map(move |trail| [lead, trail]));
    let with_character = |pair: [u8; 2]| {
        let code = [prefix, &pair].concat();
        let text = library.decode_without_bom_handling_and_without_replacement(&code)?;
        let character: char = text.parse().ok()?;
        encoded(library, character, &mut [0; 16]).is_none().then_some((character, code))
    };
    let mut codes = Vec::from_iter(pairs.filter_map(with_character));
    codes.sort_unstable();
    codes.dedup_by_key(|&mut (character, _)| character);
    codes
}

/// Unix and Windows read a few Japanese codes as different characters. Both are written.
fn as_on_windows(character: char) -> char {
    match character {
        '〜' => '～',
        '‖' => '∥',
        '—' => '―',
        '¢' => '￠',
        '£' => '￡',
        '¬' => '￢',
        _ => character,
    }
}
