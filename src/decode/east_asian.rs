//! Decoding the East Asian encodings.
//!
//! A table decodes the characters of one and two bytes. It is filled from `encoding_rs`, which also
//! decodes all that the table lacks: longer characters, cut ones, invalid bytes and ISO-2022-JP.

use std::sync::OnceLock;

use encoding_rs::{BIG5, DecoderResult, EUC_JP, EUC_KR, Encoding, GB18030, GBK, SHIFT_JIS};

use super::invalid::OnInvalid;
use crate::{
    kernels::{DoubleByteState, DoubleByteTable},
    stream::{Chunk, Error, Locator, Output, Stage},
};

/// The encodings that have a table. ISO-2022-JP has none, since its bytes depend on a state.
const WITH_TABLE: [&Encoding; 6] = [BIG5, EUC_JP, EUC_KR, GB18030, GBK, SHIFT_JIS];

/// Filling a table takes about as long as `encoding_rs` needs for so many bytes, so a shorter input
/// goes without.
const MIN_LEN_FOR_TABLE: usize = 256 * 1024;

/// Where the table stops, `encoding_rs` decodes so many bytes. A text in which the table lacks most
/// characters then does not pay for a try at each.
const DETOUR: usize = DoubleByteTable::BLOCK / 2;

/// The table of `encoding`, which is filled on first use.
fn table_of(encoding: &'static Encoding) -> Option<&'static DoubleByteTable> {
    static TABLES: [OnceLock<DoubleByteTable>; WITH_TABLE.len()] = [const { OnceLock::new() }; _];
    let index = WITH_TABLE.iter().position(|&it| it == encoding)?;
    Some(TABLES[index].get_or_init(|| DoubleByteTable::new(|bytes| character_of(encoding, bytes))))
}

/// The character that `bytes` are, if they are valid and exactly one, of up to U+FFFF.
fn character_of(encoding: &'static Encoding, bytes: &[u8]) -> Option<char> {
    let mut units = [0; 4];
    let mut decoder = encoding.new_decoder_without_bom_handling();
    match decoder.decode_to_utf16_without_replacement(bytes, &mut units, true) {
        (DecoderResult::InputEmpty, _, 1) => char::from_u32(units[0].into()),
        _ => None,
    }
}

pub(super) struct EastAsianDecoder {
    /// This decoder keeps the first bytes of a cut character, so an invalid sequence may start in
    /// an earlier chunk.
    library: encoding_rs::Decoder,
    /// The last bytes that `library` has read, the latest lowest.
    recent: u64,
    invalid: OnInvalid,
    /// The bytes of this source so far.
    input_len: usize,
    /// This is made with the first use of the table.
    table_state: Option<Box<DoubleByteState>>,
}

impl EastAsianDecoder {
    pub(super) fn new(encoding: &'static Encoding, invalid: OnInvalid) -> EastAsianDecoder {
        let library = encoding.new_decoder_without_bom_handling();
        EastAsianDecoder { library, recent: 0, invalid, input_len: 0, table_state: None }
    }

    /// Whether the decoder holds nothing after `byte`, and is as it was at the start.
    pub(super) fn is_fence(encoding: &'static Encoding, byte: u8) -> bool {
        // Any byte from `0` up may be the second or a later byte of a character.
        encoding.is_ascii_compatible() && byte < b'0'
    }

    fn is_between_chars(&self) -> bool {
        // `encoding_rs` answers this question only while it holds nothing.
        self.library.latin1_byte_compatible_up_to(&[]).is_some()
    }

    fn decode_with_table(
        &mut self,
        table: &DoubleByteTable,
        chunk: &mut Chunk<'_>,
        out: &mut Output<'_>,
    ) -> Result<(), Error> {
        let mut rest = &*chunk.bytes;
        while !rest.is_empty() {
            let mut detour_len = 1;
            if self.is_between_chars() {
                let room = out.room(DoubleByteTable::ROOM)?;
                let done = table.decode(
                    chunk.backend,
                    rest,
                    self.table_state.get_or_insert_default(),
                    room,
                );
                if self.needs_positions() {
                    chunk.locator.advance_decoded(done.read, &room[..done.written]);
                }
                out.commit(done.written);
                rest = &rest[done.read..];
                // The end of the block may have cut a character, which the next block has whole.
                if done.read >= DoubleByteTable::BLOCK {
                    continue;
                }
                detour_len = rest.len().min(DETOUR);
            }
            self.decode_with_library(&rest[..detour_len], false, chunk.locator, out)?;
            rest = &rest[detour_len..];
        }
        self.decode_with_library(&[], chunk.end.is_some(), chunk.locator, out)
    }

    fn decode_with_library(
        &mut self,
        mut bytes: &[u8],
        is_last: bool,
        locator: &mut Locator,
        out: &mut Output<'_>,
    ) -> Result<(), Error> {
        loop {
            let room = out.room(DoubleByteTable::ROOM)?;
            let (result, read, written) =
                self.library.decode_to_utf8_without_replacement(bytes, room, is_last);
            if self.needs_positions() {
                locator.advance_decoded(read, &room[..written]);
            }
            out.commit(written);
            self.remember(&bytes[..read]);
            bytes = &bytes[read..];
            match result {
                DecoderResult::InputEmpty => return Ok(()),
                DecoderResult::OutputFull => {}
                DecoderResult::Malformed(len, read_after) => {
                    let recent = self.recent.to_be_bytes();
                    let from_invalid = &recent[recent.len() - usize::from(len + read_after)..];
                    if self.needs_positions() {
                        locator.step_back(from_invalid.len());
                    }
                    let name = self.library.encoding().name();
                    self.invalid.handle(&from_invalid[..len.into()], name, locator, out)?;
                }
            }
        }
    }

    fn remember(&mut self, read: &[u8]) {
        for &byte in &read[read.len().saturating_sub(size_of::<u64>())..] {
            self.recent = self.recent << 8 | u64::from(byte);
        }
    }
}

impl Stage for EastAsianDecoder {
    fn transform(&mut self, mut chunk: Chunk<'_>, out: &mut Output<'_>) -> Result<usize, Error> {
        self.input_len = self.input_len.saturating_add(chunk.bytes.len());
        let is_long = self.input_len >= MIN_LEN_FOR_TABLE;
        match is_long.then(|| table_of(self.library.encoding())).flatten() {
            Some(table) => self.decode_with_table(table, &mut chunk, out)?,
            None => {
                self.decode_with_library(chunk.bytes, chunk.end.is_some(), chunk.locator, out)?
            }
        }
        Ok(chunk.bytes.len())
    }

    fn reset(&mut self) {
        *self = EastAsianDecoder::new(self.library.encoding(), self.invalid);
    }

    fn needs_positions(&self) -> bool {
        self.invalid.is_fault()
    }

    fn fork(&self) -> Option<Box<dyn Stage>> {
        let fork = EastAsianDecoder::new(self.library.encoding(), self.invalid);
        Some(Box::new(EastAsianDecoder { input_len: self.input_len, ..fork }))
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::{
        kernels::Backend,
        stream::{Cost, Filter, Plan, Properties},
    };

    /// Uses the table however short the input is.
    struct WithTable(&'static Encoding);

    impl Plan for WithTable {
        fn start(self: Arc<Self>) -> Box<dyn Stage> {
            let decoder = EastAsianDecoder::new(self.0, OnInvalid::Replace);
            Box::new(EastAsianDecoder { input_len: MIN_LEN_FOR_TABLE, ..decoder })
        }

        fn properties(&self) -> Properties {
            Properties::new(3, Cost::Medium)
        }
    }

    /// Each pair stands in dense text or among ASCII, at any place of a vector or across two.
    #[test]
    fn every_pair_of_bytes_decodes_as_by_encoding_rs() {
        let backends = Vec::from_iter(Backend::available());
        let mut rng = fastrand::Rng::with_seed(1);
        for encoding in WITH_TABLE {
            let filter = Filter::new(WithTable(encoding));
            let dense = encoding.encode(&"日本".repeat(70)).0.into_owned();
            let contexts = [dense, b"a ".repeat(140)];
            for pair in (0x8000..=u16::MAX).map(u16::to_be_bytes) {
                for context in &contexts {
                    let before = &context[..2 * rng.usize(..40)];
                    let input = [&b" "[rng.usize(..2)..], before, &pair, context].concat();
                    let filter = filter.clone().with_backend(backends[rng.usize(..backends.len())]);
                    let (expected, _) = encoding.decode_without_bom_handling(&input);
                    let output = filter.apply(&input).unwrap();
                    assert!(output == expected.as_bytes(), "{} {input:X?}", encoding.name());
                }
            }
        }
    }
}
