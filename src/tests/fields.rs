//! Filters on fields on threads, which must guess where a record starts.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering},
};

use bstr::ByteSlice;
use fastrand::Rng;

use super::threads::{chunk_watcher, file_of, run_on_file};
use crate::{
    fields::{Fields, Format},
    map::{Map, Table},
    stream::Filter,
    text::{Step, Text, Unmappable},
};

fn filter(number: usize, fields: Fields) -> Filter {
    let mut table = Table::new();
    table.insert("b", "x,\"y").unwrap();
    let latin1 = Text::new().step(Step::Upper).encode_to("latin1".parse().unwrap());
    match number % 5 {
        0 => Text::new().step(Step::Upper).step(Step::Crlf).fields(fields).compile().unwrap(),
        1 => latin1.unmappable(Unmappable::Ascii).fields(fields).compile().unwrap(),
        2 => latin1.fields(fields).compile().unwrap(),
        3 => Map::new(table).words(true).fields(fields).compile().unwrap(),
        _ => Map::new(table).fields(fields).counter().unwrap().filter,
    }
}

/// Mostly whole records, and now and then one of `faults`.
fn records(rng: &mut Rng, start: &str, whole: &[&str], faults: &[&[u8]]) -> Vec<u8> {
    let mut input = start.as_bytes().to_vec();
    for _ in 0..rng.usize(..150) {
        input.extend(rng.choice(whole).unwrap().bytes());
        if rng.usize(..100) == 0 {
            input.extend(*rng.choice(faults).unwrap());
        }
    }
    input
}

const ROWS: [&str; 5] =
    ["b,b\n", "\"b\nb,b\nb\",b\r\n", "5\" b,\",\n,\"\n", "é,\"\"\"\nb\"\n", "b\n"];
const LINES: [&str; 3] =
    ["{\"a\": \"b\\nb\", \"c\": 1}\n", "{\"c\":\n{\"a\": \"b\"}}\n", "{\"a\":\n[\"é\"]}\n"];
const ELEMENTS: [&str; 2] = [" {\n  \"a\": \"b\"\n },\n", " {\"c\": [1,\n {\"a\": \"b\"}]},\n"];

#[test]
fn threads_give_what_one_thread_does() {
    let mut rng = Rng::with_seed(1);
    let faults: [&[u8]; 5] = [b"\"", b"\n\"", "“".as_bytes(), b"b\xE9", b"]"];
    for case in 0..600 {
        let (format, input) = match case % 3 {
            0 => (Format::Csv, records(&mut rng, "c,a\n", &ROWS, &faults)),
            1 => (Format::Json, records(&mut rng, "", &LINES, &faults)),
            _ => (
                Format::Json,
                [records(&mut rng, "[\n", &ELEMENTS, &faults), b"1]".into()].concat(),
            ),
        };
        let fields = Fields::new(format);
        let filter = filter(case, if rng.bool() { fields.field("a") } else { fields });
        let [alone, shared] = [1, rng.usize(2..=4)].map(|count| {
            let (output, result) = run_on_file(&filter, &file_of(&input), count);
            (bstr::BString::from(output), result.map_err(|error| format!("{error:?}")))
        });
        assert_eq!(shared, alone, "{:?}", input.as_bstr());
    }
}

#[test]
fn most_guesses_hold() {
    let cases = [
        (Format::Csv, format!("c,a\n{}", "1,\"b\nb\nb\"\n".repeat(500))),
        (Format::Tsv, format!("c\ta\n{}", "\"1\tb\n".repeat(500))),
        (Format::Json, "{\"a\":1}\n".repeat(500)),
        (Format::Json, format!("[\n{}1]", " {\"a\":\n1},\n".repeat(500))),
    ];
    for (format, input) in cases {
        for fields in [Fields::new(format), Fields::new(format).field("a")] {
            let main_len = Arc::new(AtomicUsize::new(0));
            let sum = Arc::clone(&main_len);
            let count = move |is_fork: bool, len| {
                _ = sum.fetch_add(usize::from(!is_fork) * len, Ordering::Relaxed)
            };
            let watched = chunk_watcher(count).then(filter(0, fields));
            run_on_file(&watched, &file_of(input.as_bytes()), 2).1.unwrap();
            assert!(main_len.load(Ordering::Relaxed) < input.len() / 2, "{:?}", &input[..20]);
        }
    }
}
