//! Decoding the encodings of Chinese, Japanese and Korean, with `encoding_rs`.

use encoding_rs::DecoderResult;

use crate::{
    encoding::OnInvalid,
    stream::{Chunk, Error, Output, Stage},
};

const ROOM: usize = 16 * 1024;

pub(super) struct EastAsianDecoder {
    /// It keeps a character that is cut, so an invalid part may start in an earlier chunk.
    decoder: encoding_rs::Decoder,
    invalid: OnInvalid,
    /// The last bytes that it has read, the latest lowest.
    recent: u64,
}

impl EastAsianDecoder {
    pub(super) fn new(
        encoding: &'static encoding_rs::Encoding,
        invalid: OnInvalid,
    ) -> EastAsianDecoder {
        EastAsianDecoder {
            decoder: encoding.new_decoder_without_bom_handling(),
            invalid,
            recent: 0,
        }
    }

    /// Whether the decoder holds nothing after `byte`, and is as it was at the start.
    pub(super) fn is_fence(encoding: &'static encoding_rs::Encoding, byte: u8) -> bool {
        // From the digits up, a byte may be a later one of a character.
        encoding.is_ascii_compatible() && byte < b'0'
    }

    fn remember(&mut self, read: &[u8]) {
        for &byte in &read[read.len().saturating_sub(size_of::<u64>())..] {
            self.recent = self.recent << 8 | u64::from(byte);
        }
    }
}

impl Stage for EastAsianDecoder {
    fn transform(&mut self, chunk: Chunk<'_>, out: &mut Output<'_>) -> Result<usize, Error> {
        let mut rest = &*chunk.bytes;
        loop {
            let room = out.room(ROOM)?;
            let (result, read, written) =
                self.decoder.decode_to_utf8_without_replacement(rest, room, chunk.end.is_some());
            if self.needs_positions() {
                chunk.locator.advance_decoded(read, &room[..written]);
            }
            out.commit(written);
            self.remember(&rest[..read]);
            rest = &rest[read..];
            match result {
                DecoderResult::InputEmpty => return Ok(chunk.bytes.len()),
                DecoderResult::OutputFull => {}
                DecoderResult::Malformed(len, read_after) => {
                    let recent = self.recent.to_be_bytes();
                    let from_invalid = &recent[recent.len() - usize::from(len + read_after)..];
                    if self.needs_positions() {
                        chunk.locator.step_back(from_invalid.len());
                    }
                    let name = self.decoder.encoding().name();
                    self.invalid.handle(&from_invalid[..len.into()], name, chunk.locator, out)?;
                }
            }
        }
    }

    fn reset(&mut self) {
        *self = EastAsianDecoder::new(self.decoder.encoding(), self.invalid);
    }

    fn needs_positions(&self) -> bool {
        self.invalid.is_fault()
    }

    fn fork(&self) -> Option<Box<dyn Stage>> {
        Some(Box::new(EastAsianDecoder::new(self.decoder.encoding(), self.invalid)))
    }
}
