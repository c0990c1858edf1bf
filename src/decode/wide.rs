//! Decoding UTF-16 and UTF-32.

use crate::{
    encoding::OnInvalid,
    kernels::{self, Advance, ByteOrder, CodeUnits, Utf16Units},
    stream::{Chunk, Error, Output, Stage},
};

/// In code units.
const BLOCK: usize = 4 * 1024;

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
            let units = Utf16Units { bytes: &rest[..rest.len().min(2 * BLOCK)], order: self.order };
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

    /// It remembers nothing.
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
            let (units, _) = rest[..rest.len().min(Self::UNIT_LEN * BLOCK)].as_chunks();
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

    /// It remembers nothing.
    fn reset(&mut self) {}

    fn needs_positions(&self) -> bool {
        self.invalid.is_fault()
    }
}
