//! Table files that are read in more than one piece.

use xlat::map::{CsvOptions, Table, TableError, TableErrorKind as Kind};

use crate::{harness::Cut, volume::quick_or_full};

/// Several times what is read at once.
const ROWS: usize = 70_000;

fn read(file: impl AsRef<[u8]>) -> Result<Table, TableError> {
    let mut table = Table::new();
    let reader = Cut { bytes: file.as_ref(), first: 1, later: 50_001 };
    table.insert_csv("t", reader, &CsvOptions::new()).map(|()| table)
}

fn rows(row: impl Fn(usize) -> String) -> String {
    (0..ROWS).map(row).collect()
}

/// Each shift puts the end of a piece somewhere else in a row.
#[test]
fn a_piece_may_end_anywhere_in_a_row() {
    let pairs = rows(|number| format!("é{number:05},\"\r\n\"\"\r\"\r\n"));
    for shift in (0..18).step_by(quick_or_full(3, 1)) {
        let file = format!("{}{pairs}", "\n".repeat(shift));
        let table = read(&file).unwrap();
        assert_eq!(table.len(), ROWS);
        assert!(table.iter().all(|(_, value)| value == b"\r\n\"\r"));
        let error = read(file + "x").unwrap_err();
        assert_eq!(error.line(), Some((shift + 3 * ROWS + 1) as u64));
    }
}

#[test]
fn a_late_fault_names_its_row() {
    let good = rows(|number| {
        format!(
            "k{number};v{number}\n{}",
            if number == 9 { "\n".repeat(600) } else { String::new() }
        )
    });
    let line = ROWS + 601;
    for (row, kind, message) in [
        (&b"a;b;c"[..], Kind::Syntax, "found 3 cells"),
        (b"a;\"b\nc;d", Kind::Syntax, "a quote is not closed"),
        (b"\xE9;e", Kind::Encoding, "the table is neither"),
        (b";e", Kind::Limit, "the key is empty"),
        (b"k10;x\n;e", Kind::Conflict, "the key 'k10' becomes 'x' here, but 'v10' at t:611"),
    ] {
        let error = read([good.as_bytes(), row].concat()).unwrap_err();
        assert!(error.to_string().starts_with(&format!("t:{line}: {message}")), "{error}");
        assert_eq!(error.kind(), kind);
    }
    let error = read(good + "k0;v0\nx;v10").unwrap().inverse().unwrap_err();
    let message = "the table has no inverse: 'x' becomes 'v10', and so does 'k10' at t:611";
    assert_eq!(error.to_string(), format!("t:{}: {message}", line + 1));
}

#[test]
fn the_last_row_may_settle_the_delimiter() {
    let both = rows(|number| format!("{number},5;{number}.5\n"));
    assert_eq!(read(&both).unwrap_err().kind(), Kind::AmbiguousDelimiter);
    assert_eq!(read(both.clone() + "a;b").unwrap().get("7,5"), Some(&b"7.5"[..]));
    assert_eq!(read(both + "a,b").unwrap().get("7"), Some(&b"5;7.5"[..]));

    let decimal = rows(|number| format!("{number},5;{number}.5;x\n"));
    assert_eq!(read(&decimal).unwrap_err().kind(), Kind::AmbiguousDelimiter);
    assert_eq!(read(decimal + "a,b;c;d").unwrap().len(), ROWS + 1);
}

#[test]
fn a_quote_that_is_never_closed_does_not_hold_the_rest_of_the_file() {
    let endless = std::io::Read::chain(&b"a,b\nc,\""[..], std::io::repeat(b'\n'));
    let error = Table::new().insert_csv("t", endless, &CsvOptions::new()).unwrap_err();
    assert!(error.to_string().starts_with("t:2: a quote is not closed"), "{error}");
}

#[test]
fn after_a_conflict_the_table_has_the_pairs_before_it() {
    let mut table = Table::new();
    let file = rows(|number| format!("{0},{0}\n", number % 40_000)) + "7,x\nlater,y";
    table.insert_csv("t", file.as_bytes(), &CsvOptions::new()).unwrap_err();
    table.insert("later", "z").unwrap();
    assert_eq!(table.len(), 40_001);
    assert_eq!(table.iter().count(), 40_001);
    assert_eq!(table.compile().apply(b"7 later").unwrap(), b"7 z");
    let error = table.insert("later", "w").unwrap_err();
    assert!(error.to_string().ends_with("but 'z' at pair 1"), "{error}");
}
