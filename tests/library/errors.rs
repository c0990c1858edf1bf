//! What the errors tell a program.

use std::{error::Error as _, io};

use xlat::{
    DataError, Error, Filter, digits, keypad, letters,
    map::{CsvOptions, Table},
    text::{Encoding, Text},
    tr::Tr,
};

use crate::harness::{CHUNK, Cut};

fn fault(filter: &Filter, input: &[u8]) -> DataError {
    let reader = Cut { bytes: input, first: 1, later: CHUNK / 3 };
    match filter.copy(reader, io::sink()) {
        Err(Error::Data(fault)) => fault,
        result => panic!("{result:?}"),
    }
}

fn utf16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_be_bytes).collect()
}

#[test]
fn an_offset_counts_the_bytes_as_they_were_given() {
    let key = letters::Key::from_seed(1);
    let starts = [
        (keypad::worksheet(), format!("Été 😀\n23456789\n{}", "ab\r\n".repeat(CHUNK))),
        (digits::worksheet(), format!("Été 😀\n999999\n{}", "1\u{A0}".repeat(CHUNK))),
        (letters::worksheet(), format!("{key}{}", "07".repeat(CHUNK))),
    ];
    for (filter, start) in starts {
        let marked = format!("\u{FEFF}{start}");
        for (before, rest) in [
            (start.into_bytes(), b"!".to_vec()),
            (utf16(&marked), utf16("!")),
            (marked.into_bytes(), b"!".to_vec()),
        ] {
            let fault = fault(&filter, &[&before[..], &rest].concat());
            assert_eq!(fault.offset(), before.len() as u64, "{fault}");
        }
    }
}

#[test]
fn the_offset_of_an_unmappable_character_counts_the_bytes_as_they_were_given() {
    let start = "Été\r\n".repeat(CHUNK);
    let convert = |text: &str, to, bom| {
        Text::new().encode_to(to).bom(bom).compile().unwrap().apply(text.as_bytes()).unwrap()
    };
    let named = [Encoding::UTF_8, Encoding::UTF_16BE, Encoding::UTF_32LE, Encoding::WINDOWS_1252];
    let by_bom = [Encoding::UTF_8, Encoding::UTF_16LE, Encoding::UTF_32BE];
    for (encoding, bom) in
        named.map(|one| (one, false)).into_iter().chain(by_bom.map(|one| (one, true)))
    {
        let before = convert(&start, encoding, bom);
        let input = [before.clone(), convert("€", encoding, false)].concat();
        let from = if bom { Encoding::KOI8_R } else { encoding };
        let text = Text::new().decode_from(from).encode_to(Encoding::ISO_8859_1);
        let fault = fault(&text.compile().unwrap(), &input);
        assert_eq!(
            (fault.line(), fault.offset()),
            (CHUNK as u64 + 1, before.len() as u64),
            "{encoding}"
        );
    }

    let to_gb18030 = Text::new().encode_to(Encoding::GB18030).compile().unwrap();
    assert_eq!(fault(&to_gb18030, &utf16("\u{FEFF}😀\u{E5E5}")).offset(), 6);
}

#[test]
fn in_a_chain_a_place_is_in_the_input_of_the_filter_that_fails() {
    let split = Tr::translate_and_squeeze(",", r"\n").compile().unwrap();
    let chain = split.then(keypad::encoder(&keypad::Key::default(), &keypad::Options::new()));
    let fault = fault(&chain, b"a,,,b!");
    assert_eq!((fault.line(), fault.column(), fault.offset()), (2, 2, 3));
}

#[test]
fn a_table_error_has_a_line_only_for_a_row_and_a_source_only_for_a_failed_read() {
    let read = |reader: &mut dyn io::Read| {
        Table::new().insert_csv("t", reader, &CsvOptions::new()).unwrap_err()
    };
    let bad_row = read(&mut &b"a,\"1\n2\"\n\na,3"[..]);
    assert_eq!(bad_row.line(), Some(4));
    assert!(bad_row.source().is_none());
    assert_eq!(read(&mut io::empty()).line(), None);
    assert_eq!(Table::new().insert("", "x").unwrap_err().line(), None);

    let unreadable = read(&mut digits::worksheet().reader(io::empty()));
    assert!(unreadable.source().unwrap().is::<io::Error>());
}

/// `tests/cli/advice.rs` has the same faults, with what the program adds.
#[test]
fn no_message_names_an_option_or_a_command() {
    let encoder = keypad::encoder(&keypad::Key::default(), &keypad::Options::new());
    let set = |tr: Tr| tr.compile().unwrap_err().to_string();
    let table = |file: &[u8]| {
        Table::new().insert_csv("t", file, &CsvOptions::new()).unwrap_err().to_string()
    };
    let messages = [
        fault(&encoder, b"!").to_string(),
        fault(&encoder, b"\xFF\xFE").to_string(),
        fault(&keypad::worksheet(), b"23456789 a b").to_string(),
        set(Tr::translate("a", "")),
        set(Tr::translate("[:lower:]1", "[:upper:]")),
        set(Tr::translate("[:alpha:]", "xy").complement(true)),
        table(b"Title\na,b"),
        table(b"a,b;c"),
        table(b"\xE9,e"),
    ];
    for message in messages {
        assert!([" -", "xlat", "iconv"].iter().all(|part| !message.contains(part)), "{message}");
    }
}
