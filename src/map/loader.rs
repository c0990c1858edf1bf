//! From the rows of a file to its pairs.

use super::{
    cells::Cell,
    error::{TableError, TableErrorKind},
    limits,
    lines::Lines,
    misreadings::MARK_AS_KEY,
    row::Row,
    sheet_text::SheetFile,
    unescape::unescape_into,
};
use crate::engine::strings::Pairs;

/// The pairs of a file in its order, whether or not a key comes twice.
#[derive(Default)]
pub(super) struct Loaded {
    pub(super) pairs: Pairs,
    pub(super) lines: Lines,
    /// For the pair after the last. It counts only once the delimiter has proved right.
    pub(super) refusal: Option<TableError>,
}

#[derive(Default)]
pub(super) struct Loader {
    pub(super) loaded: Loaded,
    key_buffers: CellBuffers,
    value_buffers: CellBuffers,
}

impl Loader {
    #[inline]
    pub(super) fn add(&mut self, row: &Row<'_>, file: &SheetFile<'_>) {
        if self.loaded.refusal.is_none()
            && let Err(error) = self.try_add(row, file)
        {
            self.loaded.refusal = Some(error);
        }
    }

    #[inline]
    fn try_add(&mut self, row: &Row<'_>, file: &SheetFile<'_>) -> Result<(), TableError> {
        let past_limit =
            |message| TableError::new(TableErrorKind::Limit, file.line(row.line), message);
        let bad_escape =
            |message| TableError::new(TableErrorKind::Syntax, file.line(row.line), message);
        if row.line == 1 && row.key.raw.is_empty() && file.has_utf8_bom {
            return Err(past_limit(format!("the key is empty; {MARK_AS_KEY}")));
        }
        let key = self.key_buffers.read(row.key, row.has_escapes).map_err(bad_escape)?;
        let value = self.value_buffers.read(row.value, row.has_escapes).map_err(bad_escape)?;
        limits::check_pair(key, value).map_err(past_limit)?;
        self.loaded.pairs.push(key, value);
        self.loaded.lines.push(row.line);
        Ok(())
    }
}

/// Room for what a cell stands for, which is kept from row to row.
#[derive(Default)]
struct CellBuffers {
    unquoted: Vec<u8>,
    unescaped: Vec<u8>,
}

impl CellBuffers {
    /// The error is the message.
    #[inline]
    fn read<'a>(&'a mut self, cell: Cell<'a>, has_escapes: bool) -> Result<&'a [u8], String> {
        let text = cell.text(&mut self.unquoted);
        if !has_escapes {
            return Ok(text);
        }
        unescape_into(text, &mut self.unescaped)?;
        Ok(&self.unescaped)
    }
}
