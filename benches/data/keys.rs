//! Tables of strings, and texts that have their keys.

use std::collections::HashSet;

use bstr::ByteSlice;
use fastrand::Rng;

pub type Pairs = Vec<(String, String)>;

/// `count` pairs, and about `len` bytes of words, of which one in 200 is a key.
pub fn rare_in_text(count: usize, len: usize) -> (Pairs, Vec<u8>) {
    let mut rng = Rng::with_seed(1);
    let text = super::words(len);
    let words = Vec::from_iter(text.fields_with(char::is_whitespace));
    // A key joins the starts of some words, so that much of the text begins as keys do.
    let pairs = distinct(count, || {
        let mut key = Vec::new();
        while key.len() < 6 {
            let word = words[rng.usize(..words.len())];
            key.extend(word.iter().take(rng.usize(2..6)));
        }
        key.push(rng.lowercase() as u8);
        String::from_utf8(key).unwrap()
    });
    let input = lines_of(words.len(), |index| match index % 200 {
        0 => pairs[rng.usize(..count)].0.as_bytes(),
        _ => words[index],
    });
    (pairs, input)
}

/// Each value is its key in upper case.
pub fn distinct(count: usize, mut key: impl FnMut() -> String) -> Pairs {
    let mut seen = HashSet::new();
    let keys = std::iter::repeat_with(&mut key).filter(|key| seen.insert(key.clone()));
    keys.take(count).map(|key| (key.clone(), key.to_uppercase())).collect()
}

/// Ten words on each.
pub fn lines_of<'a>(count: usize, mut word: impl FnMut(usize) -> &'a [u8]) -> Vec<u8> {
    let mut text = Vec::new();
    for index in 0..count {
        text.extend(word(index));
        text.push(if index % 10 == 9 || index + 1 == count { b'\n' } else { b' ' });
    }
    text
}
