//! Seeing that a file has been converted to UTF-8 already.

use std::{
    fs::File,
    io::{self, Write},
    path::Path,
};

use crate::text::{Encoding, Text};

/// Whether the file is UTF-8 that `encoding` would read as other text. One that cannot be read
/// passes here, and is reported when the job reads it.
pub(super) fn is_converted_already(path: &Path, encoding: Encoding) -> bool {
    if encoding == Encoding::UTF_8 {
        return false;
    }
    let Ok(file) = File::open(path) else { return false };
    let validator = Text::new().compile().expect("the defaults go together");
    let mut content = Content::Empty;
    if validator.copy(file, &mut content).is_err() {
        return false;
    }
    match content {
        Content::Empty => false,
        Content::Ascii => !encoding.reads_ascii(),
        Content::BeyondAscii => true,
    }
}

/// What has been written to it. A NUL is an error: UTF-16 has them, and text in UTF-8 has none.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Content {
    Empty,
    Ascii,
    BeyondAscii,
}

impl Write for Content {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if memchr::memchr(0, bytes).is_some() {
            return Err(io::ErrorKind::InvalidData.into());
        }
        let content = match bytes {
            [] => Content::Empty,
            _ if bytes.is_ascii() => Content::Ascii,
            _ => Content::BeyondAscii,
        };
        *self = content.max(*self);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
