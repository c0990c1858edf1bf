//! An encoding as a map for the character engine.
//!
//! `encoding_rs` searches its tables for each character. The engine asks it once for each.

use encoding_rs::EncoderResult;

use crate::{
    encoding::{name::Encoding, page::Page, policy::Unmappable},
    engine::chars::CharMap,
    stream::Problem,
    unicode::{
        ascii,
        symbol::{self, Symbol},
    },
};

pub(super) struct EncodingMap {
    pub(super) encoding: Encoding,
    pub(super) repertoire: Repertoire,
    pub(super) unmappable: Unmappable,
}

/// The characters that an encoding has, and their bytes.
pub(super) enum Repertoire {
    /// In the order of the characters.
    Page(Vec<(char, u8)>),
    Library(&'static encoding_rs::Encoding),
    /// For an encoding with a state, whose bytes a later stage writes.
    LeftAsUtf8(&'static encoding_rs::Encoding),
}

impl Repertoire {
    pub(super) fn of_page(page: Page) -> Repertoire {
        let characters = page.characters().into_iter().zip(0..=u8::MAX);
        let mut bytes: Vec<(char, u8)> =
            characters.filter_map(|(character, byte)| Some((character?, byte))).collect();
        bytes.sort_unstable();
        Repertoire::Page(bytes)
    }

    pub(super) fn contains(&self, character: char) -> bool {
        self.write(character, &mut Vec::new()).is_some()
    }

    /// Appends the bytes of `character`, if it has any.
    fn write(&self, character: char, out: &mut Vec<u8>) -> Option<()> {
        let mut buffer = [0; 16];
        match self {
            Repertoire::Page(bytes) => {
                let index = bytes.binary_search_by_key(&character, |&(key, _)| key).ok()?;
                out.push(bytes[index].1);
            }
            Repertoire::Library(library) => out.extend(encoded(library, character, &mut buffer)?),
            Repertoire::LeftAsUtf8(library) => {
                encoded(library, character, &mut buffer)?;
                symbol::push(character.into(), out);
            }
        }
        Some(())
    }
}

fn encoded<'a>(
    library: &'static encoding_rs::Encoding,
    character: char,
    buffer: &'a mut [u8],
) -> Option<&'a [u8]> {
    let mut text = [0; 4];
    let text = character.encode_utf8(&mut text);
    let (result, _, len) =
        library.new_encoder().encode_from_utf8_without_replacement(text, buffer, true);
    (result == EncoderResult::InputEmpty).then_some(&buffer[..len])
}

impl CharMap for EncodingMap {
    fn write(&self, symbol: Symbol, out: &mut Vec<u8>) -> Result<(), Problem> {
        let Some(character) = char::from_u32(symbol) else {
            // The input has no stray bytes, and the engine is fastest if they would stay.
            symbol::push(symbol, out);
            return Ok(());
        };
        if self.repertoire.write(character, out).is_none() {
            for letter in self.unmappable.substitute(character, self.encoding)?.chars() {
                self.repertoire.write(letter, out).expect("every encoding has ASCII");
            }
        }
        Ok(())
    }

    /// GB 18030 has four bytes for some characters of two.
    fn max_growth(&self) -> usize {
        if self.unmappable == Unmappable::Ascii { ascii::MAX_GROWTH } else { 2 }
    }

    fn can_fail(&self) -> bool {
        self.unmappable == Unmappable::Error
    }
}
