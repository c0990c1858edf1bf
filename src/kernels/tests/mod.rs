//! Every kernel against a plain oracle, on every back end that this CPU has.

mod bitmap;
mod quotes;
mod text;

use fastrand::Rng;
use fearless_simd::Simd;

use super::{
    backend::vectorized,
    vector::{Shuffle, lanes, load, store},
    *,
};

/// Runs `check` with a seeded generator, for lengths on both sides of every loop's stride.
fn for_each_case(mut check: impl FnMut(Backend, &mut Rng, usize)) {
    for backend in Backend::available() {
        println!("back end: {backend}");
        let mut rng = Rng::with_seed(1);
        for len in (0..=400).chain([511, 512, 513, 1535, 1536, 1537, 1728, 4099]) {
            check(backend, &mut rng, len);
        }
    }
}

/// Ranges (wrapping too), scattered sets of any density, and the empty and full sets.
fn any_set(rng: &mut Rng) -> [bool; 256] {
    let (first, len, density) = (rng.u8(..), rng.usize(..=256), rng.u8(..));
    match rng.u8(..8) {
        0 => [rng.bool(); 256],
        1 => std::array::from_fn(|byte| byte as u8 == first),
        2..5 => std::array::from_fn(|byte| usize::from((byte as u8).wrapping_sub(first)) < len),
        _ => std::array::from_fn(|_| rng.u8(..) < density),
    }
}

/// Random bytes, with runs from never to nearly always.
fn any_bytes(rng: &mut Rng, len: usize) -> Vec<u8> {
    let (mut byte, stickiness) = (0, [0, 128, 254][rng.usize(..3)]);
    let mut next = || {
        if rng.u8(..) >= stickiness {
            byte = rng.u8(..);
        }
        byte
    };
    (0..len).map(|_| next()).collect()
}

/// The kernels rely on this, and `fearless_simd` does not promise it.
#[test]
fn a_shuffle_reads_the_low_nibble_and_gives_0_from_128_up() {
    #[inline(always)]
    fn shuffle<S: Simd>(simd: S, table: &NibbleTable, indices: &mut [u8]) -> usize {
        for vector in indices.chunks_exact_mut(lanes::<S>()) {
            store::<S>(Shuffle::new(simd, table).get(load(simd, vector)), vector);
        }
        indices.len()
    }
    let table = *b"abcdefghijklmnop";
    let expected = [table.repeat(8), vec![0; 128]].concat();
    for backend in Backend::available().filter(|backend| backend.to_string() != "scalar") {
        let mut indices: Vec<u8> = (0..=255).collect();
        let done: usize = vectorized!(backend, |simd| shuffle(simd, &table, &mut indices));
        assert_eq!(indices[..done], expected, "{backend}");
    }
}

#[test]
fn a_splicer_copies_gaps_of_any_length_between_replacements() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..500 {
        let input = any_bytes(&mut rng, 200);
        let mut out = vec![0; 50 * input.len()];
        let mut splicer = Splicer::<8>::new(&input, &mut out, Advance::default());
        let mut expected = Vec::new();
        let mut read = 0;
        while read < 170 {
            let start = read + rng.usize(..20);
            let match_len = rng.usize(1..5);
            let stored_len = rng.usize(..40);
            let stored = any_bytes(&mut rng, stored_len);
            let len = rng.usize(..=stored_len);
            assert_eq!(splicer.copy_gap(start), start - read);
            splicer.replace_by_prefix(match_len, &stored, len);
            assert!(splicer.is_past(start));
            expected.extend(input[read..start].iter().chain(&stored[..len]));
            read = start + match_len;
        }
        let end = rng.usize(160..=200);
        splicer.finish(end);
        expected.extend(input.get(read..end).unwrap_or_default());
        assert_eq!(splicer.done(), Advance { read: end.max(read), written: expected.len() });
        assert_eq!(out[..expected.len()], expected);
    }
}

#[test]
fn map_matches_the_table_for_any_number_of_changed_rows() {
    for_each_case(|backend, rng, len| {
        let fill = rng.bool().then(|| rng.u8(..));
        let changed = rng.u8(..=16);
        let rows: [bool; 16] = std::array::from_fn(|_| rng.u8(..16) < changed);
        let table: [u8; 256] = std::array::from_fn(|byte| {
            if rows[byte / 16] { rng.u8(..) } else { fill.unwrap_or(byte as u8) }
        });
        check_map(backend, &table, any_bytes(rng, len));
    });
}

