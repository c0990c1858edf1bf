//! Seeded chains of filters, and inputs that get far into them.

use std::fmt;

use bstr::ByteSlice;
use fastrand::Rng;

use crate::{
    Backend, Filter, digits, keypad, letters,
    map::{Map, Table},
    text::{self, Invalid, Text, Unmappable},
    tr::Tr,
};

pub(super) struct Case {
    pub(super) steps: Vec<Step>,
    pub(super) input: Vec<u8>,
    backend: Backend,
}

pub(super) struct Step {
    name: String,
    pub(super) filter: Filter,
}

/// What a text is. Most filters refuse most sorts, so a case is built to fit.
#[derive(Clone, Copy)]
enum Sort {
    Text,
    Presses,
    Ciphertext,
    KeypadWorksheet,
    DigitsWorksheet,
    LettersWorksheet,
}

const SORTS: [Sort; 6] = [
    Sort::Text,
    Sort::Presses,
    Sort::Ciphertext,
    Sort::KeypadWorksheet,
    Sort::DigitsWorksheet,
    Sort::LettersWorksheet,
];

const DIGITS_WORKSHEET: &str = "digits worksheet";

/// Few enough that keys, sets and texts often meet.
const SYMBOLS: [&str; 9] = ["a", "a", "b", "d", "2", " ", "\n", "\r", "é"];

impl Case {
    pub(super) fn new(rng: &mut Rng) -> Case {
        let mut sort = if rng.bool() { Sort::Text } else { pick(rng, &SORTS) };
        let input = saved(&damaged(input(sort, rng), rng), rng);
        let mut steps = Vec::new();
        for _ in 0..rng.usize(1..=4) {
            // Now and then a filter gets what it does not read.
            if rng.usize(..12) == 0 {
                sort = pick(rng, &SORTS);
            }
            let (step, output_sort) = step(sort, rng);
            steps.push(step);
            sort = output_sort;
        }
        Case { steps, input, backend: pick(rng, &Vec::from_iter(Backend::available())) }
    }

    pub(super) fn chain(&self) -> Filter {
        let filters = self.steps.iter().map(|step| step.filter.clone());
        filters.reduce(Filter::then).unwrap().with_backend(self.backend)
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<&str> = self.steps.iter().map(|step| step.name.as_str()).collect();
        write!(f, "{} on {} with {:?}", names.join(" | "), self.backend, self.input.as_bstr())
    }
}

impl Step {
    fn new(name: impl Into<String>, filter: Filter) -> Step {
        Step { name: name.into(), filter }
    }

    pub(super) fn has_two_passes(&self) -> bool {
        self.name == DIGITS_WORKSHEET
    }
}

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

fn joined(rng: &mut Rng, pieces: &[&str], count: usize) -> String {
    (0..count).map(|_| pick(rng, pieces)).collect()
}

fn letters_key() -> letters::Key {
    letters::Key::from_seed(1)
}

