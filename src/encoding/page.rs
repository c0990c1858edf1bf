//! The *pages*: the encodings that have one byte for each character.

use std::array::from_fn;

use super::ebcdic::Ebcdic;

#[derive(Clone, Copy)]
pub(crate) enum Page {
    Ascii,
    Whatwg(&'static encoding_rs::Encoding),
    /// An ISO standard that WHATWG takes for this Windows page. The two differ only from 0x80 to
    /// 0x9F, where the standard has control characters.
    IsoBehind(&'static encoding_rs::Encoding),
    Cp437,
    Cp850,
    Ebcdic(Ebcdic),
    /// With 0x15 for LF and 0x25 for U+0085, as text files on z/OS have it.
    EbcdicWithLf(Ebcdic),
}

impl Page {
    /// `name` is the first of an encoding's names.
    pub(super) fn named(name: &str) -> Option<Page> {
        if let Some(page) = name.strip_suffix("-lf").and_then(Ebcdic::named) {
            return Some(Page::EbcdicWithLf(page));
        }
        if let Some(page) = Ebcdic::named(name) {
            return Some(Page::Ebcdic(page));
        }
        let whatwg = encoding_rs::Encoding::for_label(name.as_bytes());
        match name {
            "ascii" => Some(Page::Ascii),
            "cp437" => Some(Page::Cp437),
            "cp850" => Some(Page::Cp850),
            "iso-8859-1" | "iso-8859-9" | "iso-8859-11" => whatwg.map(Page::IsoBehind),
            _ => whatwg.filter(|encoding| encoding.is_single_byte()).map(Page::Whatwg),
        }
    }

    /// The character of each byte, unless the byte is invalid.
    pub(crate) fn characters(self) -> [Option<char>; 256] {
        match self {
            Page::Ascii => from_fn(|byte| (byte < 0x80).then_some(char::from(byte as u8))),
            Page::Whatwg(encoding) => from_fn(|byte| {
                let byte = [byte as u8];
                encoding.decode_without_bom_handling_and_without_replacement(&byte)?.chars().next()
            }),
            Page::IsoBehind(encoding) => {
                let mut characters = Page::Whatwg(encoding).characters();
                for control in 0x80..=0x9F_u8 {
                    characters[usize::from(control)] = Some(control.into());
                }
                characters
            }
            Page::Cp437 => from_fn(|byte| Some(yore::code_pages::CP437.decode_byte(byte as u8))),
            Page::Cp850 => from_fn(|byte| Some(yore::code_pages::CP850.decode_byte(byte as u8))),
            Page::Ebcdic(page) => page.characters().map(Some),
            Page::EbcdicWithLf(page) => {
                let mut characters = page.characters().map(Some);
                characters.swap(0x15, 0x25);
                characters
            }
        }
    }
}
