//! Seeing that a job is likely to damage the file that it replaces.
//!
//! A file that cannot be read passes here, and is reported when the job reads it.

use std::{
    fs::File,
    io::{self, Read, Write},
    path::Path,
};

use crate::{
    encoding::Mark,
    text::{Encoding, Text},
};

/// How a job reads its input, as far as damage depends on that.
#[derive(Clone, Copy)]
pub(crate) enum Guard {
    /// It takes the input for ASCII-compatible. A `hazard` is why it would damage any file.
    Bytes { hazard: Option<&'static str> },
    /// It decodes the input from this encoding, unless that has a byte order mark.
    Decodes(Encoding),
}

impl Guard {
    /// Why the job should not replace its input at `path`.
    pub(crate) fn likely_damage(self, path: &Path) -> Option<String> {
        match self {
            Guard::Bytes { .. } if mark_of(path).is_some_and(Mark::is_utf16) => {
                Some("the file is UTF-16; convert it with `xlat text`".to_owned())
            }
            Guard::Bytes { hazard } => hazard.map(str::to_owned),
            Guard::Decodes(encoding) => is_converted_already(path, encoding).then(|| {
                format!(
                    "the file is valid UTF-8 already, and reading it as {encoding} would garble it"
                )
            }),
        }
    }
}

/// The byte order mark that the file at `path` starts with.
pub(crate) fn mark_of(path: &Path) -> Option<Mark> {
    let mut start = Vec::new();
    File::open(path).ok()?.take(Mark::MAX_LEN as u64).read_to_end(&mut start).ok()?;
    Mark::starting(&start)
}

/// Whether the file is UTF-8 that `encoding` would read as other text.
fn is_converted_already(path: &Path, encoding: Encoding) -> bool {
    if encoding == Encoding::UTF_8 || mark_of(path).is_some() {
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
