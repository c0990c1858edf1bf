//! Each filter through the library, on each back end, at sizes ten times apart: in linear time
//! the throughput stays level. The smallest digits worksheet has 20,000 digits. Last come short
//! strings, where set-up is what counts.

mod data;
#[path = "../tests/oracle/mod.rs"]
mod oracle;

use std::io;

use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use data::{DIGITS_KEY, KEYPAD_KEY, LETTERS_KEY};
use xlat::{
    Backend, Filter, digits, keypad, letters,
    map::Table,
    scan::Scanner,
    text::{Step, Text},
    tr::Tr,
};

fn bench(
    c: &mut Criterion,
    name: &str,
    filter: &Filter,
    input: fn(usize) -> Vec<u8>,
    oracle: impl Fn(&[u8]) -> Vec<u8>,
) {
    let mut group = c.benchmark_group(name);
    for size in [40_000, 400_000, 4_000_000] {
        let input = input(size);
        let expected = oracle(&input);
        group.throughput(Throughput::Bytes(input.len() as u64));
        for backend in Backend::available() {
            let filter = filter.clone().with_backend(backend);
            assert!(filter.apply(&input).unwrap() == expected, "{name} on {backend}");
            group.bench_function(BenchmarkId::new(backend.to_string(), size), |b| {
                b.iter(|| filter.copy(&input[..], io::sink()).unwrap());
            });
        }
    }
}

fn codecs(c: &mut Criterion) {
    let key = DIGITS_KEY.parse().unwrap();
    bench(c, "digits encode", &digits::encoder(&key), data::digits, |input| {
        oracle::digits::encode(DIGITS_KEY.as_bytes(), input)
    });
    bench(c, "digits worksheet", &digits::worksheet(), data::digits_worksheet, |input| {
        oracle::digits::worksheet(input).output
    });

    let (key, options) = (KEYPAD_KEY.parse().unwrap(), keypad::Options::new());
    bench(c, "keypad encode", &keypad::encoder(&key, &options), data::words, |input| {
        oracle::keypad::encode(KEYPAD_KEY.as_bytes(), &Default::default(), input).output
    });
    bench(c, "keypad decode", &keypad::decoder(&key, &options), data::presses, |input| {
        oracle::keypad::decode(KEYPAD_KEY.as_bytes(), b"#", input).output
    });
    bench(c, "keypad worksheet", &keypad::worksheet(), data::keypad_worksheet, |input| {
        oracle::keypad::worksheet(input).output
    });

    let key = LETTERS_KEY.parse().unwrap();
    bench(c, "letters encode", &letters::encoder(&key), data::text, |input| {
        oracle::letters::encode(LETTERS_KEY.as_bytes(), input)
    });
    bench(c, "letters decode", &letters::decoder(), data::ciphertext, |input| {
        oracle::letters::decode(input).output
    });
    bench(c, "letters worksheet", &letters::worksheet(), data::letters_worksheet, |input| {
        oracle::letters::worksheet(input).output
    });
}

fn text(c: &mut Criterion) {
    let words = Tr::translate_and_squeeze("a-zA-Z", r"\n").complement(true).compile().unwrap();
    bench(c, "tr -cs", &words, data::text, |input| {
        let mut output = input.to_vec();
        output.iter_mut().filter(|byte| !byte.is_ascii_alphabetic()).for_each(|byte| *byte = b'\n');
        output.dedup_by(|a, b| [*a, *b] == *b"\n\n");
        output
    });

    let upper = Tr::translate("[:lower:]", "[:upper:]").utf8(true).compile().unwrap();
    let plain = |input: &[u8]| str::from_utf8(input).unwrap().to_uppercase().into_bytes();
    bench(c, "tr --utf8 accented", &upper, data::accented, plain);
    bench(c, "tr --utf8 cyrillic", &upper, data::cyrillic, plain);

    for step in [Step::Upper, Step::Nfc, Step::Nfd, Step::Ascii] {
        let filter = Text::new().step(step).compile().unwrap();
        let plain = |input: &[u8]| oracle::steps::run(step, "", input);
        bench(c, &format!("text {step:?} cyrillic"), &filter, data::cyrillic, plain);
        bench(c, &format!("text {step:?} mixed"), &filter, data::scripts::mixed, plain);
    }

    bench_map(c, "map entities", &data::ENTITIES, data::markup);
    bench_map(c, "map words", &[("the", "a"), ("there", "here"), ("of", "off")], data::text);
    // The worst case for a search that looks ahead again after each match.
    bench_map(c, "map nested", &[("a", "b"), (&("a".repeat(255) + "b"), "c")], |len| {
        vec![b'a'; len]
    });
}

fn bench_map(c: &mut Criterion, name: &str, pairs: &[(&str, &str)], input: fn(usize) -> Vec<u8>) {
    let mut table = Table::new();
    pairs.iter().for_each(|(key, value)| table.insert(key, value).unwrap());
    bench(c, name, &table.compile(), input, |input| oracle::map::replace(pairs, input));
}

fn scan(c: &mut Criterion) {
    for (name, generate) in data::scripts::ALL {
        let input = generate(4_000_000);
        let expected = oracle::scan::scan(encoding_rs::UTF_8, false, &input);
        let mut group = c.benchmark_group(format!("scan {name}"));
        group.throughput(Throughput::Bytes(input.len() as u64));
        for backend in Backend::available() {
            let scanner = Scanner::new().with_backend(backend);
            assert!(expected == scanner.scan(&input[..]).unwrap().into(), "{name} on {backend}");
            group.bench_function(backend.to_string(), |b| b.iter(|| scanner.scan(&input[..])));
        }
    }
}

/// A million words, each an input of its own: with one state for all, and with a new one for each.
fn short_strings(c: &mut Criterion) {
    const COUNT: usize = 1_000_000;
    let text = data::accented(10 * COUNT);
    let words: Vec<&[u8]> = text.split(u8::is_ascii_whitespace).take(COUNT).collect();
    assert_eq!(words.len(), COUNT);
    let upper = Tr::translate("[:lower:]", "[:upper:]");
    let mut table = Table::new();
    table.insert("the", "a").unwrap();
    let filters = [
        ("tr", upper.compile().unwrap()),
        ("tr --utf8", upper.utf8(true).compile().unwrap()),
        ("map", table.compile()),
    ];

    let mut group = c.benchmark_group("short strings");
    group.throughput(Throughput::Elements(COUNT as u64)).sample_size(10);
    for (name, filter) in filters {
        let mut applier = filter.applier();
        let mut by_applier = |output: &mut Vec<u8>| {
            output.clear();
            words.iter().for_each(|word| applier.apply_into(word, output).unwrap());
        };
        let by_apply = |output: &mut Vec<u8>| {
            output.clear();
            words.iter().for_each(|word| output.extend(filter.apply(word).unwrap()));
        };
        let mut output = Vec::new();
        let mut expected = Vec::new();
        by_applier(&mut output);
        by_apply(&mut expected);
        assert!(output == expected, "{name}");
        group.bench_function(BenchmarkId::new("applier", name), |b| {
            b.iter(|| by_applier(&mut output))
        });
        group.bench_function(BenchmarkId::new("apply", name), |b| b.iter(|| by_apply(&mut output)));
    }
}

criterion_group!(benches, codecs, text, scan, short_strings);
criterion_main!(benches);
