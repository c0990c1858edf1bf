//! Reading, checking and writing tables.

use std::io;

use proptest::prelude::*;
use xlat::map::{Builtin, CsvOptions, Delimiter, Table, TableError, TableErrorKind as Kind};

use crate::{
    harness::{joined, seeded},
    oracle,
};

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
    assert_refused(endless, Kind::Limit, "t:1: the line is over 16 MiB");
    let full = (0..270_000).try_for_each(|key| table.insert(key.to_string(), [b'v'; 4096]));
    assert!(full.unwrap_err().to_string().ends_with("over 1 GiB"));
}

#[test]
fn a_pair_or_a_file_overrides_a_built_in_in_either_order() {
    let mut table = read("“,<").unwrap();
    table.insert_builtin(Builtin::Quotes).unwrap();
    table.insert("”", ">").unwrap();
    table.insert_csv("u", "‘,`\n’,'".as_bytes(), &CsvOptions::new()).unwrap();
    assert_eq!(table.len(), 8);
    assert_eq!(table.compile().apply("“‘„’”".as_bytes()).unwrap(), b"<`\"'>");
    assert_refused(table.insert("’", "x"), Kind::Conflict, "pair 2: the key '’' becomes 'x' here");

    let mut table = Table::new();
    table.insert_builtin(Builtin::Rot13).unwrap();
    table.insert("A", "!").unwrap();
    let inverse = table.inverse().unwrap();
    assert_eq!(inverse.compile().apply(b"!NO").unwrap(), b"ANB");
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
            "[a,;\t\"\r\n \u{FEFF}é]{1,3}|from|sep=", "[a=,;\t\"\r\n ]{0,3}|to| a", 1..5,
        ),
    ) {
        let mut table = Table::new();
        pairs.iter().for_each(|(key, value)| table.insert(key, value).unwrap());
        let printed = table.to_csv().unwrap();
        prop_assert_eq!(read(&printed).unwrap().to_csv().unwrap(), printed);
        prop_assert_eq!(read(table.to_csv().unwrap()).unwrap(), table);
    }
}

fn columns(columns: &str) -> CsvOptions {
    CsvOptions::new().columns(columns).unwrap()
}

#[test]
fn columns_are_chosen_by_number_or_by_name() {
    let file = "id, Älter ,note,New\n1,a,\"x, y\",b\n2,c,,d,more\n";
    for delimiter in [",", ";", "\t"] {
        let file = file.replace(",", delimiter);
        for options in [
            columns("älter,NEW"),
            columns("2, new"),
            columns("2,4").header(true),
            columns("älter,new").header(true),
        ] {
            assert_eq!(rows(read_with(&file, &options)), "a,b\nc,d\n");
        }
        let under_title = read_with(format!("Names\n{file}"), &columns("new,älter").header(true));
        assert_eq!(rows(under_title), "b,a\nd,c\n");
    }
    assert_eq!(rows(read_with("from,to\na,b", &columns("2,1"))), "b,a\n");
    assert_eq!(rows(read_with("from,to,formal\na,b,c", &columns("1,3"))), "a,c\n");
    assert_eq!(rows(read_with("from,to\na,b", &columns("2,1").no_header())), "to,from\nb,a\n");
}

#[test]
fn columns_that_are_not_there_are_named() {
    for (file, chosen, message) in [
        ("id;old;new\n1;a;b", "old,neu", "t:1: there is no column 'neu'; found 'id', 'old', 'new'"),
        ("a,A,b\n1,2,3", "a,b", "t:1: columns 1 and 2 are both named 'a'"),
        ("a,b\n1,2", "a,1", "t:1: the key and the value are both column 1"),
        (
            "a,b,c\nd,e",
            "1,3",
            "t:2: there is no column 3; with a comma between cells, this row has 2",
        ),
    ] {
        assert_refused(read_with(file, &columns(chosen)), Kind::Syntax, message);
    }
    let two_fit = read_with("Smith, J\tJS\tnote", &columns("1,2"));
    assert_refused(two_fit, Kind::AmbiguousDelimiter, "t: both comma and tab");
    for bad in ["", "1", "1,2,3", "0,1", "2,2", "a,", "99999999999999999999,1"] {
        assert!(CsvOptions::new().columns(bad).is_err(), "{bad}");
    }
}