#[test]
fn map_matches_the_table_for_any_number_of_shifted_ranges() {
    for_each_case(|backend, rng, len| {
        let mut table: [u8; 256] = std::array::from_fn(|byte| byte as u8);
        for _ in 0..rng.u8(..16) {
            let first = [rng.usize(..256), rng.usize(..256), 0, 127, 128, 255][rng.usize(..6)];
            let shift = rng.u8(..);
            table[first..].iter_mut().for_each(|entry| *entry = entry.wrapping_add(shift));
        }
        check_map(backend, &table, any_bytes(rng, len));
    });
}

/// Every byte goes before `bytes`, and so through the vector loop.
fn check_map(backend: Backend, table: &[u8; 256], bytes: Vec<u8>) {
    let mut bytes: Vec<u8> = (0..=255).chain(bytes).collect();
    let expected: Vec<u8> = bytes.iter().map(|&byte| table[usize::from(byte)]).collect();
    let map = ByteMap::new(|byte| table[usize::from(byte)]);
    let mut out = vec![0; bytes.len()];
    map.apply_into(backend, &bytes, &mut out);
    assert_eq!(out, expected);
    map.apply(backend, &mut bytes);
    assert_eq!(bytes, expected);
}

#[test]
fn set_kernels_match_plain_iterators() {
    for_each_case(|backend, rng, len| {
        let members = any_set(rng);
        let has = |byte: &u8| members[usize::from(*byte)];
        let (set, bytes) = (ByteSet::new(|byte| has(&byte)), any_bytes(rng, len));
        assert_eq!(set.skip(backend, &bytes), bytes.iter().position(has).unwrap_or(len));
        assert_eq!(set.count(backend, &bytes), bytes.iter().filter(|byte| has(byte)).count());

        let offsets = (0..len as u16).filter(|&at| has(&bytes[usize::from(at)]));
        assert!(Offsets::default().find(backend, &set, &bytes).iter().copied().eq(offsets));

        let mut kept = bytes.clone();
        let kept_len = delete(backend, &set, &mut kept);
        assert!(kept[..kept_len].iter().eq(bytes.iter().filter(|byte| !has(byte))));

        let before = [None, bytes.first().copied(), Some(rng.u8(..))][rng.usize(..3)];
        let mut expected: Vec<u8> = before.iter().chain(&bytes).copied().collect();
        expected.dedup_by(|a, b| a == b && has(a));
        let mut squeezed = bytes.clone();
        let squeezed_len = squeeze(backend, &set, before, &mut squeezed);
        assert_eq!(squeezed[..squeezed_len], expected[before.iter().len()..]);
    });
}

#[test]
fn expansions_replace_the_bytes_of_a_set() {
    for_each_case(|backend, rng, len| {
        let members = any_set(rng);
        let set = ByteSet::new(|byte| members[usize::from(byte)]);
        let expand = |byte: u8| {
            if set.contains(byte) { vec![!byte; usize::from(byte % 9)] } else { vec![byte] }
        };
        let (bytes, mut out) = (any_bytes(rng, len), vec![0; len * Expansions::MAX_LEN]);
        let offsets = Offsets::default().find(backend, &set, &bytes).to_vec();
        let written = Expansions::new(expand).expand_at(backend, &bytes, &offsets, &mut out);
        assert_eq!(out[..written], bytes.into_iter().flat_map(expand).collect::<Vec<_>>());
    });
}

#[test]
fn split_nibbles_looks_up_both_halves() {
    for_each_case(|backend, rng, len| {
        let [high, low]: [NibbleTable; 2] = [(); 2].map(|()| std::array::from_fn(|_| rng.u8(..)));
        let (bytes, mut out) = (any_bytes(rng, len), vec![0; 2 * len]);
        split_nibbles(backend, &high, &low, &bytes, &mut out);
        let pair = |&byte: &u8| [high[usize::from(byte) / 16], low[usize::from(byte) % 16]];
        assert_eq!(out, bytes.iter().flat_map(pair).collect::<Vec<_>>());
    });
}

