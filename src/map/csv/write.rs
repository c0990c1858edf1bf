//! Writing a table as a file that reads back with no option.

use super::{
    cells::{Delimiter, could_be_lone_quotes, is_padded},
    rows::{ESCAPED_HEADER, HEADER},
};
use crate::{
    engine::strings::Pairs,
    unicode::escape::{self, Spelled},
};

/// The cells must be UTF-8.
pub(crate) fn plain_csv(pairs: &Pairs) -> String {
    csv(HEADER, pairs.iter().map(|pair| [pair.key, pair.value]))
}

pub(crate) fn escaped_csv(pairs: &Pairs) -> String {
    csv(ESCAPED_HEADER, pairs.iter().map(|pair| [pair.key, pair.value].map(escaped)))
}

/// No other delimiter fits the header. Where the cells would look like a mistake, a `sep=` line
/// says that they are meant.
fn csv<Cell: AsRef<[u8]>>(header: [&[u8]; 2], pairs: impl Iterator<Item = [Cell; 2]>) -> String {
    const NO_ERROR: &str = "rows of one length can be written to memory";
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(header).expect(NO_ERROR);
    let mut has_lone_quotes = false;
    let (mut count, mut padded_count) = (0, 0);
    for pair in pairs {
        has_lone_quotes |=
            pair.iter().any(|cell| could_be_lone_quotes(cell.as_ref(), Delimiter::Comma.into()));
        count += 1;
        padded_count += usize::from(is_padded(pair[1].as_ref()));
        writer.write_record(pair).expect(NO_ERROR);
    }
    let bytes = writer.into_inner().expect(NO_ERROR);
    let mut text = String::from_utf8(bytes).expect("the cells are UTF-8");
    if has_lone_quotes || count >= 2 && padded_count == count {
        text.insert_str(0, "sep=,\n");
    }
    text
}

/// A first space is escaped too, so that it is seen, and hides no formula.
fn escaped(cell: &[u8]) -> String {
    match *cell {
        [first, ref rest @ ..] if escape::starts_formula(first) || first == b' ' => {
            format!("\\x{first:02X}{}", Spelled(rest))
        }
        _ => Spelled(cell).to_string(),
    }
}
