//! How large a pair and a table may be.

use super::error::{Location, TableError, TableErrorKind, TableRemedy};
use crate::engine::strings::{MAX_KEY_LEN, MAX_VALUE_LEN};

/// A row is held in memory while it is read. This also stops a file that has no line end.
pub(super) const MAX_ROW_LEN: usize = 16 * 1024 * 1024;

/// The limit on the sources of a table together: its files, and the pairs that are in none.
#[derive(Clone, Copy, Default)]
pub(crate) enum SizeLimit {
    #[default]
    Gibibyte,
    /// The program's, where keys match inside words. Millions of them would match by chance.
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the program has it"))]
    InsideWords,
}

impl SizeLimit {
    pub(super) fn max_len(self) -> u64 {
        match self {
            SizeLimit::Gibibyte => 1024 * 1024 * 1024,
            SizeLimit::InsideWords => 128 * 1024 * 1024,
        }
    }

    /// For the source at `location`, which takes the table past it.
    pub(super) fn error(self, location: Location) -> TableError {
        let error = |message| TableError::new(TableErrorKind::Limit, location, message);
        match self {
            SizeLimit::Gibibyte => error("the table is over 1 GiB"),
            SizeLimit::InsideWords => {
                error("the table is over 128 MiB").with_remedy(TableRemedy::MatchWords)
            }
        }
    }
}

/// The error is the message.
pub(super) fn check_pair(key: &[u8], value: &[u8]) -> Result<(), String> {
    if key.is_empty() {
        return Err("the key is empty".to_owned());
    }
    check_len("key", key, MAX_KEY_LEN)?;
    check_len("value", value, MAX_VALUE_LEN)
}

fn check_len(what: &str, cell: &[u8], max_len: usize) -> Result<(), String> {
    if cell.len() > max_len {
        return Err(format!("the {what} has {} bytes, expected at most {max_len}", cell.len()));
    }
    Ok(())
}
