//! Decoding UTF-8, UTF-16 and UTF-32. For UTF-8 that means validating it, and mending its stray
//! bytes.

use std::sync::Arc;

use super::{
    invalid::{OnInvalid, REPLACEMENT, not_valid},
    tag,
};
use crate::{
    encoding::CodePage,
    kernels::{self, Advance, ByteOrder, CodeUnits, Offsets, Splicer, Utf16Units},
    stream::{Chunk, Error, Output, Stage},
    unicode::{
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

#[derive(Clone, Copy)]
pub(super) struct Utf16Decoder {
    pub(super) order: ByteOrder,
    pub(super) invalid: OnInvalid,
}

impl Utf16Decoder {
    /// Whether `rest` ends before its first character can.
    fn is_cut(self, rest: &[u8]) -> bool {
        let units = Utf16Units { bytes: rest, order: self.order };
        match units.count() {
            0 => true,
            1 => matches!(units.get(0), 0xD800..=0xDBFF),
            _ => false,
        }
    }
}

impl Stage for Utf16Decoder {
    fn transform(&mut self, chunk: Chunk<'_>, out: &mut Output<'_>) -> Result<usize, Error> {
        let mut at = 0;
        while at < chunk.bytes.len() {
            let rest = &chunk.bytes[at..];
            let units =
                Utf16Units { bytes: &rest[..rest.len().min(2 * BLOCK_UNITS)], order: self.order };
            let room = out.room(kernels::utf8_room(units.count()))?;
            let Advance { read, written } = kernels::units_to_utf8(chunk.backend, units, room);
            if self.needs_positions() {
                chunk.locator.advance_decoded(2 * read, &room[..written]);
            }
            out.commit(written);
            at += 2 * read;
            if read > 0 {
                continue;
            }
            let is_cut = self.is_cut(rest);
            if is_cut && chunk.may_continue() {
                break;
            }
            let invalid = if is_cut { rest } else { &rest[..2] };
            self.invalid.handle(invalid, "UTF-16", chunk.locator, out)?;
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

pub(super) struct Utf32Decoder {
    pub(super) order: ByteOrder,
    pub(super) invalid: OnInvalid,
}

impl Utf32Decoder {
    const UNIT_LEN: usize = 4;

    /// Decodes up to the first unit that is no character. `read` counts bytes.
    fn decode(&self, units: &[[u8; Self::UNIT_LEN]], room: &mut [u8]) -> Advance {
        let number = |&unit| match self.order {
            ByteOrder::Little => u32::from_le_bytes(unit),
            ByteOrder::Big => u32::from_be_bytes(unit),
        };
        let mut done = Advance::default();
        for character in units.iter().map(number).map_while(char::from_u32) {
            done.read += Self::UNIT_LEN;
            done.written += character.encode_utf8(&mut room[done.written..]).len();
        }
        done
    }
}

impl Stage for Utf32Decoder {
    fn transform(&mut self, chunk: Chunk<'_>, out: &mut Output<'_>) -> Result<usize, Error> {
        let mut at = 0;
        while at < chunk.bytes.len() {
            let rest = &chunk.bytes[at..];
            let (units, _) = rest[..rest.len().min(Self::UNIT_LEN * BLOCK_UNITS)].as_chunks();
            if units.is_empty() && chunk.may_continue() {
                break;
            }
            let room = out.room(Self::UNIT_LEN * units.len())?;
            let Advance { read, written } = self.decode(units, room);
            if self.needs_positions() {
                chunk.locator.advance_decoded(read, &room[..written]);
            }
            out.commit(written);
            at += read;
            if read == 0 {
                let invalid = &rest[..rest.len().min(Self::UNIT_LEN)];
                self.invalid.handle(invalid, "UTF-32", chunk.locator, out)?;
                at += invalid.len();
            }
        }
        Ok(at)
    }

    /// The stage remembers nothing.
    fn reset(&mut self) {}

    fn needs_positions(&self) -> bool {
        self.invalid.is_fault()
    }
}
