//! How large a pair and a table may be.

use crate::engine::strings::{MAX_KEY_LEN, MAX_VALUE_LEN};

/// The limit on a table file, and on all the keys and values of a table together.
pub(super) const MAX_TABLE_LEN: usize = 16 * 1024 * 1024;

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
