//! Each kernel in cache, on each back end.

mod data;
#[path = "../tests/oracle/mod.rs"]
mod oracle;

use std::cell::RefCell;

use criterion::{BatchSize, Criterion, Throughput, criterion_group, criterion_main};
use xlat::{
    Backend,
    kernels::{
        self, Bitmap, ByteMap, ByteOrder, ByteSet, Collapse, DecimalTable, DoubleByteState,
        DoubleByteTable, Expansions, Fingerprints, Grams, Needle, Offsets, Repeat, RunRule,
        Utf16Units,
    },
};

/// Input and output fit the first-level cache together.
const LEN: usize = 12 * 1024;

/// Times `kernel`, which gets a copy of `input` and an output buffer, and returns a length. Each
/// back end must first agree with the scalar one.
fn bench(
    c: &mut Criterion,
    name: &str,
    input: &[u8],
    kernel: impl Fn(Backend, &mut [u8], &mut [u8]) -> usize,
) {
    let mut group = c.benchmark_group(name);
    group.throughput(Throughput::Bytes(input.len() as u64));
    let mut out = vec![0; 8 * input.len()];
    let mut scalar = None;
    for backend in Backend::available() {
        let answer = kernel(backend, &mut input.to_vec(), &mut out);
        assert_eq!(answer, *scalar.get_or_insert(answer), "{name} on {backend}");
        group.bench_function(backend.to_string(), |b| {
            let run = |input: &mut Vec<u8>| kernel(backend, input, &mut out);
            b.iter_batched_ref(|| input.to_vec(), run, BatchSize::NumIterations(2));
        });
    }
}

fn map(c: &mut Criterion) {
    let maps = [
        ("map/1 row", ByteMap::new(|byte| if byte == b' ' { b'_' } else { byte })),
        ("map/1 range", ByteMap::new(|byte| byte.to_ascii_uppercase())),
        ("map/4 rows", ByteMap::new(|byte| if byte >> 6 == 1 { byte ^ 0x15 } else { byte })),
        ("map/16 rows", ByteMap::new(|byte| byte.wrapping_mul(167).wrapping_add(13))),
    ];
    for (name, map) in maps {
        bench(c, name, &data::random(LEN), |backend, bytes, _| {
            map.apply(backend, bytes);
            usize::from(bytes[bytes.len() / 2])
        });
    }
}

/// No density of matches may make a kernel slow, so the sets take none, 1%, half and all.
fn sets(c: &mut Criterion) {
    for (kind, mut input) in [("text", data::text(LEN)), ("random", data::random(LEN))] {
        input.retain(|&byte| byte != 0);
        for percent in [0, 1, 50, 100] {
            // Scattered bytes, taken until they are that share of the input.
            let mut members = [false; 256];
            let mut wanted = input.len() * percent / 100;
            for byte in (0..=255_u8).map(|byte| byte.wrapping_mul(167)) {
                let count = input.iter().filter(|&&other| other == byte).count();
                if let Some(left) = wanted.checked_sub(count) {
                    (members[usize::from(byte)], wanted) = (true, left);
                }
            }
            let set = ByteSet::new(|byte| members[usize::from(byte)]);
            let expansions =
                Expansions::new(|byte| vec![byte; if set.contains(byte) { 4 } else { 1 }]);
            let offsets = RefCell::new(Offsets::default());
            let name = |kernel| format!("{kernel}/{kind} {percent}%");
            bench(c, &name("count"), &input, |backend, bytes, _| set.count(backend, bytes));
            bench(c, &name("expand"), &input, |backend, bytes, out| {
                let (bytes, mut offsets) = (&bytes[..], offsets.borrow_mut());
                let expand = |block| {
                    expansions.expand_at(backend, block, offsets.find(backend, &set, block), out)
                };
                bytes.chunks(Offsets::BLOCK).map(expand).sum()
            });
            bench(c, &name("delete"), &input, |backend, bytes, _| {
                kernels::delete(backend, &set, bytes)
            });
            // With every member the same byte, most of a dense set's matches are repeats.
            let runs: Vec<u8> =
                input.iter().map(|&b| if set.contains(b) { 0 } else { b }).collect();
            let repeated = ByteSet::new(|byte| byte == 0 || byte == 0x99);
            bench(c, &name("squeeze"), &runs, |backend, bytes, _| {
                kernels::squeeze(backend, &repeated, None, bytes)
            });
        }
    }
    let absent = ByteSet::new(|byte| b"\0~".contains(&byte));
    bench(c, "skip", &data::text(LEN), |backend, bytes, _| absent.skip(backend, bytes));
}

