//! Reading, checking and writing tables.

use std::io;

use proptest::prelude::*;
use xlat::map::{Builtin, CsvOptions, Delimiter, Table, TableError, TableErrorKind as Kind};

use crate::harness::seeded;

fn read_with(file: impl AsRef<[u8]>, options: &CsvOptions) -> Result<Table, TableError> {
    let mut table = Table::new();
    table.insert_csv("t", file.as_ref(), options).map(|()| table)
}

fn read(file: impl AsRef<[u8]>) -> Result<Table, TableError> {
    read_with(file, &CsvOptions::new())
}

fn rows(table: Result<Table, TableError>) -> String {
    table.unwrap().to_csv().unwrap().strip_prefix("from,to\n").unwrap().to_owned()
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T, TableError>, kind: Kind, start: &str) {
    let error = result.unwrap_err();
    assert!(error.kind() == kind && error.to_string().starts_with(start), "{error:?}");
}

#[test]
fn tables_as_spreadsheets_save_them() {
    let forms = [
        "ä,ae\n ,\\n\n",
        "FROM;To\r\nä;ae\r\n\r\n;\r\n ;\\n",
        "\u{FEFF}\n\"from\"\t\"to\"\r\"ä\"\t\"ae\"\r\" \"\t\"\\n\"\r\t\t\r",
        "sep=;\r\nä;ae\r\n ;\\n\r\nä;ae\r\n",
    ];
    for form in forms {
        let marked = format!("\u{FEFF}{}", form.trim_start_matches('\u{FEFF}'));
        assert_eq!(rows(read(form)), forms[0], "{form:?}");
        for order in [u16::to_le_bytes, u16::to_be_bytes] {
            assert_eq!(
                rows(read(marked.encode_utf16().flat_map(order).collect::<Vec<_>>())),
                forms[0]
            );
        }
    }
}

#[test]
fn only_the_first_row_is_a_header() {
    assert_eq!(rows(read("from,to\n\nfrom,to\n")), "from,to\n");
    assert_eq!(rows(read("a,b\n,\nfrom,to\n")), "a,b\nfrom,to\n");
    assert_eq!(rows(read_with("\n;\nA title\n;\na;b", &CsvOptions::new().header(true))), "a,b\n");
}

#[test]
fn a_header_is_never_silently_taken_for_a_pair() {
    for (file, line) in [("from, to\na, b", 1), ("To;From\nb;a", 1), ("Title,\n,\nfrom,to\na,b", 3)]
    {
        assert_refused(read(file), Kind::Syntax, &format!("t:{line}: this looks like a header"));
    }
    assert_eq!(rows(read("from,to\nto,from")), "to,from\n");
    assert_eq!(rows(read_with("Title\nfrom,to\na,b", &CsvOptions::new().header(true))), "a,b\n");
}

#[test]
fn a_line_of_blanks_is_blank_unless_it_is_a_pair() {
    assert_eq!(rows(read("a,b\n \t \n ,\n  ")), "a,b\n ,\n");
    assert_eq!(rows(read(" \t\n")), " ,\n");
}

#[test]
fn a_delimiter_can_be_named() {
    assert_refused(read("1,5;1.5"), Kind::AmbiguousDelimiter, "t: both comma and semicolon");
    let semicolon = CsvOptions::new().delimiter(Delimiter::Semicolon);
    assert_eq!(rows(read_with("1,5;1.5", &semicolon)), "\"1,5\",1.5\n");
}

#[test]
fn a_bad_row_is_named() {
    assert_refused(read("a,b\r\n\r\n\"\n\",x\r\nc,d,e"), Kind::Syntax, "t:5: found 3 cells");
    assert_refused(
        read("a,1;b\rc;d\re\rf;g"),
        Kind::Syntax,
        "t:3: found 1 cell, expected 2 with a semicolon",
    );
    assert_refused(read("Title\na,b"), Kind::Syntax, "t:1: found 1 cell, expected 2");
    assert_refused(read("a,b\n“,\"\n”,x\n"), Kind::Syntax, "t:2: a quote is not closed");
    assert_refused(read("a,\"b\"c"), Kind::Syntax, "t:1: a quote");
    assert_refused(read("a,b\n,c"), Kind::Limit, "t:2: the key is empty");
    assert_refused(
        read("a,b\n\na,c"),
        Kind::Conflict,
        "t:3: the key 'a' becomes 'c' here, but 'b' at t:1",
    );
    for empty in ["", "\n,\n", "from,to\n"] {
        assert_refused(read(empty), Kind::Syntax, "t: the table has no pairs");
    }
}

