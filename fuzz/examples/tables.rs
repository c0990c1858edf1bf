//! The table reader and its filter against their oracles. After a byte for the cut and the ways
//! to match come the table and the text, with `|` between.

#![no_main]

use xlat::map::{CsvOptions, Delimiter, Map, Table, TableErrorKind};
use xlat_fuzz::{
    check,
    oracle::{Outcome, map, sheet},
};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [cut, rest @ ..] = data else { return };
    let mut parts = rest.splitn(2, |&byte| byte == b'|');
    let [file, text] = [(); 2].map(|()| parts.next().unwrap_or_default());
    let read = |file: &[u8], options: CsvOptions| {
        let mut table = Table::new();
        table.insert_csv("t", file, &options).map(|()| table)
    };

    // Whatever is accepted prints as a file that gives the same table.
    if let Ok(table) = read(file, CsvOptions::new()) {
        let printed = table.to_csv().unwrap_or_else(|_| table.to_escaped_csv());
        assert_eq!(read(printed.as_bytes(), CsvOptions::new()).unwrap(), table);
    }

    // So it does under the other options, and with escapes.
    let columns = ["1,2", "3,1", "a,2", "from,to"][usize::from(cut % 4)];
    let options = CsvOptions::new().columns(columns).unwrap().escapes(true).trim(cut & 4 != 0);
    if let Ok(table) = read(file, options.header(cut & 8 != 0)) {
        let printed = table.to_escaped_csv();
        assert_eq!(read(printed.as_bytes(), CsvOptions::new()).unwrap(), table);
    }

    // With a known header, encoding and delimiter, the rows are the oracle's.
    let Ok(file) = str::from_utf8(file) else { return };
    let table =
        read(format!("from,to\n{file}").as_bytes(), CsvOptions::new().delimiter(Delimiter::Comma));
    match (table, sheet::pairs(file)) {
        (Ok(table), Some(pairs)) => {
            check(&table.compile(), text, *cut, &Outcome::ok(map::replace(&pairs, text)));
            check_ways(table, text, *cut);
        }
        (Ok(_), None) => panic!("a bad table was accepted"),
        (Err(error), Some(_)) => assert_ne!(error.kind(), TableErrorKind::Syntax, "{error}"),
        (Err(_), None) => {}
    }
});

fn check_ways(table: Table, text: &[u8], cut: u8) {
    let ways = map::Ways::numbered(cut >> 4);
    let pair =
        |(key, value): (&[u8], &[u8])| (str::from_utf8(key).unwrap().to_owned(), value.to_vec());
    let pairs: Vec<map::Pair> = table.iter().map(pair).collect();
    let map =
        Map::new(table).words(ways.words).ignore_case(ways.ignore_case).keep_case(ways.keep_case);
    if ways.has_conflict(&pairs) {
        return assert_eq!(map.compile().unwrap_err().kind(), TableErrorKind::Conflict);
    }
    check(&map.clone().compile().unwrap(), text, cut, &ways.replace_strictly(&pairs, text));
    let map = map.keep_invalid(true);
    check(&map.clone().compile().unwrap(), text, cut, &Outcome::ok(ways.replace(&pairs, text)));
    let mut counter = map.counter().unwrap();
    counter.add(text).unwrap();
    assert_eq!(Vec::from_iter(counter.counts()), ways.counts(&pairs, text));
}
