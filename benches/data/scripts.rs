//! Random words in many scripts, for the jobs that must not slow down in any of them.

use std::ops::RangeInclusive;

use fastrand::Rng;

use super::generate;

/// Letters are drawn from one of its ranges, so a range that is given twice is twice as common.
type Alphabet = &'static [RangeInclusive<char>];

const LATIN: Alphabet = &['a'..='z', 'a'..='z', 'A'..='Z', 'à'..='ž'];
const GREEK: Alphabet = &['α'..='ω', 'α'..='ω', 'α'..='ώ', 'Σ'..='Ω'];
const HINDI: Alphabet = &['क'..='ह', 'क'..='ह', '\u{93E}'..='\u{94D}'];
const CHINESE: Alphabet = &['一'..='龥'];
const KOREAN: Alphabet = &['가'..='힣'];
const EMOJI: Alphabet = &['🌀'..='🙏'];

pub type Generator = fn(usize) -> Vec<u8>;

pub const ALL: [(&str, Generator); 10] = [
    ("English", super::text),
    ("0.8% accented", super::accented),
    ("Russian", super::cyrillic),
    ("Greek", |len| words(len, &[GREEK])),
    ("Hindi", |len| words(len, &[HINDI])),
    ("Chinese", chinese),
    ("Korean", korean),
    ("emoji", |len| words(len, &[EMOJI])),
    ("six scripts, word by word", mixed),
    ("random bytes", super::random),
];

pub fn korean(len: usize) -> Vec<u8> {
    words(len, &[KOREAN])
}

pub fn chinese(len: usize) -> Vec<u8> {
    words(len, &[CHINESE])
}

pub fn mixed(len: usize) -> Vec<u8> {
    words(len, &[LATIN, GREEK, HINDI, CHINESE, KOREAN, EMOJI])
}

/// Lines of twelve words, each in one of `alphabets`.
fn words(len: usize, alphabets: &[Alphabet]) -> Vec<u8> {
    let word = |rng: &mut Rng| {
        let alphabet = alphabets[rng.usize(..alphabets.len())];
        let letter = |rng: &mut Rng| {
            let range = alphabet[rng.usize(..alphabet.len())].clone();
            rng.char(range)
        };
        (0..rng.usize(2..10)).map(|_| letter(rng)).collect::<String>()
    };
    generate(len, |rng, text| {
        let line = [(); 12].map(|()| word(rng)).join(" ");
        text.extend(line.bytes().chain([b'\n']));
    })
}
