//! Replacing strings.

use proptest::prelude::*;
use xlat::{
    Filter,
    map::{Builtin, Table},
};

use crate::{
    harness::{check, joined, large, seeded},
    io_faults::live_output,
    oracle::{self, Outcome},
};

const PIECES: &[&[u8]] = &[b"a", b"a", b"a", b"b", b"ab", b"\xC3\xA9", b"\xC3", b"\xFF", b"\0"];
const TEXT: &[&[u8]] =
    &[b"a", b"aab", b"b", b"\xC3\xA9", b"\xFF", b"\0", b"no key in this long stretch, nor here..."];

type Pairs = Vec<(Vec<u8>, Vec<u8>)>;

fn compile(pairs: &[(impl AsRef<[u8]>, impl AsRef<[u8]>)]) -> Filter {
    let mut table = Table::new();
    pairs.iter().for_each(|(key, value)| table.insert(key, value).unwrap());
    table.compile()
}

fn check_pairs(pairs: &Pairs, input: &[u8]) {
    check(&compile(pairs), input, &Outcome::ok(oracle::map::replace(pairs, input)));
}

/// Tables for each of the plans: bytes to bytes, bytes to short or long strings, and strings.
fn pairs() -> impl Strategy<Value = Pairs> {
    let lens = prop::sample::select(&[(1, 1), (1, 8), (1, 99), (9, 99), (9, 99)][..]);
    let rows = prop::collection::vec((joined(PIECES, 5), joined(TEXT, 3)), 0..8);
    (lens, rows).prop_map(|((key_len, value_len), mut rows)| {
        rows.retain(|row| !row.0.is_empty());
        for (key, value) in &mut rows {
            key.truncate(key_len);
            value.truncate(value_len);
        }
        rows.sort();
        rows.dedup_by(|a, b| a.0 == b.0);
        rows
    })
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn small_inputs(pairs in pairs(), dense in joined(PIECES, 50), sparse in joined(TEXT, 20)) {
        check_pairs(&pairs, &dense);
        check_pairs(&pairs, &sparse);
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn large_inputs(pairs in pairs(), seed: u64) {
        check_pairs(&pairs, &large(if seed % 2 == 0 { PIECES } else { TEXT }, seed));
    }
}

/// The search changes its method with the share of a block that could start a key.
#[test]
fn any_density_of_keys() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..60 {
        let (count, shortest) = ([1, 5, 200][rng.usize(..3)], rng.usize(1..5));
        let mut word =
            || -> Vec<u8> { (0..rng.usize(shortest..7)).map(|_| rng.u8(b'a'..b'f')).collect() };
        let keys: std::collections::BTreeSet<_> = (0..count).map(|_| word()).collect();
        let pairs: Pairs = keys.into_iter().map(|key| (key, word().to_ascii_uppercase())).collect();
        let density = [4, 16, 64, 255][rng.usize(..4)];
        let byte = |_| if rng.u8(..) < density { rng.u8(b'a'..b'f') } else { b' ' };
        check_pairs(&pairs, &(0..17_000).map(byte).collect::<Vec<_>>());
    }
}

#[test]
fn keys_and_values_at_the_limits() {
    let almost = [&[b'a'; 255][..], b"b"].concat();
    let pairs = vec![
        (b"a".to_vec(), b"1".to_vec()),
        (almost.clone(), vec![b'2'; 4096]),
        (b"c".to_vec(), vec![b'3'; 4096]),
    ];
    check_pairs(&pairs, &large(&[&almost, &almost[..200], &almost[1..], b"c"], 1));
}

/// More states than an automaton may have.
#[test]
fn a_large_table() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut keys: Vec<Vec<u8>> = (0..=255).map(|byte| vec![byte, b'a']).collect();
    keys.extend((0..600).map(|_| (0..rng.usize(3..40)).map(|_| rng.u8(b'a'..=b'b')).collect()));
    keys.sort();
    keys.dedup();
    let pairs: Pairs =
        keys.iter().zip(0..).map(|(key, n)| (key.clone(), format!("<{n}>").into())).collect();
    let pieces: Vec<&[u8]> = keys.iter().map(Vec::as_slice).collect();
    check_pairs(&pairs, &large(&pieces, 1)[..30_000]);
}

#[test]
fn only_what_could_start_a_key_is_held_back() {
    let filter = compile(&[("ab", "1"), ("abc", "2"), ("bx", "3")]);
    assert_eq!(
        live_output(&filter, &["-a", "b", "c", "ab-", "aa", "-"]),
        ["-", "", "2", "1-", "a", "a-"]
    );
}

#[test]
fn a_table_of_line_ends_has_only_the_keys_that_it_spells() {
    let input = b"a\r\r\nb\r\nc\r";
    check(&compile(&[("\r\n", "\n"), ("\r", "\n")]), input, &Outcome::ok(b"a\n\nb\nc\n".into()));
    let mut table = Table::new();
    table.insert_builtin(Builtin::Lf).unwrap();
    check(&table.compile(), input, &Outcome::ok(b"a\nb\nc\n".into()));
    table.insert("c", "d").unwrap();
    check(&table.compile(), input, &Outcome::ok(b"a\nb\nd\n".into()));
}

#[test]
fn built_ins() {
    let cases = [
        (Builtin::Rot13, "Hello, Zoë", "Uryyb, Mbë"),
        (Builtin::Rot47, "Hello ~!", "w6==@ OP"),
        (Builtin::Atbash, "Abz-Y", "Zya-B"),
        (Builtin::Dna, "ACGTURYKMBDHVSWN-acgu", "TGCAAYRMKVHDBSWN-tgca"),
        (Builtin::Crlf, "a\n\r\n\r\rb", "a\r\n\r\n\r\n\r\nb"),
        (Builtin::Lf, "a\n\r\n\r\rb\r", "a\n\n\n\nb\n"),
        (Builtin::Quotes, "‘’‚‛“”„‟—", "''''\"\"\"\"—"),
    ];
    assert!(cases.iter().map(|case| &case.0).eq(Builtin::ALL));
    for (builtin, input, output) in cases {
        let mut table = Table::new();
        table.insert_builtin(builtin).unwrap();
        check(&table.compile(), input.as_bytes(), &Outcome::ok(output.into()));
    }
}