#[test]
fn any_punctuation_but_the_quote_may_delimit() {
    for delimiter in ('\0'..='ÿ').filter(|&delimiter| delimiter != '\t') {
        let Ok(options) = CsvOptions::new().delimiter_char(delimiter) else {
            assert!(delimiter == '"' || !delimiter.is_ascii_punctuation());
            continue;
        };
        assert_eq!(rows(read_with(format!("a{delimiter}b"), &options)), "a,b\n");
        assert_eq!(rows(read(format!("SeP={delimiter}\r\na{delimiter}b"))), "a,b\n");
    }
}

#[test]
fn blanks_are_trimmed_and_escapes_read_on_request() {
    let trim = CsvOptions::new().trim(true);
    assert_eq!(rows(read_with("From , To\n a\t, b \n\"c\" , \"d, \" ", &trim)), "a,b\nc,\"d, \"\n");
    assert_eq!(rows(read_with("a \t\t\nb\t c\t", &trim)), "a,\nb,c\n");
    let escapes = CsvOptions::new().escapes(true);
    assert_eq!(rows(read_with(r#"\x2C,"\\""\u00E9""#, &escapes)), "\",\",\"\\\"\"é\"\n");
    assert_refused(read_with("a,b\nα,\\lambda", &escapes), Kind::Syntax, r"t:2: '\l': this is no");
}

#[test]
fn a_header_says_that_cells_have_escapes() {
    let file = "From (escaped);To (escaped)\r\n\\x41;\\u{E9}\r\n";
    for options in [CsvOptions::new(), CsvOptions::new().header(true), columns("1,2")] {
        assert_eq!(rows(read_with(file, &options)), "A,é\n");
    }
    assert_eq!(read_with(file, &CsvOptions::new().no_header()).unwrap().get("A"), None);
    for header in ["to (escaped),from (escaped)", "from (escaped),to"] {
        assert_refused(
            read(format!("{header}\na,b")),
            Kind::Syntax,
            "t:1: this looks like a header",
        );
    }
}

#[test]
fn empty_columns_are_ignored_where_nothing_else_fits() {
    assert_eq!(rows(read("from;to;;\r\na;b;;\r\nc;;;\r\n")), "a,b\nc,\n");
    assert_eq!(rows(read("a;b;\nc;d")), "a,b\nc,d\n");
    // The comma is tried first, and fits only without its third column.
    assert_eq!(rows(read("a,;b,")), "\"a,\",\"b,\"\n");
    assert_refused(read("a;b;\nc;d;x"), Kind::Syntax, "t:2: found 3 columns with a semicolon");
    assert_refused(read("。,.\n，,,"), Kind::Syntax, "t:2: found 3 cells");
}

#[test]
fn a_first_key_may_be_the_character_of_the_mark() {
    assert_eq!(rows(read("\u{FEFF}\u{FEFF},\r\na,b")), "\u{FEFF},\na,b\n");
    let utf16: Vec<u8> = "\u{FEFF}\u{FEFF},x".encode_utf16().flat_map(u16::to_be_bytes).collect();
    assert_eq!(rows(read(utf16)), "\u{FEFF},x\n");
    assert_refused(read("\u{FEFF},x"), Kind::Limit, "t:1: the key is empty; a U+FEFF");
}

#[test]
fn the_true_cause_is_named() {
    for (file, message) in [
        ("from\tto\tnote\na\tb\tx, y", "t:1: found 3 columns with a tab between"),
        ("a;b;1,2,3;x\nc;d;4,5,6;y", "t:1: found 4 columns with a semicolon between"),
        ("a\tb\tx, y\nc\td\te\tf\ng\th\ti", "t:1: found 3 cells, expected 2; remove"),
        ("™\n®\n", "t:1: found 1 cell in every row"),
    ] {
        assert_refused(read(file), Kind::Syntax, message);
    }
}

#[test]
fn lone_quotes_that_pair_up_are_refused_unless_the_delimiter_is_given() {
    let message = "t:2: quotes on two rows pair up";
    for file in [
        "a,b\n“,\"\n”,\"\n",
        "from,to\n“,\"\n”,\"\n",
        "a;b\r\n“;\" \r\n”;\"\r\n",
        "From\tTo\n\"\t“\n\"\t”\n",
        "a;b;\n“;\";\n”;\";\n",
    ] {
        assert_refused(read(file), Kind::Syntax, message);
    }
    assert_refused(
        read_with("a,b,c\n“,\",left\n”,\",right", &columns("1,2")),
        Kind::Syntax,
        message,
    );
    let comma = CsvOptions::new().delimiter(Delimiter::Comma);
    let pair = "“,\"\n”,\"\n";
    let of_version_1 = read_with(format!("from,to\n{pair}"), &comma);
    for table in [read_with(pair, &comma), read(format!("sep=,\n{pair}")), of_version_1] {
        assert_eq!(table.unwrap().to_csv().unwrap(), format!("sep=,\nfrom,to\n{pair}"));
    }
    assert_eq!(rows(read("a,\"b,\nc\"\nd,\"\n,\n\"")), "a,\"b,\nc\"\nd,\"\n,\n\"\n");
}

#[test]
fn commas_that_may_be_inside_cells_are_refused() {
    for file in ["1,5;1.5;\n2,5;2.5;", "Smith, J\tJS\tnote\nDoe, A\tAD\t"] {
        assert_refused(read(file), Kind::AmbiguousDelimiter, "t: the comma gives every row two");
        assert_eq!(read(format!("sep=,\n{file}")).unwrap().len(), 2);
    }
    for file in ["&auml;,&#228;\n&ouml;,&#246;\n", "1,5;1.5;\n", "a,b\tc\td\ne,f\tg\th\ti\n"] {
        assert_eq!(rows(read(file)), file);
    }
}

#[test]
fn a_file_of_the_wrong_shape_leaves_the_table_as_it_was() {
    let mut table = read("x,y").unwrap();
    for file in ["a,b\nx,z\nc", "a,1;b\nc,2;d", "a,b\n“,\"\n”,\""] {
        let error = table.insert_csv("t", file.as_bytes(), &CsvOptions::new()).unwrap_err();
        assert_ne!(error.kind(), Kind::Conflict);
        assert_eq!((table.len(), table.get("a")), (1, None));
    }
    // The comma suits the first rows, under which they would conflict.
    table.insert_csv("t", &b"x,1;a\nx,2;b\nc;d"[..], &CsvOptions::new()).unwrap();
    assert_eq!(rows(Ok(table)), "x,y\n\"x,1\",a\n\"x,2\",b\nc,d\n");
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn rows_are_split_as_the_oracle_does(file in "([aé ,\"\r\n]|\"a,\"|\"\"|\r\n){0,12}") {
        let expected = oracle::sheet::pairs(&file);
        match read(format!("sep=,\nfrom,to\n{file}")) {
            Ok(table) => {
                let pairs = expected.unwrap();
                prop_assert!(table.iter().all(|(key, _)| pairs.iter().any(|pair| pair.0.as_bytes() == key)));
                prop_assert!(pairs.iter().all(|(key, value)| table.get(key) == Some(value.as_bytes())));
            }
            Err(error) => prop_assert_eq!(error.kind() == Kind::Syntax, expected.is_none()),
        }
    }

    #[test]
    fn any_bytes_are_printed_with_escapes_and_read_back(
        pairs in prop::collection::btree_map(joined(ODD_PIECES, 4), joined(ODD_PIECES, 4), 1..5),
    ) {
        let mut table = Table::new();
        table.insert("k", "v").unwrap();
        for (key, value) in pairs.iter().filter(|(key, _)| !key.is_empty()) {
            table.insert(key, value).unwrap();
        }
        let printed = table.to_escaped_csv();
        for row in oracle::sheet::rows(&printed).unwrap() {
            prop_assert!(row.iter().all(|cell| !cell.starts_with(['=', '+', '-', '@', ' '])));
            prop_assert!(!row.concat().contains(|c: char| c.is_control() || c == '\u{FEFF}'), "{:?}", row);
        }
        prop_assert_eq!(&read(&printed).unwrap(), &table);
        prop_assert_eq!(read_with(printed, &CsvOptions::new().escapes(true)).unwrap(), table);
    }
}

#[rustfmt::skip]
const ODD_PIECES: &[&[u8]] = &[
    b"=", b"+", b"-", b"@", b" ", b",", b"\"", b"\\", b"\n", b"\r", b"\0", b"7", b"A", b"\xC3", b"\xA9",
    b"\xC2\x85", b"\xEF\xBB\xBF",
];
