//! Reading a table file, and making sure that it is text.

use std::io::Read;

use super::{
    error::{Location, TableError, TableErrorKind, TableRemedy},
    limits::MAX_TABLE_LEN,
};
use crate::{
    encoding::{Decoder, WholeTextError, read_whole_text},
    stream::{LineEnds, Position},
};

pub(super) struct SheetText<'a> {
    /// For messages.
    pub(super) name: &'a str,
    pub(super) text: String,
    /// Whether a UTF-8 byte order mark came before `text`.
    pub(super) has_utf8_mark: bool,
}

impl SheetText<'_> {
    pub(super) fn line(&self, line: u32) -> Location {
        Location::line(self.name, line.into())
    }
}

pub(super) fn read(name: &str, reader: impl Read) -> Result<SheetText<'_>, TableError> {
    let whole_file = || Location::whole(name);
    let whole = match read_whole_text(reader, Decoder::SAVED_FILE_STRICTLY, MAX_TABLE_LEN) {
        Ok(whole) => whole,
        Err(WholeTextError::Read(source)) => {
            return Err(TableError::unreadable(whole_file(), source));
        }
        Err(WholeTextError::TooLong) => {
            let message = "the table is over 16 MiB";
            return Err(TableError::new(TableErrorKind::Limit, whole_file(), message));
        }
        Err(WholeTextError::Encoding) => return Err(wrong_encoding(whole_file())),
    };
    let text = String::from_utf8(whole.bytes).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        wrong_encoding(Location::line(name, Position::after(valid, LineEnds::LfOrCr).line))
    })?;
    if has_wide_characters(&text) {
        return Err(wrong_encoding(whole_file()));
    }
    Ok(SheetText { name, text, has_utf8_mark: whole.had_utf8_mark })
}

/// UTF-16 without a mark, and UTF-32, would pass for text in which NULs abound. A printed table may
/// have as many, but its header shows what it is.
fn has_wide_characters(text: &str) -> bool {
    const WIDE_SEPARATORS: [&str; 4] = ["\0\n\0", "\0,\0", "\0;\0", "\0\t\0"];
    WIDE_SEPARATORS.iter().any(|separator| text.contains(separator))
        && text.matches('\0').count() > text.len() / 3
        && !text.trim_start_matches("sep=,\n").starts_with("from,to")
}

fn wrong_encoding(location: Location) -> TableError {
    let message = "the table is neither UTF-8 nor UTF-16 with a byte order mark; save it as UTF-8";
    TableError::new(TableErrorKind::Encoding, location, message)
        .with_remedy(TableRemedy::ConvertToUtf8)
}
