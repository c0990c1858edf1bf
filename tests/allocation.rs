//! Nothing is allocated for each token, line, chunk or short input, and memory stays bounded.

#[path = "support/volume.rs"]
mod volume;

use std::io::{self, Write};

use xlat::{
    Filter, digits,
    fields::{Fields, Format},
    keypad, letters,
    map::{CsvOptions, Map, Table},
    scan::Scanner,
    text::{Invalid, Step, Text, Unmappable},
    tr::Tr,
};

use crate::volume::quick_or_full;

#[track_caller]
fn assert_constant(filter: &Filter, input: impl Fn(usize) -> String) {
    let measure = |repeats| {
        let input = input(repeats);
        allocation_counter::measure(|| filter.copy(input.as_bytes(), io::sink()).unwrap())
    };
    // Even the smaller input is enough to fill every buffer.
    let (small, large) = (measure(300_000), measure(900_000));
    assert_eq!(small.count_total, large.count_total);
    assert!(large.bytes_max < 3 << 20, "{large:?}");
}

#[test]
fn codecs() {
    let key = letters::Key::from_seed(1);
    let other = letters::Key::from_seed(2);
    let (phone, options) = (keypad::Key::default(), keypad::Options::new());
    assert_constant(&digits::encoder(&digits::Key::from_seed(1)), |n| "a 12\n".repeat(n));
    assert_constant(&digits::worksheet(), |n| format!("{n}\n{}0123456789", "7\u{A0}\n".repeat(n)));
    assert_constant(&keypad::encoder(&phone, &options), |n| "ab z\r\n".repeat(n));
    assert_constant(&keypad::decoder(&phone, &options), |n| "2#220\r\n".repeat(n));
    assert_constant(&keypad::worksheet(), |n| format!("23456789\n{}", " ab \r\n".repeat(n)));
    assert_constant(&letters::line_encoder(&key), |n| "a, b\n".repeat(n));
    assert_constant(&letters::decoder(), |n| format!("{key}01\n{other}02\n").repeat(n / 10));
    assert_constant(&letters::worksheet(), |n| {
        format!("{key}{}\n{key} {}", "07".repeat(n), "a ".repeat(n))
    });
}

#[test]
fn tr() {
    for utf8 in [false, true] {
        let tr = Tr::translate_and_squeeze("[:lower:]", "[:upper:]").utf8(utf8);
        assert_constant(&tr.compile().unwrap(), |n| "aa éé\n".repeat(n));
    }
}

#[test]
fn scan() {
    // The first input of a process makes the table of signatures.
    Scanner::new().scan(&b"a"[..]).unwrap();
    let [small, large] = [200_000, 600_000].map(|count| {
        let input = b"a\xC3\xA9 \xE4\xB8\xAD \xF0\x9F\x98\x80 \xFF\r\n".repeat(count);
        allocation_counter::measure(|| drop(Scanner::new().scan(&input[..]).unwrap()))
    });
    assert_eq!(small.count_total, large.count_total);
    assert!(large.bytes_max < 1 << 20, "{large:?}");
}

#[test]
fn text() {
    let line = "Ｅ\u{301}é ΟΔΟΣ 한 😀 𠀀\r\n";
    let steps = [Step::Crlf, Step::Nfd, Step::Nfkc, Step::Unaccent, Step::Lower, Step::Ascii];
    let mut texts = Vec::from(steps.map(|step| Text::new().step(step)));
    for name in ["utf-16le", "cp1252", "gbk", "iso-2022-jp"] {
        let encoding = name.parse().unwrap();
        texts.push(Text::new().decode_from(encoding).invalid(Invalid::Replace));
        texts.push(Text::new().encode_to(encoding).unmappable(Unmappable::Ascii));
    }
    for text in texts {
        let filter = text.compile().unwrap();
        // What is worked out for each new character is kept in the filter.
        filter.apply(line.repeat(30_000).as_bytes()).unwrap();
        let [small, large] = quick_or_full([50_000, 150_000], [200_000, 600_000]).map(|count| {
            let input = line.repeat(count);
            allocation_counter::measure(|| filter.copy(input.as_bytes(), io::sink()).unwrap())
        });
        // That is dozens more chunks. A stage takes a few buffers only when a block needs them.
        assert!(large.count_total <= small.count_total + 3, "{text:?}");
        assert!(large.bytes_max < 3 << 20, "{large:?}");
    }
}

