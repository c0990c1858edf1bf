//! Writing a table as a file that reads back.

use super::{cells::could_be_lone_quotes, delimiter::Delimiter, header::HEADER};
use crate::unicode::spelled::Spelled;

/// The cells must be UTF-8. No other delimiter fits the header, so the file is never ambiguous.
pub(super) fn csv<Cell: AsRef<[u8]>>(pairs: impl Iterator<Item = [Cell; 2]>) -> String {
    const NO_ERROR: &str = "rows of one length can be written to memory";
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(HEADER).expect(NO_ERROR);
    let mut needs_delimiter_named = false;
    for pair in pairs {
        needs_delimiter_named |=
            pair.iter().any(|cell| could_be_lone_quotes(cell.as_ref(), Delimiter::Comma.into()));
        writer.write_record(pair).expect(NO_ERROR);
    }
    let bytes = writer.into_inner().expect(NO_ERROR);
    let mut text = String::from_utf8(bytes).expect("the cells are UTF-8");
    if needs_delimiter_named {
        text.insert_str(0, "sep=,\n");
    }
    text
}

/// Whether a spreadsheet takes a cell that starts so for a formula.
pub(super) fn starts_formula(byte: u8) -> bool {
    matches!(byte, b'=' | b'+' | b'-' | b'@')
}

/// A first space is escaped too, so that it is seen, and hides no formula.
pub(super) fn escaped(cell: &[u8]) -> String {
    match *cell {
        [first, ref rest @ ..] if starts_formula(first) || first == b' ' => {
            format!("\\x{first:02X}{}", Spelled(rest))
        }
        _ => Spelled(cell).to_string(),
    }
}
