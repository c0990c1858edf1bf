//! Keys as permutations of an alphabet: checking one symbol by symbol, and shuffling a new one.
//!
//! A seed gives the same key in every release and on every platform. No crate promises that of its
//! shuffle, so the two algorithms are here, and must never change.

use std::{
    convert::Infallible,
    fmt::{self, Write},
    io,
};

use super::worksheet::separator_len;
use crate::{
    stream::{DataError, DataErrorKind, LineRule, Position, Problem},
    unicode::{display::Quoted, utf8},
};

/// The symbols of the longest key.
const MAX_LEN: usize = 52;

/// Bit `n` is set if the ASCII character `n` is a member.
type AsciiSet = u128;

/// The symbols of one codec's keys.
pub(super) struct Alphabet {
    required: AsciiSet,
    optional: AsciiSet,
    /// What follows "expected" in a message.
    expected: &'static str,
}

impl Alphabet {
    pub(super) const fn new(required: &[u8], optional: &[u8], expected: &'static str) -> Alphabet {
        assert!(required.len() + optional.len() <= MAX_LEN);
        Alphabet { required: ascii_set(required), optional: ascii_set(optional), expected }
    }

    fn problem(&self, what: fmt::Arguments<'_>) -> Problem {
        Problem::new(DataErrorKind::Key, format!("the key {what}; expected {}", self.expected))
    }
}

const fn ascii_set(symbols: &[u8]) -> AsciiSet {
    match symbols {
        [] => 0,
        [first, rest @ ..] => (1 << *first) | ascii_set(rest),
    }
}

/// The distinct symbols of a key, so far.
#[derive(Clone, Copy)]
pub(super) struct Permutation {
    alphabet: &'static Alphabet,
    symbols: [u8; MAX_LEN],
    len: usize,
    seen: AsciiSet,
}

impl Permutation {
    pub(super) fn new(alphabet: &'static Alphabet) -> Permutation {
        Permutation { alphabet, symbols: [0; MAX_LEN], len: 0, seen: 0 }
    }

    /// Reads a whole key, with or without separators.
    pub(super) fn parse(alphabet: &'static Alphabet, text: &str) -> Result<Permutation, DataError> {
        let text = text.as_bytes();
        let position = |offset: usize| Position::after(&text[..offset], LineRule::LfOrCr);
        let mut key = Permutation::new(alphabet);
        let mut at = 0;
        let mut after_last_symbol = 0;
        while at < text.len() {
            if let Some(len) = separator_len(&text[at..]) {
                at += len;
                continue;
            }
            key.push(&text[at..]).map_err(|problem| problem.at(position(at)))?;
            at += 1;
            after_last_symbol = at;
        }
        key.check_complete().map_err(|problem| problem.at(position(after_last_symbol)))?;
        Ok(key)
    }

    /// Adds the first byte of `rest`. The others serve to show a character that is refused.
    #[inline]
    pub(super) fn push(&mut self, rest: &[u8]) -> Result<(), Problem> {
        let symbol = rest[0];
        let bit: AsciiSet = if symbol.is_ascii() { 1 << symbol } else { 0 };
        let unseen = (self.alphabet.required | self.alphabet.optional) & !self.seen;
        if bit & unseen == 0 {
            let verb = if bit & self.seen == 0 { "holds" } else { "repeats" };
            let shown = Quoted(utf8::first_char(rest));
            return Err(self.alphabet.problem(format_args!("{verb} {shown}")));
        }
        self.seen |= bit;
        self.symbols[self.len] = symbol;
        self.len += 1;
        Ok(())
    }

    fn missing(&self) -> AsciiSet {
        self.alphabet.required & !self.seen
    }

    pub(super) fn is_complete(&self) -> bool {
        self.missing() == 0
    }

    pub(super) fn check_complete(&self) -> Result<(), Problem> {
        if self.is_complete() {
            return Ok(());
        }
        let first = Quoted(&[self.missing().trailing_zeros() as u8]);
        Err(match self.missing().count_ones() - 1 {
            0 => self.alphabet.problem(format_args!("lacks {first}")),
            others => self.alphabet.problem(format_args!("lacks {first} and {others} more")),
        })
    }

    pub(super) fn symbols(&self) -> &[u8] {
        &self.symbols[..self.len]
    }

    /// The symbols of a key that has exactly `N`.
    pub(super) fn to_array<const N: usize>(self) -> [u8; N] {
        self.symbols().try_into().expect("the key is complete")
    }
}

/// Writes a key without separators.
pub(super) fn display_key(symbols: &[u8], f: &mut fmt::Formatter<'_>) -> fmt::Result {
    symbols.iter().try_for_each(|&symbol| f.write_char(symbol.into()))
}

/// Shuffles with the system's random numbers: one 64-bit seed could not reach all 52! keys.
pub(super) fn shuffle<const N: usize>(symbols: [u8; N]) -> io::Result<[u8; N]> {
    Ok(fisher_yates(symbols, getrandom::u64)?)
}

/// Shuffles with SplitMix64, started at `seed`.
pub(super) fn shuffle_seeded<const N: usize>(symbols: [u8; N], seed: u64) -> [u8; N] {
    let mut state = seed;
    let Ok(symbols) = fisher_yates(symbols, || Ok::<_, Infallible>(split_mix_64(&mut state)));
    symbols
}

fn split_mix_64(state: &mut u64) -> u64 {
    *state = state.wrapping_add(0x9E37_79B9_7F4A_7C15);
    let mut mixed = *state;
    mixed = (mixed ^ (mixed >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    mixed ^ (mixed >> 31)
}

fn fisher_yates<const N: usize, E>(
    mut symbols: [u8; N],
    mut draw: impl FnMut() -> Result<u64, E>,
) -> Result<[u8; N], E> {
    for last in (1..N).rev() {
        let choices = last as u64 + 1;
        // Draws from the incomplete last round of `choices` would favour the low places.
        let limit = u64::MAX - u64::MAX % choices;
        let mut number = draw()?;
        while number >= limit {
            number = draw()?;
        }
        symbols.swap(last, (number % choices) as usize);
    }
    Ok(symbols)
}
