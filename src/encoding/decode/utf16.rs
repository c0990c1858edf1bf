//! Decoding UTF-16.

use crate::{
    encoding::policy::OnInvalid,
    kernels::{self, Advance, ByteOrder, CodeUnits, Utf16Units},
    stream::{Chunk, Error, Output, Stage},
};

/// In code units.
const BLOCK: usize = 4 * 1024;

#[derive(Clone, Copy)]
pub(in crate::encoding) struct Utf16Decoder {
    pub(in crate::encoding) order: ByteOrder,
    pub(in crate::encoding) invalid: OnInvalid,
}

impl Utf16Decoder {
    /// All but one byte of a surrogate pair.
    pub(in crate::encoding) const MAX_HELD: usize = 3;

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
