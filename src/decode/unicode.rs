//! Decoding UTF-8, CESU-8, UTF-16 and UTF-32. For UTF-8 that means validating it, and mending its
//! stray bytes.

use std::sync::Arc;

use super::{
    invalid::{OnInvalid, REPLACEMENT, not_valid},
    tag,
};
use crate::{
    encoding::CodePage,
    kernels::{self, Advance, Backend, ByteOrder, CodeUnits, Offsets, Splicer, Utf16Units},
    stream::{Chunk, End, Error, Output, Stage},
    unicode::{
        cesu8,
        symbol::{self, Encoded},
        utf8,
    },
};

const BLOCK: usize = 4 * 1024;

/// What becomes of the bytes that are part of no character.
pub(super) struct StrayTable {
    /// For each byte from 128 up, its result, or `None` if it is a fault.
    results: [Option<Encoded>; 128],
    /// Whether the bytes of a character that is cut short get one result together.
    joins_cut_character: bool,
    can_fail: bool,
}

impl StrayTable {
    /// A stray byte is read in `page`, if there is one and it has the byte.
    pub(super) fn new(page: Option<CodePage>, invalid: OnInvalid) -> StrayTable {
        let characters = page.map_or([None; 256], CodePage::characters);
        let results = std::array::from_fn(|index| match (characters[128 + index], invalid) {
            (Some(character), _) => Some(symbol::encode(character.into())),
            (None, OnInvalid::Error) => None,
            (None, OnInvalid::Drop) => Some(Encoded::default()),
            (None, OnInvalid::Replace) => Some(symbol::encode(char::REPLACEMENT_CHARACTER.into())),
            (None, OnInvalid::Keep | OnInvalid::KeepOrReplace) => {
                Some(symbol::encode(symbol::from_byte(128 + index as u8)))
            }
            (None, OnInvalid::Tag) => Some(Encoded::new(&tag::of(128 + index as u8))),
        });
        StrayTable {
            joins_cut_character: page.is_none() && invalid == OnInvalid::Replace,
            can_fail: results.iter().any(Option::is_none),
            results,
        }
    }

    /// Copies `block` with its `strays` replaced, up to one that is a fault.
    fn mend(&self, block: &[u8], strays: &[u16], out: &mut [u8]) -> Advance {
        let are_close = strays.len() > block.len() / 8;
        if are_close {
            self.splice::<16>(block, strays, out)
        } else {
            self.splice::<64>(block, strays, out)
        }
    }

    #[inline(never)]
    fn splice<const SHORT_GAP: usize>(
        &self,
        block: &[u8],
        strays: &[u16],
        out: &mut [u8],
    ) -> Advance {
        let mut splicer = Splicer::<SHORT_GAP>::new(block, out, Advance::default());
        for start in strays.iter().copied().map(usize::from) {
            if splicer.is_past(start) {
                continue;
            }
            splicer.copy_gap(start);
            let Some(result) = self.results[usize::from(block[start] & 0x7F)] else {
                return splicer.done();
            };
            let may_be_cut_character = self.joins_cut_character
                && block.get(start + 1).is_some_and(|&next| utf8::is_continuation(next));
            let len = if may_be_cut_character { bstr::decode_utf8(&block[start..]).1 } else { 1 };
            splicer.replace_by_word(len, result.padded, result.len);
        }
        splicer.finish(block.len());
        splicer.done()
    }
}

#[derive(Clone)]
pub(super) struct Utf8Decoder {
    strays: Arc<StrayTable>,
    offsets: Offsets,
}

impl Utf8Decoder {
    pub(super) fn new(strays: Arc<StrayTable>) -> Utf8Decoder {
        Utf8Decoder { strays, offsets: Offsets::default() }
    }
}

impl Stage for Utf8Decoder {
    fn transform(&mut self, chunk: Chunk<'_>, out: &mut Output<'_>) -> Result<usize, Error> {
        let cut_len = if chunk.may_continue() { utf8::cut_char_len(chunk.bytes) } else { 0 };
        let len = chunk.bytes.len() - cut_len;
        let text = &mut chunk.bytes[..len];
        if kernels::is_utf8(chunk.backend, text) {
            if self.strays.can_fail {
                chunk.locator.advance_decoded(len, text);
            }
            out.forward(text)?;
            return Ok(len);
        }
        for block in utf8::blocks(text, BLOCK) {
            let strays = kernels::find_strays(chunk.backend, block, &mut self.offsets);
            let room = out.room(block.len() + (strays.len() + 1) * REPLACEMENT.len())?;
            let Advance { read, written } = self.strays.mend(block, strays, room);
            if self.strays.can_fail {
                chunk.locator.advance_decoded(read, &room[..written]);
            }
            out.commit(written);
            if read < block.len() {
                let problem = not_valid(&block[read..=read], "UTF-8");

                return Err(problem.at(chunk.locator.position()).into());
            }
        }
        Ok(len)
    }

    /// The stage remembers nothing.
    fn reset(&mut self) {}

    fn needs_positions(&self) -> bool {
        self.strays.can_fail
    }

    fn fork(&self) -> Option<Box<dyn Stage>> {
        Some(Box::new(self.clone()))
    }
}

/// Decodes the two forms that CESU-8 adds, and leaves what lies between them to UTF-8's decoder.
#[derive(Clone)]
pub(super) struct Cesu8Decoder(pub(super) Utf8Decoder);

