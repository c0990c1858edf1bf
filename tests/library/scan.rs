//! `scan` against its oracle.

use std::io::{self, Read};

use bstr::ByteSlice;
use proptest::prelude::*;
use xlat::{Backend, Error, scan::Scanner};

use crate::{
    harness::{CHUNK, Cut, joined, large, seeded},
    oracle::scan::{self, Findings},
};

const UTF8_PIECES: &[&[u8]] = &[
    b"a",
    b"plain words\t",
    b"\n",
    b"\r\n",
    b"\r",
    b"\0",
    b"\x7F",
    "é".as_bytes(),
    "щ".as_bytes(),
    "中".as_bytes(),
    "\u{FEFF}".as_bytes(),
    "\u{FFFF}".as_bytes(),
    "😀".as_bytes(),
    "\u{10FFFF}".as_bytes(),
    b"\xE9",
    b"\xFF",
    b"\xFE",
    b"\x80",
    b"\xF0\x9F\x98",
    b"\xED\xB2\x80",
];

/// Each means something else in each encoding. Some invalid runs would be valid in UTF-8.
const OTHER_PIECES: &[&[u8]] = &[
    b"a",
    b"\n",
    b"\r",
    b"\r\0",
    b"\n\0",
    b"\0",
    b"\x3D\xD8",
    b"\xD8\x3D",
    b"\xDE",
    b"\x81\x30",
    b"\xD2\xAA",
    b"\xA4\xA2",
    b"\xFF",
    b"\x1B$B",
    b"\x1B(B",
];

/// On every back end: for a small input split at every offset, and for a large one around the edges
/// of the buffers.
#[track_caller]
fn check(name: &str, all: bool, input: &[u8]) {
    let is_json = input.starts_with(b"[\"");
    let library = encoding_rs::Encoding::for_label(name.as_bytes()).unwrap();
    let expected = scan::scan_as(library, all, is_json, input);
    let cuts: Vec<(usize, usize)> = match input.len() {
        len @ ..=400 => (1..=len).map(|first| (first, CHUNK)).chain([(1, 1), (2, 3)]).collect(),
        _ => [(CHUNK, CHUNK), (1, 6 * 1024 + 1), (5, 333)].into(),
    };
    let shown = input[..input.len().min(400)].as_bstr();
    for backend in Backend::available() {
        let scanner =
            Scanner::new().decode_from(name.parse().unwrap()).all(all).with_backend(backend);
        for &(first, later) in &cuts {
            let found = Findings::from(scanner.scan(Cut { bytes: input, first, later }).unwrap());
            assert!(found == expected, "{shown:?} in {name} on {backend}, cut at {first}, {later}");
        }
    }
}

const JSON_PIECES: &[&[u8]] = &[
    b"a",
    b"\"",
    b"\n",
    b"\r",
    b"\\",
    br"\\",
    br"\n",
    br"\b",
    br"\u0041",
    br"\u00e9",
    br"\u00C3\u00A9",
    br"\u001b[m",
    br"\ud83d",
    br"\ude00",
    b"u200b",
    "é".as_bytes(),
    b"\xE9",
];

#[test]
fn escapes_count_in_long_lines_too() {
    let without_line_ends = Vec::from_iter(
        JSON_PIECES.iter().copied().filter(|it| !b"\"\n\r".contains(&it[0]) && it != br"\n"),
    );
    for pieces in [JSON_PIECES, &without_line_ends] {
        check("utf-8", false, &[b"[\"", &large(pieces, 1)[..]].concat());
    }
}

#[test]
fn damage_in_json_is_found_string_by_string() {
    let input = r#"["\u00e9", "x\ud83d\ude00"]
["\u00e9", "caf\u00c3\u00a9", "\ude00\ud83d", "\u001b[1m"]
["\\ud83d", "\ud83d"]"#;
    for cut in 1..input.len() {
        let report =
            Scanner::new().scan(Cut { bytes: input.as_bytes(), first: cut, later: CHUNK }).unwrap();
        let lines = [report.garbled(), report.lone_surrogates(), report.escape_codes()];
        let places = lines.map(|lines| lines.map(|it| (it.count, it.line, it.column)).unwrap());
        assert_eq!(places, [(1, 2, 16), (2, 2, 32), (1, 2, 48)]);
    }
}

proptest! { #![proptest_config(seeded(60))]

    #[test]
    fn escapes_of_json_count_as_their_characters(all: bool, text in joined(JSON_PIECES, 40)) {
        check("utf-8", all, &[b"[\"", &text[..]].concat());
    }


    #[test]
    fn utf8(input in joined(UTF8_PIECES, 40), all: bool) {
        check("utf-8", all, &input);
    }

    #[test]
    fn other_encodings(input in joined(OTHER_PIECES, 12), all: bool) {
        for name in ["utf-16le", "utf-16be", "windows-1253", "shift_jis", "gb18030", "iso-2022-jp"] {
            check(name, all, &input);
        }
    }
}

#[test]
fn counts_and_places_carry_across_chunks() {
    let late = "ж😎".as_bytes();
    let one_line =
        Vec::from_iter(UTF8_PIECES.iter().copied().filter(|piece| !piece.contains(&b'\n')));
    for pieces in [UTF8_PIECES, &one_line] {
        for all in [false, true] {
            check("utf-8", all, &[&large(pieces, 1), late, b"\xC0"].concat());
        }
    }
    for name in ["utf-16le", "windows-1253", "gb18030"] {
        check(name, false, &large(OTHER_PIECES, 2));
    }
}

#[test]
fn sparse_and_dense_stretches_add_up() {
    let plain = b"plain words\n";
    let mut rng = fastrand::Rng::with_seed(1);
    let mut input = Vec::new();
    for plain_per_piece in [5, 0, 1, 40, 0, 3] {
        let end = input.len() + 30_000;
        while input.len() < end {
            input.extend(plain.repeat(plain_per_piece));
            input.extend(UTF8_PIECES[rng.usize(..UTF8_PIECES.len())]);
        }
    }
    check("utf-8", false, &input);
}

#[test]
fn every_character_is_found() {
    let text = String::from_iter(crate::harness::code_points());
    let report = Scanner::new().all(true).scan(text.as_bytes()).unwrap();
    assert!(Findings::from(report) == scan::scan(encoding_rs::UTF_8, true, text.as_bytes()));
}

#[test]
fn a_byte_order_mark_overrides_the_encoding() {
    for input in [&b"\xEF\xBB\xBF\xC3\xA9\xE9"[..], b"\xFF\xFE\xE9\0\0\xDC\n", b"\xFE\xFF\0\xE9"] {
        check("windows-1252", false, input);
    }
}

#[test]
fn a_format_that_is_not_decoded_is_counted_as_it_stands() {
    for bytes in [&b"\x1F\x8B\x08\0"[..], b"\xFF\xFE\0\0a\0\0\0", b"\0\0\xFE\xFF\0\0\0a"] {
        check("utf-8", false, bytes);
    }
}

#[test]
fn a_failed_read_gives_no_report() {
    struct Broken;
    impl Read for Broken {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::ErrorKind::TimedOut.into())
        }
    }
    assert!(matches!(Scanner::new().scan(b"text".chain(Broken)), Err(Error::Read(_))));
}
