//! The library beside simdutf, StringZilla and `aho-corasick`, on one thread:
//! `cargo bench --features bench-libraries --bench libraries`.
//!
//! Each does a streaming job on the same bytes. It copies about 128 KiB into a buffer, as a read
//! would, transforms them into a reused buffer, and drops the result. The others get their pieces
//! cut at line ends beforehand, and their tables built.

mod data;
#[path = "../tests/oracle/mod.rs"]
mod oracle;

use std::{hint::black_box, io, time::Duration};

use aho_corasick::{AhoCorasick, MatchKind};
use bstr::ByteSlice;
use criterion::{Criterion, SamplingMode, Throughput, criterion_group, criterion_main};
use stringzilla::sz;
use xlat::{
    Filter,
    map::Table,
    text::{Step, Text, Unmappable},
};

const LEN: usize = 16 << 20;
const PIECE_LEN: usize = 128 << 10;

/// Room for the result of any piece.
const ROOM: usize = 16 * PIECE_LEN;

/// Another library's way to do a job. It fills the start of its output, and returns the length.
struct Other<'a> {
    name: &'static str,
    transform: &'a dyn Fn(&[u8], &mut [u8]) -> usize,
}

/// The outputs must first agree.
fn compare(c: &mut Criterion, job: &str, pieces: &[Vec<u8>], filter: &Filter, other: Other<'_>) {
    let input = pieces.concat();
    // Whole words, so that the bytes are aligned for UTF-16.
    let mut buffers = [(); 2].map(|()| vec![0_u64; ROOM / size_of::<u64>()]);
    let [read, written] = buffers.each_mut().map(|words| bytemuck::cast_slice_mut::<_, u8>(words));
    let mut run_other = |write: &mut dyn FnMut(&[u8])| {
        for piece in pieces {
            read[..piece.len()].copy_from_slice(piece);
            let len = (other.transform)(&read[..piece.len()], written);
            write(&written[..len]);
        }
    };
    let mut expected = Vec::new();
    run_other(&mut |bytes| expected.extend_from_slice(bytes));
    assert!(filter.apply(&input).unwrap() == expected, "{job}");

    let mut group = c.benchmark_group(job);
    group.throughput(Throughput::BytesDecimal(input.len() as u64));
    group.sampling_mode(SamplingMode::Flat).sample_size(20);
    group.warm_up_time(Duration::from_millis(200)).measurement_time(Duration::from_secs(1));
    group.bench_function("xlat", |b| b.iter(|| filter.copy(&input[..], io::sink()).unwrap()));
    group.bench_function(other.name, |b| b.iter(|| run_other(&mut |bytes| _ = black_box(bytes))));
}

/// Each with its name, and cut into pieces.
fn texts() -> Vec<(String, Vec<Vec<u8>>)> {
    let generated = || {
        let chosen = ["0.8% accented", "Russian", "Chinese"];
        let scripts = data::scripts::ALL.into_iter().filter(|(name, _)| chosen.contains(name));
        scripts.map(|(name, generate)| (name.to_owned(), generate(LEN))).collect()
    };
    let texts = data::real_texts().unwrap_or_else(generated).into_iter();
    texts.map(|(name, text)| (name, pieces_of(&text.repeat(LEN.div_ceil(text.len()))))).collect()
}

fn pieces_of(mut text: &[u8]) -> Vec<Vec<u8>> {
    let mut pieces = Vec::new();
    while !text.is_empty() {
        let line_end = text.get(PIECE_LEN..).and_then(|rest| rest.find_byte(b'\n'));
        let piece;
        (piece, text) = text.split_at(line_end.map_or(text.len(), |end| PIECE_LEN + end + 1));
        pieces.push(piece.to_vec());
    }
    pieces
}

/// It leaves out what the encoding lacks.
fn conversion(from: &str, to: &str) -> Filter {
    let text = Text::new().decode_from(from.parse().unwrap()).encode_to(to.parse().unwrap());
    text.unmappable(Unmappable::Drop).compile().unwrap()
}