fn codecs(c: &mut Criterion) {
    let (digits, classes) = (*b"0123456789......", std::array::from_fn(|class| class as u8));
    bench(c, "split nibbles", &data::random(LEN), |backend, bytes, out| {
        kernels::split_nibbles(backend, &digits, &digits, bytes, out);
        usize::from(out[bytes.len()])
    });

    let table = DecimalTable(std::array::from_fn(|number| b'0' + number as u8));
    bench(c, "decimal pairs", &data::ciphertext(LEN)[52..], |backend, bytes, out| {
        table.decode(backend, bytes, out)
    });

    let repeat = Repeat::new(digits, classes, classes, b"#");
    let codes: Vec<u8> =
        data::random(LEN).iter().map(|b| Repeat::code(b % 8, b / 86 + 1)).collect();
    bench(c, "repeat", &codes, |backend, codes, out| repeat.expand(backend, 0, codes, out));

    let collapse = Collapse::new([RunRule::Counted { first: b'a', longest: 4 }; 16]);
    let margin = [Collapse::PADDING; Collapse::MARGIN];
    let presses: Vec<u8> =
        data::presses(LEN).iter().map(|&b| if b < b'0' { 15 } else { b & 15 }).collect();
    bench(c, "collapse", &[&margin, &presses[..], &margin].concat(), |backend, padded, out| {
        let advance = collapse.apply(backend, padded, out);
        assert_eq!(advance.read, presses.len());
        advance.written
    });
}

fn text(c: &mut Criterion) {
    let order = ByteOrder::Little;
    let texts = [
        ("English", data::text(LEN)),
        ("Russian", data::cyrillic(LEN)),
        ("mixed", data::scripts::mixed(LEN)),
    ];
    for (name, text) in texts {
        bench(c, &format!("UTF-8 to UTF-16/{name}"), &text, |backend, bytes, out| {
            kernels::utf8_to_utf16(backend, order, bytes, out)
        });
        let units = str::from_utf8(&text).unwrap().encode_utf16();
        let utf16: Vec<u8> = units.flat_map(u16::to_le_bytes).collect();
        bench(c, &format!("UTF-16 to UTF-8/{name}"), &utf16, |backend, bytes, out| {
            kernels::units_to_utf8(backend, Utf16Units { bytes, order }, out).written
        });
    }
    let dos = oracle::map::replace(&[("\n", "\r\n")], &data::text(LEN));
    bench(c, "line ends", &dos, |backend, bytes, _| kernels::unify_line_ends(backend, 0, bytes));
}

fn double_bytes(c: &mut Criterion) {
    let gbk = encoding_rs::GBK;
    let table = DoubleByteTable::new(|bytes| {
        gbk.decode_without_bom_handling_and_without_replacement(bytes)?.parse().ok()
    });
    let state = RefCell::new(DoubleByteState::default());
    for (name, ascii_len) in [("dense", 0), ("with markup", 40), ("sparse", 1000)] {
        let line = "天地玄黄，宇宙洪荒。".to_owned() + &"x".repeat(ascii_len);
        let text = gbk.encode(&line.repeat(300)).0[..=DoubleByteTable::BLOCK].to_vec();
        bench(c, &format!("double bytes/{name}"), &text, |backend, bytes, out| {
            table.decode(backend, bytes, &mut state.borrow_mut(), out).written
        });
    }
}

fn sieves(c: &mut Criterion) {
    let text = data::text(Offsets::BLOCK);
    let keys =
        ["because", "between", "journey", "morning", "quickly", "surface", "village", "without"];
    let needle = Needle::new(keys[0].as_bytes(), [0, 3, 6]);
    let mut fingerprints = Fingerprints::new([0, 1, 3, 4, 6]);
    let mut grams = Grams::new(7, keys.len());
    for (bucket, key) in keys.iter().enumerate() {
        fingerprints.add(bucket, key.as_bytes());
        grams.add(key.as_bytes());
    }
    let mut bench_prefilter = |name, find: &dyn Fn(Backend, &[u8], &mut Bitmap)| {
        bench(c, name, &text, |backend, bytes, _| {
            let mut candidates = Bitmap::default();
            find(backend, bytes, &mut candidates);
            candidates.count(backend)
        });
    };
    bench_prefilter("prefilter/needle", &|backend, block, candidates| {
        needle.find(backend, block, candidates)
    });
    bench_prefilter("prefilter/fingerprints", &|backend, block, candidates| {
        fingerprints.find(backend, block, candidates)
    });
    bench_prefilter("prefilter/grams", &|backend, block, candidates| {
        grams.find(backend, block, candidates)
    });
}

criterion_group!(benches, map, sets, codecs, text, double_bytes, sieves);
criterion_main!(benches);
