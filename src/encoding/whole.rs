//! Reading a key file or a table into memory.

use std::io::{self, Read};

use super::{by_mark::Decoder, mark::Mark};
use crate::stream::{Error, Filter};

pub(crate) struct WholeText {
    pub(crate) bytes: Vec<u8>,
    /// Whether a UTF-8 byte order mark has been dropped.
    pub(crate) had_utf8_mark: bool,
}

pub(crate) enum WholeTextError {
    Read(io::Error),
    TooLong,
    /// The decoder has refused it.
    Encoding,
}

/// All of `reader`, decoded. More than `max_len` bytes are refused as soon as they have been read.
pub(crate) fn read_whole_text(
    reader: impl Read,
    decoder: Decoder,
    max_len: usize,
) -> Result<WholeText, WholeTextError> {
    let mut reader = reader.take(max_len as u64 + 1);
    let mut start = Vec::new();
    let mark_len = Mark::MAX_LEN as u64;
    reader.by_ref().take(mark_len).read_to_end(&mut start).map_err(WholeTextError::Read)?;
    let mut bytes = Vec::new();
    let result = Filter::new(decoder).copy(start.chain(&mut reader), &mut bytes);
    if reader.limit() == 0 {
        return Err(WholeTextError::TooLong);
    }
    match result {
        Ok(()) => {
            Ok(WholeText { bytes, had_utf8_mark: Mark::starting(&start) == Some(Mark::Utf8) })
        }
        Err(Error::Data(_)) => Err(WholeTextError::Encoding),
        Err(error) => Err(WholeTextError::Read(error.into())),
    }
}
