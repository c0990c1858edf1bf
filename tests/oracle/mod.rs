//! Plain, slow versions of every filter, written from the formats' descriptions. They share no
//! code with the library, only the crates that hold the data of Unicode and of encodings.
//! The tests, the benchmarks and the fuzz targets all check against them.

#![allow(dead_code, reason = "each user needs only some")]

pub mod decoding;
pub mod digits;
pub mod escapes;
pub mod fields;
pub mod keypad;
pub mod letters;
pub mod map;
pub mod mojibake;
pub mod scan;
pub mod sets;
pub mod sheet;
pub mod steps;
pub mod tr;

/// What a filter should do with an input.
#[derive(Clone, Debug, Default)]
pub struct Outcome {
    pub output: Vec<u8>,
    pub fault: Option<Fault>,
}

#[derive(Clone, Copy, Debug)]
pub enum Fault {
    /// At this offset of the input.
    At(usize),
    /// The oracle does not say where.
    Somewhere,
}

impl Outcome {
    pub fn ok(output: Vec<u8>) -> Outcome {
        Outcome { output, fault: None }
    }

    fn fail(output: Vec<u8>, fault: Fault) -> Outcome {
        Outcome { output, fault: Some(fault) }
    }
}

fn is_blank(c: char) -> bool {
    " \t\u{A0}\u{2007}\u{202F}".contains(c)
}

fn is_white(c: char) -> bool {
    is_blank(c) || c == '\r' || c == '\n'
}

fn is_separator(c: char) -> bool {
    is_white(c) || c == ',' || c == ';'
}

fn is_permutation(key: &[u8], sorted_alphabet: &[u8]) -> bool {
    let mut sorted = key.to_vec();
    sorted.sort_unstable();
    sorted == sorted_alphabet
}

fn without_title(mut text: &str) -> &str {
    loop {
        text = text.trim_start_matches(is_separator);
        if !text.starts_with(char::is_alphabetic) {
            return text;
        }
        text = text.trim_start_matches(|c| c != '\r' && c != '\n');
    }
}

/// Splits `text` after its longest prefix of `wanted` characters.
fn split_run(text: &str, wanted: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|c| !wanted(c)).unwrap_or(text.len()))
}
