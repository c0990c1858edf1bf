//! Reading a key file or a table into memory.

use std::io::{self, Read};

use super::by_mark::Decoder;
use crate::stream::{Error, Filter};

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
) -> Result<Vec<u8>, WholeTextError> {
    let mut reader = reader.take(max_len as u64 + 1);
    let mut text = Vec::new();
    let result = Filter::new(decoder).copy(&mut reader, &mut text);
    if reader.limit() == 0 {
        return Err(WholeTextError::TooLong);
    }
    match result {
        Ok(()) => Ok(text),
        Err(Error::Data(_)) => Err(WholeTextError::Encoding),
        Err(error) => Err(WholeTextError::Read(error.into())),
    }
}