#[test]
fn other_encodings_are_refused() {
    assert_refused(read(b"a,b\n\xE4,ae"), Kind::Encoding, "t:2: the table is neither");
    assert_refused(read(b"a\0,\0b\0"), Kind::Encoding, "t: ");
    assert_refused(read(b"\xFF\xFE\x00\xD8,\0b\0"), Kind::Encoding, "t: ");
}

#[test]
fn a_printed_table_full_of_nuls_is_not_taken_for_utf16() {
    let mut table = Table::new();
    table.insert([0; 20], [0; 30]).unwrap();
    let printed = table.to_csv().unwrap();
    assert_eq!(read(&printed).unwrap().to_csv().unwrap(), printed);
}

#[test]
fn limits() {
    let mut table = Table::new();
    table.insert([b'k'; 256], [b'v'; 4096]).unwrap();
    assert_refused(table.insert([b'k'; 257], ""), Kind::Limit, "pair 2: the key has 257 bytes");
    assert_refused(table.insert("k", [b'v'; 4097]), Kind::Limit, "pair 3: the value has 4097");
    assert_refused(table.inverse(), Kind::Limit, "pair 1: the table has no inverse");
    let endless = table.insert_csv("t", io::repeat(b'a'), &CsvOptions::new());
    assert_refused(endless, Kind::Limit, "t: the table is over 16 MiB");
    let full = (0..5000).try_for_each(|key| table.insert(key.to_string(), [b'v'; 4096]));
    assert!(full.unwrap_err().to_string().ends_with("over 16 MiB"));
}

#[test]
fn an_inverse_must_be_one_to_one() {
    assert_eq!(rows(read("ш,sh\nщ,shch").unwrap().inverse()), "sh,ш\nshch,щ\n");
    assert_refused(
        read("a,").unwrap().inverse(),
        Kind::Limit,
        "t:1: the table has no inverse: 'a'",
    );
    let mut table = read("á,n").unwrap();
    table.insert_builtin(Builtin::Rot13).unwrap();
    let message =
        "built-in rot13: the table has no inverse: 'a' becomes 'n', and so does 'á' at t:1";
    assert_refused(table.inverse(), Kind::Conflict, message);
}

#[test]
fn escapes_in_pairs() {
    let mut table = Table::new();
    table.insert_escaped(r"\303", r"\t\\\u{20AC}\101").unwrap();
    assert_eq!(table.compile().apply("é".as_bytes()).unwrap(), b"\t\\\xE2\x82\xACA\xA9");
    assert_refused(table.to_csv(), Kind::Encoding, r"pair 1: '\xc3' is not UTF-8");
    let mut in_hexadecimal = Table::new();
    in_hexadecimal.insert_escaped(r"\x41B", r"\u20AC0").unwrap();
    assert_eq!(in_hexadecimal.get("AB"), Some("€0".as_bytes()));
    for bad in [r"\x80", r"\x4", r"\u20A", r"\p{L}", r"\s", r"\400", "\\", r"\u{110000}"] {
        assert_refused(table.insert_escaped("k", bad), Kind::Syntax, "pair 2: '\\");
    }
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn a_printed_table_reads_back(
        pairs in prop::collection::btree_map(
            "[a,;\t\"\r\n \u{FEFF}é]{1,3}|from|sep=", "[a,;\t\"\r\n ]{0,3}|to", 1..5,
        ),
    ) {
        let mut table = Table::new();
        pairs.iter().for_each(|(key, value)| table.insert(key, value).unwrap());
        let printed = table.to_csv().unwrap();
        prop_assert_eq!(read(&printed).unwrap().to_csv().unwrap(), printed);
    }
}