fn input(sort: Sort, rng: &mut Rng) -> Vec<u8> {
    let count = if rng.bool() { rng.usize(..12) } else { rng.usize(..400) };
    let key = letters_key();
    let text = match sort {
        Sort::Text if rng.usize(..4) == 0 => {
            joined(rng, &["a", "Σ", "'", "\u{301}", "\u{323}", " ", "\n"], count)
        }
        Sort::Text if rng.usize(..8) == 0 => joined(rng, &["2", "½", "⁴", " ", "\r", "\n"], count),
        Sort::Text if rng.usize(..6) == 0 => joined(
            rng,
            &["Ã©", "Ã", "a ", "\x1B[", "1m", "&#", "10;", r"\", "u00e9", "\r", "\n"],
            count,
        ),
        Sort::Text if rng.bool() => joined(rng, &SYMBOLS, count),
        Sort::Text => joined(rng, &["a", "ab", "d", " ", "\n", "\r\n"], count),
        Sort::Presses => joined(rng, &["2#", "22 ", "333-", "0", "\n", "\r\n"], count),
        Sort::Ciphertext => {
            format!("{key}{}", joined(rng, &["00", "07", "51", &format!("\n{key}")], count))
        }
        Sort::KeypadWorksheet => {
            format!("Title\n34567892\n{}", joined(rng, &["a", "bd", "\n", "\r\n"], count))
        }
        Sort::DigitsWorksheet => {
            format!("{count}\n{}\n9012345678\n", joined(rng, &["1 ", "3", "7\n"], count))
        }
        Sort::LettersWorksheet => format!("{key}0751\n{key} {}", joined(rng, &SYMBOLS, count)),
    };
    text.into_bytes()
}

fn damaged(mut text: Vec<u8>, rng: &mut Rng) -> Vec<u8> {
    if rng.usize(..4) == 0 {
        text.insert(rng.usize(..=text.len()), pick(rng, b"!9\r\xC3"));
    }
    text
}

/// Sometimes with a byte order mark.
fn saved(text: &[u8], rng: &mut Rng) -> Vec<u8> {
    let with_bom = ["\u{FEFF}".as_bytes(), text].concat();
    match rng.usize(..12) {
        0 => with_bom,
        1 => with_bom.to_str_lossy().encode_utf16().flat_map(u16::to_le_bytes).collect(),
        _ => text.to_vec(),
    }
}

/// A filter for text of this sort, and the sort of its output.
fn step(sort: Sort, rng: &mut Rng) -> (Step, Sort) {
    let phone = keypad::Key::default();
    let reader = match sort {
        Sort::Text => return text_step(rng),
        _ if rng.usize(..3) == 0 => return (line_end_step(rng), sort),
        Sort::Presses => {
            Step::new("keypad decode", keypad::decoder(&phone, &keypad::Options::new()))
        }
        Sort::Ciphertext => Step::new("letters decode", letters::decoder()),
        Sort::KeypadWorksheet => Step::new("keypad worksheet", keypad::worksheet()),
        Sort::DigitsWorksheet => Step::new(DIGITS_WORKSHEET, digits::worksheet()),
        Sort::LettersWorksheet => Step::new("letters worksheet", letters::worksheet()),
    };
    (reader, Sort::Text)
}

fn text_step(rng: &mut Rng) -> (Step, Sort) {
    let key = letters_key();
    match rng.usize(..15) {
        0 | 1 => {
            let options = keypad::Options::new().drop_unknown(rng.bool()).separate_all(rng.bool());
            let filter = keypad::encoder(&keypad::Key::default(), &options);
            (Step::new(format!("keypad encode {options:?}"), filter), Sort::Presses)
        }
        2 => (Step::new("letters encode", letters::encoder(&key)), Sort::Ciphertext),
        3 => (Step::new("letters encode lines", letters::line_encoder(&key)), Sort::Ciphertext),
        4 => (Step::new("digits encode", digits::encoder(&digits::Key::from_seed(1))), Sort::Text),
        5..9 => (tr_step(rng), Sort::Text),
        9..12 => (map_step(rng), Sort::Text),
        _ => (conversion_step(rng), Sort::Text),
    }
}

/// Only its last stage may fail. After a fault in an earlier one, the later ones would write what
/// they hold, and the definition of a chain cannot tell that from the output before the fault.
fn conversion_step(rng: &mut Rng) -> Step {
    use text::Step::*;
    let mut encoding = || {
        let others = ["utf-16", "ascii", "cp1253", "ibm037", "gbk", "iso-2022-jp"];
        if rng.usize(..4) > 0 { "utf-8" } else { pick(rng, &others) }
    };
    let from = encoding();
    let to = encoding();
    let mut text = Text::new().decode_from(from.parse().unwrap());
    if rng.usize(..3) > 0 {
        let may_fail = to != "iso-2022-jp" && rng.bool();
        text = text
            .invalid(pick(rng, &[Invalid::Drop, Invalid::Replace]))
            .allow_packed(true)
            .encode_to(to.parse().unwrap())
            .unmappable(if may_fail { Unmappable::Error } else { Unmappable::Ascii });
        for _ in 0..rng.usize(..=3) {
            text = text.step(if rng.usize(..4) == 0 {
                pick(rng, &[Mojibake, Mojibake, AnsiCodes, Entities, UnicodeEscapes])
            } else {
                pick(rng, &[Lf, Crlf, Lower, Upper, Nfc, Nfd, Unaccent, Ascii])
            });
        }
    }
    Step::new(format!("{text:?}"), text.compile().unwrap())
}

fn tr_step(rng: &mut Rng) -> Step {
    let set1 = joined(rng, &SYMBOLS, 2);
    let set2 = joined(rng, &SYMBOLS, 2);
    let tr = match rng.usize(..5) {
        0 => Tr::translate(set1, set2),
        1 => Tr::translate_and_squeeze(set1, set2),
        2 => Tr::delete(set1),
        3 => Tr::delete_and_squeeze(set1, set2),
        _ => Tr::squeeze(set1),
    };
    let tr = tr.utf8(rng.bool()).complement(rng.usize(..6) == 0);
    Step::new(format!("{tr:?}"), tr.compile().unwrap())
}

fn map_step(rng: &mut Rng) -> Step {
    let max_key_len = rng.usize(1..=3);
    let mut pairs = Vec::new();
    for _ in 0..rng.usize(1..=3) {
        let key_len = rng.usize(1..=max_key_len);
        let value_len = pick(rng, &[0, 1, 1, 2, 3, 20]);
        pairs.push((joined(rng, &SYMBOLS, key_len), joined(rng, &SYMBOLS, value_len)));
    }
    if rng.bool() {
        return table_step(&pairs);
    }
    for (key, _) in pairs.iter_mut().filter(|_| rng.bool()) {
        *key = key.to_uppercase();
    }
    let map = Map::new(table(&pairs)).words(rng.bool()).keep_case(rng.bool());
    Step::new(format!("{map:?}"), map.compile().unwrap())
}

/// A filter that every format can bear.
fn line_end_step(rng: &mut Rng) -> Step {
    table_step(&[pick(rng, &[("\r\n", "\n"), ("\r", ""), ("\n\n", "\n"), ("\r", "\r")])])
}

fn table_step(pairs: &[(impl AsRef<[u8]>, impl AsRef<[u8]>)]) -> Step {
    let table = table(pairs);
    Step::new(format!("map {table:?}"), table.compile())
}

fn table(pairs: &[(impl AsRef<[u8]>, impl AsRef<[u8]>)]) -> Table {
    let mut table = Table::new();
    for (key, value) in pairs {
        if table.get(key).is_none() {
            table.insert(key, value).unwrap();
        }
    }
    table
}
