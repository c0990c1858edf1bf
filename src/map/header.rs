//! Knowing a header row by its words.

pub(super) const HEADER: [&[u8]; 2] = [b"from", b"to"];

/// The header of a table whose cells have escapes. Version 2 of the format has added it.
pub(super) const ESCAPED_HEADER: [&[u8]; 2] = [b"from (escaped)", b"to (escaped)"];

/// What people call the first column, and the second.
const KEY_NAMES: [&str; 8] =
    ["old", "find", "search", "source", "key", "before", "original", "from"];
const VALUE_NAMES: [&str; 7] = ["new", "replace", "target", "value", "after", "replacement", "to"];

/// What may follow either name.
const SECOND_WORDS: [&str; 8] = ["what", "with", "name", "text", "word", "string", "value", "id"];

pub(super) fn is_header(key: &[u8], value: &[u8]) -> bool {
    is_spelled(HEADER, key, value) || is_escaped_header(key, value)
}

pub(super) fn is_escaped_header(key: &[u8], value: &[u8]) -> bool {
    is_spelled(ESCAPED_HEADER, key, value)
}

fn is_spelled([first, second]: [&[u8]; 2], key: &[u8], value: &[u8]) -> bool {
    key.eq_ignore_ascii_case(first) && value.eq_ignore_ascii_case(second)
}

/// Whether it is a header, perhaps with blanks, reversed, or with only one column escaped.
pub(super) fn is_nearly_header(key: &[u8], value: &[u8]) -> bool {
    let names = |cell: &[u8], column: usize| {
        let mut headers = [HEADER, ESCAPED_HEADER].into_iter();
        headers.any(|header| cell.trim_ascii().eq_ignore_ascii_case(header[column]))
    };
    names(key, 0) && names(value, 1) || names(key, 1) && names(value, 0)
}

/// Whether it is such as `old,new`, `Find what,Replace with` or `old_name,new_name`. That may also
/// be a pair.
pub(super) fn is_likely_header(key: &[u8], value: &[u8]) -> bool {
    is_named(&KEY_NAMES, key) && is_named(&VALUE_NAMES, value)
}

fn is_named(names: &[&str], cell: &[u8]) -> bool {
    let is_among = |names: &[&str], word: &[u8]| {
        names.iter().any(|name| word.eq_ignore_ascii_case(name.as_bytes()))
    };
    let mut words = cell.trim_ascii().splitn(2, |byte| b" _".contains(byte));
    words.next().is_some_and(|first| is_among(names, first))
        && words.all(|second| is_among(&SECOND_WORDS, second))
}
