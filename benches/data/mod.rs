//! Seeded inputs for the benchmarks. Each has at least the length asked for, and little more.

#![allow(dead_code, reason = "each benchmark needs only some")]

pub mod keys;
pub mod scripts;

use std::{env, fs};

use fastrand::Rng;

use crate::oracle;

pub const DIGITS_KEY: &str = "4281930675";
pub const KEYPAD_KEY: &str = "65497823";
pub const LETTERS_KEY: &str = "tiqHuRxsVkrzcoKEGDbnSmMJWXwUlQfgNeAZFYLyvpPadBhjCOIT";

/// Common words, the commonest first.
const ENGLISH: &str = "the of and to a in is that it was for on with as by this be at from or \
    have not are but they which you all were there when one their been would will more about if \
    out some time into other people could than first only after over also many through where \
    because between should little world house before never small number water under while \
    different thought against something following government question together important \
    children morning business example however several without another enough quickly system \
    public special measure language surface journey village freeze object window puzzle";

const RUSSIAN: &str = "и в не на я что он с как это по но они к у из за от так все она был для \
    мы когда уже или если время человек только может жизнь день работа слово место дело \
    сейчас вопрос сторона страна мир случай голова ребёнок сила конец система город \
    отношение женщина деньги земля машина вода проблема решение история возможность";

/// A long input repeats a sample of this length, which is too long for a branch predictor.
const SAMPLE: usize = 4 << 20;

/// The name and the content of each file of real text, if `XLAT_BENCH_TEXT` names a folder.
pub fn real_texts() -> Option<Vec<(String, Vec<u8>)>> {
    let entries = fs::read_dir(env::var_os("XLAT_BENCH_TEXT")?).unwrap().map(Result::unwrap);
    let read = |entry: fs::DirEntry| {
        // A byte order mark would be dropped from the first of its repeats only.
        let text = fs::read_to_string(entry.path()).unwrap().replace('\u{FEFF}', "") + "\n";
        (entry.file_name().display().to_string(), text.into_bytes())
    };
    let mut texts: Vec<_> = entries.map(read).collect();
    texts.sort();
    Some(texts)
}

fn generate(len: usize, mut append: impl FnMut(&mut Rng, &mut Vec<u8>)) -> Vec<u8> {
    let (mut rng, mut sample) = (Rng::with_seed(1), Vec::new());
    while sample.len() < len.min(SAMPLE) {
        append(&mut rng, &mut sample);
    }
    sample.repeat(len.div_ceil(sample.len()))
}

/// Lines of about 70 bytes. `finish` adds what follows a word.
fn prose(len: usize, words: &str, finish: impl Fn(&mut Rng, &mut String)) -> Vec<u8> {
    let words: Vec<&str> = words.split_whitespace().collect();
    generate(len, |rng, text| {
        let mut line = String::new();
        while line.len() < 66 {
            let commoner_than = rng.usize(..words.len());
            let mut word = words[rng.usize(..=commoner_than)].chars();
            if line.is_empty() || line.ends_with(". ") {
                line.extend(word.next().into_iter().flat_map(char::to_uppercase));
            }
            line.extend(word);
            finish(rng, &mut line);
            line.push(' ');
        }
        text.extend(line.trim_end().bytes().chain([b'\n']));
    })
}

fn punctuate(rng: &mut Rng, line: &mut String) {
    match rng.u8(..100) {
        0..8 => line.push(','),
        8..14 => line.push('.'),
        14 => line.push(' '),
        15 => line.push_str(&format!(" {}", rng.u16(..2030))),
        _ => {}
    }
}

/// English-like words with punctuation.
pub fn text(len: usize) -> Vec<u8> {
    prose(len, ENGLISH, punctuate)
}

/// As `text`, with 0.8% of the characters beyond ASCII.
pub fn accented(len: usize) -> Vec<u8> {
    prose(len, ENGLISH, |rng, line| {
        line.extend((rng.u8(..100) < 4).then(|| ['é', 'é', 'ü', '’'][rng.usize(..4)]));
        punctuate(rng, line);
    })
}

pub fn cyrillic(len: usize) -> Vec<u8> {
    prose(len, RUSSIAN, punctuate)
}

/// As `text`, with `&`, `<` and `>` as 2% of the bytes.
pub fn markup(len: usize) -> Vec<u8> {
    prose(len, ENGLISH, |rng, line| {
        line.extend((rng.u8(..100) < 10).then(|| ['&', '<', '>'][rng.usize(..3)]));
        punctuate(rng, line);
    })
}

pub const ENTITIES: [(&str, &str); 3] = [("&", "&amp;"), ("<", "&lt;"), (">", "&gt;")];

/// Only what a keypad can type.
pub fn words(len: usize) -> Vec<u8> {
    prose(len, ENGLISH, |_, _| {})
}

pub fn random(len: usize) -> Vec<u8> {
    generate(len, |rng, bytes| bytes.push(rng.u8(..)))
}

/// Digits with a space after each.
pub fn digits(len: usize) -> Vec<u8> {
    generate(len, |rng, bytes| bytes.extend([rng.u8(b'0'..=b'9'), b' ']))
}

pub fn digits_worksheet(len: usize) -> Vec<u8> {
    let digits = digits(len);
    [format!("{}\n", digits.len() / 2).as_bytes(), &digits, b"\n", DIGITS_KEY.as_bytes()].concat()
}

/// One message on one line.
pub fn keypad_worksheet(len: usize) -> Vec<u8> {
    let mut message = words(len * 13 / 10);
    message.retain(u8::is_ascii_alphabetic);
    [KEYPAD_KEY.as_bytes(), b"\n", &message].concat()
}

pub fn presses(len: usize) -> Vec<u8> {
    oracle::keypad::encode(KEYPAD_KEY.as_bytes(), &Default::default(), &words(len * 55 / 100))
        .output
}

/// One ciphertext on one line.
pub fn ciphertext(len: usize) -> Vec<u8> {
    oracle::letters::encode(LETTERS_KEY.as_bytes(), &text(len * 7 / 10))
}

/// Half ciphertext and half message.
pub fn letters_worksheet(len: usize) -> Vec<u8> {
    [&ciphertext(len / 2), LETTERS_KEY.as_bytes(), b" ", &text(len / 2)].concat()
}
