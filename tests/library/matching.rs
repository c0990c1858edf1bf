//! Whole words, any case, and counts.

use std::collections::BTreeSet;

use fastrand::Rng;
use proptest::prelude::*;
use xlat::{
    Filter,
    map::{Map, Table, TableErrorKind},
};

use crate::{
    harness::{Cut, check, joined, large, seeded},
    io_faults::live_output,
    oracle::{
        Outcome,
        map::{Pair, Ways, is_word},
    },
    volume::quick_or_full,
};

/// Some fold to fewer bytes, some to more, and some are no word characters.
const LETTERS: &str = "aaAAkK\u{212A}ßẞȺⱥσςΣǅǆáÁ  .-«\u{301}😀";
const TEXT: &[&[u8]] = &[
    b"a",
    b"A",
    b"k",
    b" ",
    b" ",
    b".",
    b"a a",
    b"\xC3",
    b"\xAB",
    b"\xE2\x84",
    "\u{212A}".as_bytes(),
    "ẞ".as_bytes(),
    "ß".as_bytes(),
    "Ⱥ".as_bytes(),
    "ⱥ".as_bytes(),
    "Σ".as_bytes(),
    "á".as_bytes(),
    "ǅ".as_bytes(),
    "«".as_bytes(),
    "\u{301}".as_bytes(),
    "😀".as_bytes(),
];

const WORDS: Ways = Ways { words: true, ignore_case: false, keep_case: false };

fn map(pairs: &[Pair], ways: Ways) -> Map {
    let mut table = Table::new();
    pairs.iter().for_each(|(key, value)| table.insert(key, value).unwrap());
    Map::new(table).words(ways.words).ignore_case(ways.ignore_case).keep_case(ways.keep_case)
}

fn pairs_of(pairs: &[(&str, &str)]) -> Vec<Pair> {
    pairs.iter().map(|&(key, value)| (key.to_owned(), value.into())).collect()
}

/// Each key's value is its number.
fn numbered(keys: impl IntoIterator<Item = String>) -> Vec<Pair> {
    let keys = BTreeSet::from_iter(keys);
    keys.into_iter().zip(0..).map(|(key, number)| (key, format!("x{number}").into())).collect()
}

#[track_caller]
fn check_ways(pairs: &[Pair], ways: Ways, input: &[u8]) {
    let map = map(pairs, ways);
    if ways.has_conflict(pairs) {
        return assert_eq!(map.compile().unwrap_err().kind(), TableErrorKind::Conflict);
    }
    if str::from_utf8(input).is_err() {
        check(&map.clone().compile().unwrap(), input, &ways.replace_strictly(pairs, input));
    }
    let map = map.keep_invalid(str::from_utf8(input).is_err());
    check(&map.clone().compile().unwrap(), input, &Outcome::ok(ways.replace(pairs, input)));
    let mut counter = map.counter().unwrap();
    counter.add(Cut { bytes: input, first: 1, later: input.len() / 9 + 1 }).unwrap();
    assert_eq!(Vec::from_iter(counter.counts()), ways.counts(pairs, input));
}

fn pairs() -> impl Strategy<Value = Vec<Pair>> {
    let letter = prop::sample::select(Vec::from_iter(LETTERS.chars()));
    let key = prop::collection::vec(letter, 1..4).prop_map(String::from_iter);
    prop::collection::hash_map(key, joined(TEXT, 3), 0..8).prop_map(|pairs| {
        let mut pairs = Vec::from_iter(pairs);
        // By their values, so that the first of two spellings is now one, and now the other.
        pairs.sort_by(|a, b| (&a.1, &a.0).cmp(&(&b.1, &b.0)));
        pairs
    })
}

/// The keys in several spellings, and other text.
fn pieces(pairs: &[Pair]) -> Vec<Vec<u8>> {
    let spellings =
        |(key, _): &Pair| [key.clone(), key.to_uppercase(), key.to_lowercase(), format!(" {key} ")];
    let keys = pairs.iter().flat_map(spellings).map(String::into_bytes);
    keys.chain(TEXT.iter().map(|piece| piece.to_vec())).collect()
}