impl Stage for Cesu8Decoder {
    fn transform(&mut self, chunk: Chunk<'_>, out: &mut Output<'_>) -> Result<usize, Error> {
        let cut_len = if chunk.may_continue() { cesu8::cut_len(chunk.bytes) } else { 0 };
        let Chunk { bytes, backend, locator, .. } = chunk;
        let len = bytes.len() - cut_len;
        let mut rest = &mut bytes[..len];
        loop {
            let found = cesu8::find(rest);
            let start = found.as_ref().map_or(rest.len(), |(place, _)| place.start);
            let before =
                Chunk { bytes: &mut rest[..start], end: Some(End::Source), backend, locator };
            self.0.transform(before, out)?;
            let Some((place, character)) = found else { return Ok(len) };
            let text = symbol::encode(character.into());
            locator.advance_decoded(place.len(), text.as_bytes());
            out.put(text.as_bytes())?;
            rest = &mut rest[place.end..];
        }
    }

    /// The stage remembers nothing.
    fn reset(&mut self) {}

    fn needs_positions(&self) -> bool {
        self.0.needs_positions()
    }

    fn fork(&self) -> Option<Box<dyn Stage>> {
        Some(Box::new(self.clone()))
    }
}

/// The decoder for UTF-8 whose invalid bytes are all kept, so that there is nothing to check.
pub(super) struct Unchecked;

impl Stage for Unchecked {
    fn transform(&mut self, chunk: Chunk<'_>, out: &mut Output<'_>) -> Result<usize, Error> {
        out.forward(chunk.bytes)?;
        Ok(chunk.bytes.len())
    }

    fn reset(&mut self) {}

    fn fork(&self) -> Option<Box<dyn Stage>> {
        Some(Box::new(Unchecked))
    }
}

/// How many code units are decoded at a time.
const BLOCK_UNITS: usize = 4 * 1024;

/// The encodings whose code units have several bytes.
#[derive(Clone, Copy)]
pub(super) enum Wide {
    Utf16(ByteOrder),
    Utf32(ByteOrder),
}

impl Wide {
    fn name(self) -> &'static str {
        match self {
            Wide::Utf16(_) => "UTF-16",
            Wide::Utf32(_) => "UTF-32",
        }
    }

    fn unit_len(self) -> usize {
        match self {
            Wide::Utf16(_) => 2,
            Wide::Utf32(_) => 4,
        }
    }

    /// The room that [`Wide::decode`] needs for `block`.
    fn room_for(self, block: &[u8]) -> usize {
        match self {
            Wide::Utf16(_) => kernels::utf8_room(block.len() / 2),
            Wide::Utf32(_) => block.len(),
        }
    }

    /// Decodes up to the first character that is invalid or cut short. `read` counts code units.
    fn decode(self, backend: Backend, block: &[u8], room: &mut [u8]) -> Advance {
        match self {
            Wide::Utf16(order) => {
                kernels::units_to_utf8(backend, Utf16Units { bytes: block, order }, room)
            }
            Wide::Utf32(order) => utf32_to_utf8(order, block.as_chunks().0, room),
        }
    }

    /// Whether `rest` ends before its first character can.
    fn is_cut(self, rest: &[u8]) -> bool {
        match (self, rest.len() / self.unit_len()) {
            (_, 0) => true,
            (Wide::Utf16(order), 1) => {
                matches!(Utf16Units { bytes: rest, order }.get(0), 0xD800..=0xDBFF)
            }
            _ => false,
        }
    }
}

fn utf32_to_utf8(order: ByteOrder, units: &[[u8; 4]], room: &mut [u8]) -> Advance {
    let number = |&unit| match order {
        ByteOrder::Little => u32::from_le_bytes(unit),
        ByteOrder::Big => u32::from_be_bytes(unit),
    };
    let mut done = Advance::default();
    for character in units.iter().map(number).map_while(char::from_u32) {
        done.read += 1;
        done.written += character.encode_utf8(&mut room[done.written..]).len();
    }
    done
}

pub(super) struct WideDecoder {
    pub(super) wide: Wide,
    pub(super) invalid: OnInvalid,
}

impl Stage for WideDecoder {
    fn transform(&mut self, chunk: Chunk<'_>, out: &mut Output<'_>) -> Result<usize, Error> {
        let unit_len = self.wide.unit_len();
        let mut at = 0;
        while at < chunk.bytes.len() {
            let rest = &chunk.bytes[at..];
            let block = &rest[..rest.len().min(unit_len * BLOCK_UNITS)];
            let room = out.room(self.wide.room_for(block))?;
            let Advance { read, written } = self.wide.decode(chunk.backend, block, room);
            if self.needs_positions() {
                chunk.locator.advance_decoded(unit_len * read, &room[..written]);
            }
            out.commit(written);
            at += unit_len * read;
            if read > 0 {
                continue;
            }
            let is_cut = self.wide.is_cut(rest);
            if is_cut && chunk.may_continue() {
                break;
            }
            let invalid = if is_cut { rest } else { &rest[..unit_len] };
            self.invalid.handle(invalid, self.wide.name(), chunk.locator, out)?;
            at += invalid.len();
        }
        Ok(at)
    }

    /// The stage remembers nothing.
    fn reset(&mut self) {}

    fn needs_positions(&self) -> bool {
        self.invalid.is_fault()
    }
}
