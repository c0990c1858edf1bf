//! Reading a key file or a table as it was saved, up to a limit.

use std::io::{self, Chain, Cursor, Read};

use super::stage::Decoding;
use crate::{encoding::Bom, probe, stream::Reader};

pub(crate) struct SavedText<R> {
    decoded: Reader<Chain<Cursor<Vec<u8>>, LimitedReader<R>>>,
    /// Whether a UTF-8 byte order mark has been dropped.
    pub(crate) has_utf8_bom: bool,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum SavedTextError {
    #[error(transparent)]
    Read(io::Error),
    #[error("the file is too long")]
    TooLong,
    #[error("the file is no text")]
    Encoding,
}

impl From<io::Error> for SavedTextError {
    /// An error that is not the source's is the decoder's.
    fn from(error: io::Error) -> SavedTextError {
        error.downcast().unwrap_or(SavedTextError::Encoding)
    }
}

impl<R: Read> SavedText<R> {
    /// More than `max_len` bytes are refused as soon as they have been read.
    pub(crate) fn open(
        reader: R,
        decoding: Decoding,
        max_len: u64,
    ) -> Result<Self, SavedTextError> {
        let mut source = LimitedReader { reader, len: 0, max_len };
        let mut start = Vec::new();
        source.by_ref().take(Bom::MAX_LEN as u64).read_to_end(&mut start)?;
        let has_utf8_bom = probe::bom(&start, decoding.encoding) == Some(Bom::Utf8);
        let decoded = decoding.compile().reader(Cursor::new(start).chain(source));
        Ok(SavedText { decoded, has_utf8_bom })
    }

    /// Appends `len` decoded bytes to `text`, or fewer at the end, and returns their number.
    pub(crate) fn read(&mut self, len: usize, text: &mut Vec<u8>) -> Result<usize, SavedTextError> {
        Ok(self.decoded.by_ref().take(len as u64).read_to_end(text)?)
    }

    /// The bytes of the file that have been read.
    pub(crate) fn into_len(self) -> u64 {
        let (_, source) = self.decoded.into_inner().into_inner();
        source.len
    }
}

/// Counts what is read. Each of its errors holds a [`SavedTextError`].
struct LimitedReader<R> {
    reader: R,
    len: u64,
    max_len: u64,
}

impl<R: Read> Read for LimitedReader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let wrap = |error: io::Error| io::Error::new(error.kind(), SavedTextError::Read(error));
        let len = self.reader.read(buffer).map_err(wrap)?;
        self.len += len as u64;
        if self.len > self.max_len {
            return Err(io::Error::other(SavedTextError::TooLong));
        }
        Ok(len)
    }
}