fn random_text(pieces: &[Vec<u8>], count: usize, rng: &mut Rng) -> Vec<u8> {
    (0..count).flat_map(|_| pieces[rng.usize(..pieces.len())].clone()).collect()
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn small_inputs(pairs in pairs(), ways in 0..8_u8, seed: u64) {
        let input = random_text(&pieces(&pairs), 25, &mut Rng::with_seed(seed));
        check_ways(&pairs, Ways::numbered(ways), &input);
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn ascii_keys_beside_invalid_bytes(keys in prop::collection::vec("[ak .]{1,3}", 1..4), seed: u64) {
        let pairs = numbered(keys);
        let input = random_text(&pieces(&pairs), 25, &mut Rng::with_seed(seed));
        check_ways(&pairs, Ways::numbered([1, 5][input.len() % 2]), &input);
    }
}

#[test]
fn an_invalid_byte_beside_a_word_is_found_at_the_edge_of_a_block() {
    let pairs = pairs_of(&[("Ann", "P1")]);
    for len in 8185..8195 {
        for end in [&b"\x93Ann "[..], b" Ann\x94", b"\x93 Ann \x94"] {
            check_ways(&pairs, WORDS, &[b"\xA9 Ann\n", &b".".repeat(len - 6)[..], end].concat());
        }
    }
}

#[test]
fn a_key_matches_in_either_normal_form_even_if_that_is_past_the_longest_key() {
    let (long, decomposed) = ("각".repeat(85), "\u{1100}\u{1161}\u{11A8}".repeat(85));
    let pairs = pairs_of(&[("José", "P1"), ("Zoe\u{308}", "P2"), (&long, "P3")]);
    let input = format!("Jose\u{301} Zoë José {decomposed}\n").repeat(40);
    for ways in [1, 2, 5].map(Ways::numbered) {
        let expected = Outcome::ok("P1 P2 P1 P3\n".repeat(40).into());
        check(&map(&pairs, ways).compile().unwrap(), input.as_bytes(), &expected);
        check_ways(&pairs, ways, input.as_bytes());
    }
}

proptest! {
    #![proptest_config(seeded(14))]

    #[test]
    fn large_inputs(pairs in pairs(), ways in 1..8_u8, seed: u64) {
        let pieces = pieces(&pairs);
        let input = large(&Vec::from_iter(pieces.iter().map(Vec::as_slice)), seed);
        check_ways(&pairs, Ways::numbered(ways), &input);
    }
}

/// The search changes with the number of keys, their lengths, and how much of a block is like them.
#[test]
fn tables_of_any_shape() {
    let mut rng = Rng::with_seed(1);
    for round in 0..quick_or_full(32, 256) {
        let alphabet = Vec::from_iter(["abcdefgh", "ab -", "абвгд", "01-"][rng.usize(..4)].chars());
        let shortest = [1, 4, 5, 9, 17, 55][rng.usize(..6)];
        let spread = [1, 4, 70][rng.usize(..3)];
        let count = [1, 9, 150][rng.usize(..3)];
        let mut word = |len: usize| -> String {
            (0..len + rng.usize(..spread)).map(|_| alphabet[rng.usize(..alphabet.len())]).collect()
        };
        let mut keys = Vec::from_iter((0..count).map(|_| word(shortest)));
        keys.extend((round % 3 == 0).then(|| word(1)));
        let pairs = numbered(keys);
        let mut pieces = pieces(&pairs);
        pieces.extend((0..count * 2).map(|_| word(shortest).into_bytes()));
        let mut input = random_text(&pieces, 12_000 / (shortest + spread / 2), &mut rng);
        input.extend(b"no key is like this. ".repeat(400));
        input.extend(random_text(&pieces, 50, &mut rng));
        check_ways(&pairs, Ways::numbered([0, 1, 4, 5][round % 4]), &input);
    }
}

/// At every start, a key could have any of some hundred lengths.
#[test]
fn keys_that_share_long_starts_or_have_many_word_edges() {
    let mut rng = Rng::with_seed(1);
    for (unit, ways) in [("a", 0), ("a ", 0), ("a ", 1), (".", 1), ("é«", 5), ("ab ", 1)] {
        let most = 255 / unit.len();
        let mut keys = Vec::from_iter((0..=most).map(|count| unit.repeat(count) + "b"));
        keys.extend([most / 2, most / 2 + 1].map(|count| unit.repeat(count) + "!"));
        keys.extend([3, 20, 21].map(|count| format!("b{}", unit.repeat(count))));
        // These leave the table too large for an automaton.
        keys.extend((0..300).map(|_| (0..256).map(|_| rng.alphanumeric()).collect()));
        let mut input = String::new();
        while input.len() < quick_or_full(9_000, 30_000) {
            input += &unit.repeat(rng.usize(..3 * most));
            input += ["b", "b ", "bb", "!", "c", " b", "a"][rng.usize(..7)];
        }
        let pairs = numbered(keys);
        let ways = Ways::numbered(ways);
        let expected = Outcome::ok(ways.replace(&pairs, input.as_bytes()));
        check(&map(&pairs, ways).compile().unwrap(), input.as_bytes(), &expected);
    }
}

#[test]
fn the_longest_key_may_match_three_times_its_length() {
    let pairs = [("k".repeat(256), "ΐ".repeat(2048).into_bytes())];
    let input = ["\u{212A}".repeat(256), " ".to_owned(), "\u{212A}".repeat(300), " ".to_owned()]
        .concat()
        .repeat(12);
    for ways in [2, 3, 4, 5] {
        check_ways(&pairs, Ways::numbered(ways), input.as_bytes());
    }
}

#[test]
fn over_a_hundred_thousand_rows() {
    let id = |number: u32| match number % 3 {
        0 => number.to_string(),
        1 => format!("User{number}@example.org"),
        _ => format!("{:08x}-{number}", number.wrapping_mul(0x9E37_79B9)),
    };
    let file: String = (0..140_000).map(|number| format!("{},<{number}>\n", id(number))).collect();
    let mut table = Table::new();
    table.insert_csv("t", file.as_bytes(), &Default::default()).unwrap();
    let mut rng = Rng::with_seed(1);
    let numbers = Vec::from_iter((0..15_000).map(|_| rng.u32(..140_000)));
    let text = |line: &dyn Fn(u32) -> String| -> Vec<u8> {
        numbers.iter().flat_map(|&n| line(n).into_bytes()).collect()
    };

    let ids = text(&|number| format!("{}\n", id(number)));
    let pseudonyms = text(&|number| format!("<{number}>\n"));
    check(&table.compile(), &ids, &Outcome::ok(pseudonyms.clone()));
    let inverse = Map::new(table.inverse().unwrap()).words(true).compile().unwrap();
    check(&inverse, &pseudonyms, &Outcome::ok(ids));

    let input = text(&|number| format!("x{0} {1}.\n", number * 3, id(number).to_uppercase()));
    let expected = text(&|number| format!("x{} <{number}>.\n", number * 3));
    let in_any_case = Map::new(table).words(true).ignore_case(true).compile().unwrap();
    check(&in_any_case, &input, &Outcome::ok(expected));
    assert_eq!(live_output(&in_any_case, &["3\n", "3", "3\n"]), ["<3>\n", "", "<33>\n"]);
}

#[test]
fn every_character_is_a_word_character_or_not_on_both_sides() {
    let filter = map(&pairs_of(&[("zz", "")]), WORDS).compile().unwrap();
    let mut input = String::new();
    let mut expected = String::new();
    for c in '\0'..=char::MAX {
        let line = format!("{c}zz zz{c} ");
        expected += &if is_word(c) { line.clone() } else { format!("{c} {c} ") };
        input += &line;
    }
    assert!(filter.apply(input.as_bytes()).unwrap() == expected.as_bytes());
}

#[test]
fn a_value_is_fitted_by_the_first_rule_that_holds() {
    let pairs = pairs_of(&[
        ("weg", "straße"),
        ("a", "one"),
        ("NASA", "agency"),
        ("4x4", "ßx"),
        ("Ǆx", "y"),
        ("teh", "the"),
        ("Teh", "Thee"),
    ]);
    let filter = map(&pairs, Ways::numbered(5)).compile().unwrap();
    let output =
        filter.apply("WEG Weg wEG WEg A NASA nasa Nasa 4X4 ǅx Teh TEH".as_bytes()).unwrap();
    assert_eq!(
        output,
        "STRASSE Straße straße Straße One agency agency Agency Ssx y Thee THE".as_bytes()
    );
}

#[test]
fn a_first_letter_gets_its_title_case() {
    let pairs = pairs_of(&[("aa", "ǆep"), ("bb", "ﬁsh"), ("cc", "თბ"), ("dd", "ᾳδω")]);
    let filter = map(&pairs, Ways::numbered(4)).compile().unwrap();
    let output = filter.apply(b"Aa Bb Cc Dd AA BB").unwrap();
    assert_eq!(output, "ǅep Fish თბ ᾼδω ǄEP FISH".as_bytes());
}

#[test]
fn only_what_could_start_a_key_is_held_back() {
    let compile =
        |ways| -> Filter { map(&pairs_of(&[("ab", "1"), ("ab c", "2")]), ways).compile().unwrap() };
    assert_eq!(
        live_output(&compile(WORDS), &["ba", "b a", "b", " ", "d ab", "a"]),
        ["ba", "b ", "", "", "1 d ", "aba"]
    );
    assert_eq!(live_output(&compile(Ways::numbered(2)), &["BA", "B C", "b"]), ["B", "2", "b"]);
}

#[test]
fn a_key_must_be_utf8_and_a_value_need_not() {
    let mut table = Table::new();
    table.insert("a", b"\xE9").unwrap();
    assert_eq!(
        Map::new(table.clone()).words(true).compile().unwrap().apply(b"a").unwrap(),
        b"\xE9"
    );
    let map = Map::new(table.inverse().unwrap());
    assert_eq!(map.clone().compile().unwrap().apply(b"\xE9").unwrap(), b"a");
    for map in [map.clone().words(true), map.clone().ignore_case(true), map.keep_case(true)] {
        let error = map.counter().unwrap_err();
        assert_eq!(error.kind(), TableErrorKind::Encoding);
        assert!(error.to_string().starts_with(r"pair 1: '\xe9' is not UTF-8"), "{error}");
    }
}