#[test]
fn repairs() {
    let steps = [Step::AnsiCodes, Step::Entities, Step::UnicodeEscapes, Step::Mojibake];
    let filter = steps.into_iter().fold(Text::new(), Text::step).compile().unwrap();
    let line = "\x1B[1mdÃƒÂ©jÃƒ\x1B[m &Acirc;\\u00a0\u{92}\n";
    // The first input of a process makes the tables.
    filter.apply_str(line).unwrap();
    assert_constant(&filter, |n| line.repeat(n / 10));
}

#[test]
fn fields() {
    let records = [
        (Format::Csv, "1", "a,\"“b\"\"\",“c\n"),
        (Format::Json, "a", "{\"a\": [\"\\u201C\\/\", 1]}\n"),
    ];
    for (format, name, record) in records {
        for fields in [Fields::new(format), Fields::new(format).field(name)] {
            let filter = Text::new().step(Step::Quotes).fields(fields).compile().unwrap();
            filter.apply_str(record).unwrap();
            assert_constant(&filter, |n| record.repeat(n));
        }
    }
}

#[test]
fn map_on_words_in_any_case() {
    let mut table = Table::new();
    table.insert("Kü", "straße").unwrap();
    let filter = Map::new(table).words(true).keep_case(true).compile().unwrap();
    assert_constant(&filter, |n| "\u{212A}Ü kü xkü\n".repeat(n));
}

#[test]
fn blank_rows_of_a_table_take_no_memory() {
    let file = format!("a,b\n{}c,d", "\n\r\n,\n".repeat(2_000_000));
    let mut table = Table::new();
    let memory = allocation_counter::measure(|| {
        table.insert_csv("t", file.as_bytes(), &CsvOptions::new()).unwrap()
    });
    assert_eq!(table.len(), 2);
    assert!(memory.bytes_max < 2 << 20, "{memory:?}");
}

#[test]
fn map() {
    for (key, value) in [("a", "xy".to_owned()), ("ab", "xy".to_owned()), ("a", "x".repeat(4096))] {
        let mut table = Table::new();
        table.insert(key, value).unwrap();
        assert_constant(&table.compile(), |n| "ab".repeat(n));
    }
}

fn expanding(key: &str, value: &str) -> Filter {
    let mut table = Table::new();
    table.insert(key, value.repeat(4096 / value.len())).unwrap();
    table.compile()
}

#[test]
fn a_chain_that_expands_takes_little_memory_through_every_adapter() {
    // Eight bytes become 64 MiB, and so do 16 KiB.
    let chain = expanding("a", "b").then(expanding("bb", "cd"));
    for (filter, input) in [(chain, "a".repeat(8)), (expanding("a", "b"), "a".repeat(16 << 10))] {
        let input = input.as_bytes();
        let by_copy = allocation_counter::measure(|| filter.copy(input, io::sink()).unwrap());
        let by_reader = allocation_counter::measure(|| {
            assert_eq!(io::copy(&mut filter.reader(input), &mut io::sink()).unwrap(), 64 << 20);
        });
        let by_writer = allocation_counter::measure(|| {
            let mut writer = filter.writer(io::sink());
            writer.write_all(input).unwrap();
            writer.finish().unwrap();
        });
        for measured in [by_copy, by_reader, by_writer] {
            assert!(measured.bytes_max < 4 << 20, "{measured:?}");
        }
    }
}

#[test]
fn an_applier_allocates_nothing_once_it_has_been_used() {
    let key = letters::Key::from_seed(1);
    let (phone, options) = (keypad::Key::default(), keypad::Options::new());
    let upper = || Tr::translate_and_squeeze("[:lower:]", "[:upper:]");
    let jobs = [
        (upper().compile().unwrap(), "one two"),
        (upper().utf8(true).compile().unwrap(), "привет"),
        (Text::new().step(Step::Nfc).step(Step::Lower).compile().unwrap(), "E\u{301}Σ"),
        (expanding("a", "b").then(expanding("bc", "d")), "ac"),
        (digits::encoder(&digits::Key::from_seed(1)), "020-341"),
        (keypad::encoder(&phone, &options).then(keypad::decoder(&phone, &options)), "hi you"),
        (letters::line_encoder(&key).then(letters::decoder()), "one\ntwo"),
    ];
    for (filter, input) in jobs {
        let mut applier = filter.applier();
        let mut output = Vec::new();
        let mut apply_often = || {
            for _ in 0..100 {
                output.clear();
                applier.apply_into(input.as_bytes(), &mut output).unwrap();
            }
        };
        apply_often();
        assert_eq!(allocation_counter::measure(apply_often).count_total, 0, "{input}");
    }
}