#[test]
fn decimal_decoding_stops_at_the_first_invalid_pair() {
    for_each_case(|backend, rng, len| {
        let valid = rng.usize(1..=64);
        let table = DecimalTable(std::array::from_fn(|n| if n < valid { rng.u8(1..) } else { 0 }));
        let pairs: String = (0..len).map(|_| format!("{:02}", rng.usize(..valid))).collect();
        let mut input = pairs.into_bytes();
        if len > 0 && rng.bool() {
            input[rng.usize(..2 * len)] = if rng.bool() { rng.u8(..) } else { rng.u8(b'/'..=b':') };
        }
        input.truncate(rng.usize(len..=2 * len));
        let expected: Vec<u8> = input
            .chunks_exact(2)
            .take_while(|pair| pair.iter().all(u8::is_ascii_digit))
            .map(|pair| usize::from((pair[0] - b'0') * 10 + pair[1] - b'0'))
            .map_while(|number| (number < valid).then(|| table.0[number]))
            .collect();
        let mut out = vec![0; input.len() / 2];
        let written = table.decode(backend, &input, &mut out);
        assert_eq!(out[..written], expected);
    });
}

#[test]
fn repeat_writes_copies_and_separators() {
    for_each_case(|backend, rng, len| {
        let symbols: NibbleTable = std::array::from_fn(|_| rng.u8(..));
        let (groups, fewest) = (rng.u8(1..6), rng.u8(1..=4));
        let [trailing, leading]: [NibbleTable; 2] =
            [(); 2].map(|()| std::array::from_fn(|_| rng.u8(..groups)));
        let separator_len = [1, 1, 1, 2, 4][rng.usize(..5)];
        let separator = any_bytes(rng, separator_len);
        let runs: Vec<(u8, u8)> = (0..=len).map(|_| (rng.u8(..16), rng.u8(fewest..=4))).collect();
        let mut expected = Vec::new();
        for &[(before, _), (class, copies)] in runs.array_windows() {
            if trailing[usize::from(before)] == leading[usize::from(class)] {
                expected.extend(&separator);
            }
            expected.extend(vec![symbols[usize::from(class)]; usize::from(copies)]);
        }
        let codes: Vec<u8> = runs.iter().map(|run| Repeat::code(run.0, run.1)).collect();
        let mut out = vec![0; Repeat::room(len)];
        let repeat = Repeat::new(symbols, trailing, leading, &separator);
        let written = repeat.expand(backend, codes[0], &codes[1..], &mut out);
        assert_eq!(out[..written], expected);
    });
}

#[test]
fn collapse_counts_runs_and_stops_at_an_invalid_one() {
    let runs: [RunRule; 16] = std::array::from_fn(|class| match class as u8 {
        0 | 1 => RunRule::Silent,
        2 | 3 => RunRule::Each(class as u8),
        15 => RunRule::Invalid,
        class => RunRule::Counted { first: class * 16, longest: 2 + class % 3 },
    });
    for_each_case(|backend, rng, len| {
        let (mut classes, mut expected) = (Vec::new(), Vec::new());
        while classes.len() < len {
            let class = rng.u8(..15);
            if classes.last() == Some(&class) {
                continue;
            }
            let mut count = rng.u8(1..7);
            match runs[usize::from(class)] {
                RunRule::Each(byte) => expected.extend(vec![byte; usize::from(count)]),
                RunRule::Counted { first, longest } => {
                    count = count.min(longest);
                    expected.push(first + count - 1);
                }
                RunRule::Silent | RunRule::Invalid => {}
            }
            classes.extend(vec![class; usize::from(count)]);
        }
        let (fault, valid): (&[u8], usize) = match rng.u8(..3) {
            0 => (&[], 0),
            1 => (&[15], 0),
            _ => (&[0, 5, 5, 5, 5, 5], 5),
        };
        let rest = vec![2; if fault.is_empty() { 0 } else { 100 }];
        let margin = [Collapse::PADDING; Collapse::MARGIN];
        let padded = [&margin, &classes[..], fault, &rest, &margin].concat();
        let mut out = vec![0; padded.len() - 2 * Collapse::MARGIN];
        let advance = Collapse::new(runs).apply(backend, &padded, &mut out);
        assert_eq!(advance.read, classes.len() + valid);
        assert_eq!(out[..advance.written], expected);
    });
}
