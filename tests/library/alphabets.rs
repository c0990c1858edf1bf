//! Long texts in a few alphabets, on which the character engine learns its vector ways.

use std::{collections::BTreeMap, ops::RangeInclusive};

use fastrand::Rng;
use xlat::{Backend, Error, map::Table, text::Text};

/// Of one to four bytes. With all of them, a text has more ranges than a kernel takes.
const ALPHABETS: [RangeInclusive<char>; 12] = [
    '\0'..='~',
    'À'..='ž',
    'α'..='ω',
    'А'..='я',
    'א'..='ת',
    'क'..='ह',
    'ก'..='ฮ',
    'ა'..='ჰ',
    'Ạ'..='ỹ',
    'ぁ'..='ヶ',
    '가'..='갛',
    '😀'..='🙏',
];

/// Each passage has its own alphabets, and now and then a letter of any other.
fn passages(rng: &mut Rng) -> String {
    let mut text = String::new();
    for _ in 0..3 {
        let count = [1, 2, 3, ALPHABETS.len()][rng.usize(..4)];
        let usual = rng.choose_multiple(ALPHABETS, count);
        for _ in 0..rng.usize(50_000..150_000) {
            let alphabets = if rng.usize(..500) == 0 { &ALPHABETS[..] } else { &usual };
            let alphabet = alphabets[rng.usize(..alphabets.len())].clone();
            text.push(rng.char(alphabet));
        }
    }
    text
}

#[test]
fn each_letter_gets_its_spelling() {
    for seed in 0..12 {
        let rng = &mut Rng::with_seed(seed);
        let usual_lens = [1..=1, 0..=1, 0..=4][rng.usize(..3)].clone();
        let mut spellings = BTreeMap::new();
        let mut table = Table::new();
        for letter in ALPHABETS.into_iter().flatten() {
            let lens = if rng.usize(..100) == 0 { 0..=12 } else { usual_lens.clone() };
            let spelling: Vec<u8> = (0..rng.usize(lens)).map(|_| rng.u8(..)).collect();
            table.insert(letter.to_string(), &spelling).unwrap();
            spellings.insert(letter, spelling);
        }
        let text = passages(rng);
        let expected = Vec::from_iter(text.chars().flat_map(|letter| &spellings[&letter]).copied());
        let filter = table.compile();
        for backend in Backend::available() {
            let output = filter.clone().with_backend(backend).apply(text.as_bytes()).unwrap();
            assert!(output == expected, "seed {seed} on {backend}");
        }
    }
}

#[test]
fn a_letter_that_a_page_lacks_is_found_after_many_that_it_has() {
    let filter = Text::new().encode_to("cp1251".parse().unwrap()).compile().unwrap();
    for count in 40_000..40_070 {
        let before = "да ".repeat(count);
        let text = format!("{before}ѣ да");
        for backend in Backend::available() {
            let mut output = Vec::new();
            let result = filter.clone().with_backend(backend).copy(text.as_bytes(), &mut output);
            let Err(Error::Data(fault)) = result else { panic!("{result:?}") };
            assert_eq!(fault.offset(), before.len() as u64, "on {backend}");
            assert!(output == b"\xE4\xE0 ".repeat(count), "{count} on {backend}");
        }
    }
}
