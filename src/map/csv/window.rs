//! Reading a table file some lines at a time, and making sure that it is text.

use std::io::Read;

use bstr::ByteSlice;

use crate::{
    decode::{Decoding, SavedText, SavedTextError},
    encoding::Encoding,
    map::error::{Location, TableError, TableErrorKind, TableRemedy},
    probe::{Content, Probe},
    stream::{LineRule, Position},
};

/// A row is held in memory while it is read. This limit also stops a file that has no line end.
pub(super) const MAX_ROW_LEN: usize = 16 * 1024 * 1024;
/// The least that is read at a time.
const PIECE_LEN: usize = 256 * 1024;

/// So many bytes of the start are kept, which is enough for `sep=,` and a line end.
const START_LEN: usize = 6;

/// What is known of a file apart from its rows.
pub(super) struct FileInfo<'a> {
    /// The name that messages show.
    pub(super) name: &'a str,
    /// The first few bytes of its text.
    pub(super) start: Vec<u8>,
    /// Whether a UTF-8 byte order mark came before them.
    pub(super) has_utf8_bom: bool,
}

impl FileInfo<'_> {
    pub(super) fn line(&self, line: u32) -> Location {
        Location::line(self.name, line.into())
    }
}

/// Some whole lines of the file, which are UTF-8.
pub(super) struct Window<'a> {
    pub(super) text: &'a [u8],
    /// The offset of `text` in all of the file's text.
    offset: usize,
    pub(super) is_last: bool,
}

impl<'a> Window<'a> {
    /// Its text from this offset in all of the file's text.
    pub(super) fn from(&self, offset: usize) -> &'a [u8] {
        &self.text[offset - self.offset..]
    }
}

pub(crate) struct TableFile<'a, R> {
    pub(super) info: FileInfo<'a>,
    saved: SavedText<R>,
    max_size: u64,
    /// The window, and the start of the line after it.
    buffer: Vec<u8>,
    window_len: usize,
    /// The offset and the line at which the buffer starts.
    offset: usize,
    line: u32,
    has_ended: bool,
}

impl<'a, R: Read> TableFile<'a, R> {
    /// Reads the first window. More than `room` bytes take the table past `max_size`.
    pub(crate) fn open(
        name: &'a str,
        reader: R,
        room: u64,
        max_size: u64,
    ) -> Result<Self, TableError> {
        let saved = SavedText::open(reader, Decoding::SAVED_TABLE, room)
            .map_err(|error| file_error(error, name, max_size))?;
        let mut text = TableFile {
            info: FileInfo { name, start: Vec::new(), has_utf8_bom: saved.has_utf8_bom },
            saved,
            max_size,
            buffer: Vec::new(),
            window_len: 0,
            offset: 0,
            line: 1,
            has_ended: false,
        };
        text.read_on(0)?;
        if is_wide(text.window().text) {
            return Err(wrong_encoding(Location::whole(name)));
        }
        text.info.start = text.buffer.iter().copied().take(START_LEN).collect();
        Ok(text)
    }

    pub(super) fn window(&self) -> Window<'_> {
        Window {
            text: &self.buffer[..self.window_len],
            offset: self.offset,
            is_last: self.has_ended,
        }
    }

    /// Makes the window start at `offset`, which is that of a line in it, and end further on.
    pub(super) fn read_on(&mut self, offset: usize) -> Result<(), TableError> {
        let done_len = offset - self.offset;
        self.line += count_line_ends(&self.buffer[..done_len]);
        self.buffer.drain(..done_len);
        self.offset = offset;
        let kept_len = self.window_len - done_len;
        self.window_len = self.read_past(kept_len)?;
        str::from_utf8(&self.buffer[kept_len..self.window_len])
            .map_err(|error| wrong_encoding(self.line_at(kept_len + error.valid_up_to())))?;
        Ok(())
    }

    pub(crate) fn into_len(self) -> u64 {
        self.saved.into_len()
    }

    /// Reads until a line ends after the first `len` bytes. Returns the end of the last whole line.
    fn read_past(&mut self, len: usize) -> Result<usize, TableError> {
        loop {
            // The buffer grows by a share of its length, so that a long row is not parsed too
            // often.
            let wanted = PIECE_LEN.max(self.buffer.len() / 4);
            let read = self.saved.read(wanted, &mut self.buffer);
            let read_len =
                read.map_err(|error| file_error(error, self.info.name, self.max_size))?;
            self.has_ended = read_len < wanted;
            let added = &self.buffer[len..];
            if added.find_byteset("\r\n").unwrap_or(added.len()) > MAX_ROW_LEN {
                let message = "the line is over 16 MiB";
                return Err(TableError::new(TableErrorKind::Limit, self.line_at(len), message));
            }
            if self.has_ended {
                return Ok(self.buffer.len());
            }
            // A CR at the very end may be half of a CRLF.
            if let Some(last) = added.strip_suffix(b"\r").unwrap_or(added).rfind_byteset("\r\n") {
                return Ok(len + last + 1);
            }
        }
    }

    fn line_at(&self, offset_in_buffer: usize) -> Location {
        self.info.line(self.line + count_line_ends(&self.buffer[..offset_in_buffer]))
    }
}

pub(super) fn count_line_ends(text: &[u8]) -> u32 {
    Position::after(text, LineRule::LfOrCr).line as u32 - 1
}

/// UTF-16 and UTF-32 with no byte order mark are often valid UTF-8. The keys of a printed table may
/// be such text, but its header shows what it is.
fn is_wide(start: &[u8]) -> bool {
    matches!(
        Probe::of(start, Encoding::UTF_8),
        Probe { content: Content::Wide(_), has_nul: true, .. }
    ) && !start.strip_prefix(b"sep=,\n").unwrap_or(start).starts_with(b"from,to")
}

fn file_error(error: SavedTextError, name: &str, max_size: u64) -> TableError {
    let location = Location::whole(name);
    match error {
        SavedTextError::Read(source) => TableError::unreadable(location, source),
        SavedTextError::TooLong => TableError::too_large(location, max_size),
        SavedTextError::Encoding => wrong_encoding(location),
    }
}

fn wrong_encoding(location: Location) -> TableError {
    let message = "the table is neither UTF-8 nor UTF-16 with a byte order mark; save it as UTF-8";
    TableError::new(TableErrorKind::Encoding, location, message)
        .with_remedy(TableRemedy::ConvertToUtf8)
}