fn encodings(c: &mut Criterion) {
    for (name, pieces) in texts() {
        let encoded = |to: &str| {
            let filter = conversion("utf-8", to);
            Vec::from_iter(pieces.iter().map(|piece| filter.apply(piece).unwrap()))
        };
        let mut bench = |from, to, pieces: &[Vec<u8>], transform| {
            let other = Other { name: "simdutf", transform };
            compare(c, &format!("{from} to {to}/{name}"), pieces, &conversion(from, to), other);
        };
        let latin1 = encoded("latin1");
        // Little is left of a text in another script.
        if latin1.concat().len() > LEN * 9 / 10 {
            bench("latin1", "utf-8", &latin1, &checked::from_latin1);
        }
        bench("utf-16le", "utf-8", &encoded("utf-16le"), &checked::from_utf16);
        bench("utf-8", "utf-16le", &pieces, &checked::to_utf16);
    }
}

/// simdutf's conversions take pointers.
#[expect(unsafe_code)]
mod checked {
    pub fn from_latin1(input: &[u8], out: &mut [u8]) -> usize {
        assert!(out.len() >= 2 * input.len());
        // SAFETY: the slices are apart, and a byte becomes at most two.
        unsafe { simdutf::convert_latin1_to_utf8(input.as_ptr(), input.len(), out.as_mut_ptr()) }
    }

    pub fn from_utf16(input: &[u8], out: &mut [u8]) -> usize {
        let units: &[u16] = bytemuck::cast_slice(input);
        assert!(out.len() >= 3 * units.len());
        // SAFETY: the slices are apart, and a unit becomes at most three bytes.
        unsafe { simdutf::convert_utf16le_to_utf8(units.as_ptr(), units.len(), out.as_mut_ptr()) }
    }

    pub fn to_utf16(input: &[u8], out: &mut [u8]) -> usize {
        let units: &mut [u16] = bytemuck::cast_slice_mut(out);
        assert!(units.len() >= input.len());
        // SAFETY: the slices are apart, and a byte becomes at most one unit.
        2 * unsafe {
            simdutf::convert_utf8_to_utf16le(input.as_ptr(), input.len(), units.as_mut_ptr())
        }
    }
}

fn steps(c: &mut Criterion) {
    for (name, pieces) in texts() {
        let mut bench = |job: &str, step: Step, transform| {
            let filter = Text::new().step(step).compile().unwrap();
            let other = Other { name: "StringZilla", transform };
            compare(c, &format!("{job}/{name}"), &pieces, &filter, other);
        };
        bench("fold", Step::Fold, &|input, out| sz::utf8_uncased_fold(input, out));
        bench("nfc", Step::Nfc, &|input, out| sz::utf8_norm(input, sz::Utf8NormalForm::Nfc, out));
    }
}

fn tables(c: &mut Criterion) {
    for count in [1, 10, 100, 1000, 10_000, 100_000, 1_000_000] {
        let (pairs, input) = data::keys::rare_in_text(count, LEN);
        let mut table = Table::new();
        for (key, value) in &pairs {
            table.insert(key, value).unwrap();
        }
        let keys = pairs.iter().map(|(key, _)| key);
        let searcher =
            AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(keys).unwrap();
        let transform = |input: &[u8], out: &mut [u8]| {
            let mut written = 0;
            let mut write = |bytes: &[u8]| {
                out[written..][..bytes.len()].copy_from_slice(bytes);
                written += bytes.len();
            };
            let mut read = 0;
            for found in searcher.find_iter(input) {
                write(&input[read..found.start()]);
                write(pairs[found.pattern().as_usize()].1.as_bytes());
                read = found.end();
            }
            write(&input[read..]);
            written
        };
        let other = Other { name: "aho-corasick", transform: &transform };
        compare(c, &format!("keys/{count}"), &pieces_of(&input), &table.compile(), other);
    }
}

criterion_group!(benches, encodings, steps, tables);
criterion_main!(benches);
