//! Decoding a code page. Two byte tables give each code unit, and a kernel writes those as UTF-8.

use std::sync::Arc;

use super::invalid::OnInvalid;
use crate::{
    encoding::{CodePage, Encoding},
    kernels::{self, Backend, ByteMap, ByteSet, SplitUnits},
    stream::{Chunk, Error, Locator, Output, Stage},
};

const PAGE_BLOCK: usize = 4 * 1024;

pub(super) struct PageTables {
    encoding: Encoding,
    invalid: OnInvalid,
    /// The halves of each byte's code unit, which is U+FFFD for an invalid one.
    low: ByteMap,
    high: ByteMap,
    /// Latin-1 and some EBCDIC have none, and the decoder's zeros serve.
    has_high_bytes: bool,
    invalid_bytes: ByteSet,
}

impl PageTables {
    pub(super) fn new(encoding: Encoding, page: CodePage, invalid: OnInvalid) -> PageTables {
        let characters = page.characters();
        let character = |byte: u8| characters[usize::from(byte)];
        let unit = |byte: u8| (character(byte).unwrap_or('\u{FFFD}') as u16).to_le_bytes();
        PageTables {
            encoding,
            invalid,
            low: ByteMap::new(|byte| unit(byte)[0]),
            high: ByteMap::new(|byte| unit(byte)[1]),
            has_high_bytes: (0..=u8::MAX).any(|byte| unit(byte)[1] != 0),
            invalid_bytes: ByteSet::new(|byte| character(byte).is_none()),
        }
    }

    /// The character of `byte`, if it is valid.
    pub(super) fn character(&self, byte: u8) -> Option<char> {
        let unit = u16::from_le_bytes([self.low.get(byte), self.high.get(byte)]);
        char::from_u32(unit.into()).filter(|_| !self.invalid_bytes.contains(byte))
    }
}

#[derive(Clone)]
pub(super) struct PageDecoder {
    tables: Arc<PageTables>,
    high: Box<[u8; PAGE_BLOCK]>,
}

impl PageDecoder {
    pub(super) fn new(tables: Arc<PageTables>) -> PageDecoder {
        PageDecoder { tables, high: Box::new([0; PAGE_BLOCK]) }
    }

    /// Decodes all of `bytes`, and overwrites them. An invalid one gives U+FFFD.
    fn decode(
        &mut self,
        backend: Backend,
        bytes: &mut [u8],
        locator: &mut Locator,
        out: &mut Output<'_>,
    ) -> Result<(), Error> {
        for low in bytes.chunks_mut(PAGE_BLOCK) {
            let high = &mut self.high[..low.len()];
            if self.tables.has_high_bytes {
                self.tables.high.apply_into(backend, low, high);
            }
            self.tables.low.apply(backend, low);
            let room = out.room(kernels::utf8_room(low.len()))?;
            let written = kernels::units_to_utf8(backend, SplitUnits { low, high }, room).written;
            if self.needs_positions() {
                locator.advance_decoded(low.len(), &room[..written]);
            }
            out.commit(written);
        }
        Ok(())
    }
}

impl Stage for PageDecoder {
    fn transform(&mut self, chunk: Chunk<'_>, out: &mut Output<'_>) -> Result<usize, Error> {
        let Chunk { bytes, backend, locator, .. } = chunk;
        let PageTables { encoding, invalid, .. } = *self.tables;
        if invalid == OnInvalid::Replace || self.tables.invalid_bytes.is_empty() {
            self.decode(backend, bytes, locator, out)?;
        } else if invalid == OnInvalid::Drop {
            let len = kernels::delete(backend, &self.tables.invalid_bytes, bytes);
            self.decode(backend, &mut bytes[..len], locator, out)?;
        } else {
            let mut at = 0;
            while at < bytes.len() {
                let end = at + self.tables.invalid_bytes.skip(backend, &bytes[at..]);
                self.decode(backend, &mut bytes[at..end], locator, out)?;
                if let Some(&byte) = bytes.get(end) {
                    invalid.handle(&[byte], encoding, locator, out)?;
                }
                at = end + 1;
            }
        }
        Ok(bytes.len())
    }

    /// The stage remembers nothing.
    fn reset(&mut self) {}

    fn needs_positions(&self) -> bool {
        self.tables.invalid.is_fault() && !self.tables.invalid_bytes.is_empty()
    }

    fn fork(&self) -> Option<Box<dyn Stage>> {
        Some(Box::new(self.clone()))
    }
}
