//! Checking that a key is a permutation, symbol by symbol.

use std::fmt::{self, Write};

use super::separator_len;
use crate::{DataError, DataErrorKind, error::Problem, stream::Locator, text::Quoted};

/// The symbols of one codec's keys.
pub(super) struct Alphabet {
    /// Bit `n` is set if a key must hold the ASCII character `n`.
    required: u128,
    optional: u128,
    /// Completes "expected ...".
    expected: &'static str,
}

impl Alphabet {
    pub(super) const fn new(required: &[u8], optional: &[u8], expected: &'static str) -> Alphabet {
        Alphabet { required: bits(required), optional: bits(optional), expected }
    }

    fn problem(&self, what: fmt::Arguments<'_>) -> Problem {
        Problem::new(DataErrorKind::Key, format!("the key {what}; expected {}", self.expected))
    }

    /// Reads a whole key, with or without separators.
    pub(super) fn parse(&'static self, text: &[u8]) -> Result<Permutation, DataError> {
        let fault = |at: usize, problem: Problem| {
            problem.at(Locator::new(true).position_after(&text[..at]))
        };
        let (mut key, mut at, mut end) = (Permutation::new(self), 0, 0);
        while at < text.len() {
            if let Some(len) = separator_len(&text[at..]) {
                at += len;
            } else {
                key.push(&text[at..]).map_err(|problem| fault(at, problem))?;
                at += 1;
                end = at;
            }
        }
        key.check_complete().map_err(|problem| fault(end, problem))?;
        Ok(key)
    }
}

const fn bits(symbols: &[u8]) -> u128 {
    match symbols {
        [] => 0,
        [first, rest @ ..] => 1 << *first | bits(rest),
    }
}

/// The distinct symbols of a key, so far.
#[derive(Clone, Copy)]
pub(super) struct Permutation {
    alphabet: &'static Alphabet,
    symbols: [u8; 52],
    len: usize,
    seen: u128,
}

impl Permutation {
    pub(super) fn new(alphabet: &'static Alphabet) -> Permutation {
        Permutation { alphabet, symbols: [0; 52], len: 0, seen: 0 }
    }

    /// Adds the first byte of `rest`.
    #[inline]
    pub(super) fn push(&mut self, rest: &[u8]) -> Result<(), Problem> {
        let bit = 1_u128.checked_shl(rest[0].into()).unwrap_or(0);
        if bit & (self.alphabet.required | self.alphabet.optional) & !self.seen == 0 {
            let verb = if bit & self.seen == 0 { "holds" } else { "repeats" };
            return Err(self.alphabet.problem(format_args!("{verb} {}", Quoted::first_of(rest))));
        }
        self.seen |= bit;
        self.symbols[self.len] = rest[0];
        self.len += 1;
        Ok(())
    }

    pub(super) fn is_complete(&self) -> bool {
        self.alphabet.required & !self.seen == 0
    }

    pub(super) fn check_complete(&self) -> Result<(), Problem> {
        let missing = self.alphabet.required & !self.seen;
        let first = Quoted(&[missing.trailing_zeros() as u8]);
        Err(match missing.count_ones() {
            0 => return Ok(()),
            1 => self.alphabet.problem(format_args!("lacks {first}")),
            n => self.alphabet.problem(format_args!("lacks {first} and {} more", n - 1)),
        })
    }

    pub(super) fn symbols(&self) -> &[u8] {
        &self.symbols[..self.len]
    }

    /// The first `N` symbols.
    pub(super) fn to_array<const N: usize>(self) -> [u8; N] {
        std::array::from_fn(|i| self.symbols[i])
    }
}

/// Writes a key without separators.
pub(super) fn display(symbols: &[u8], f: &mut fmt::Formatter<'_>) -> fmt::Result {
    symbols.iter().try_for_each(|&symbol| f.write_char(symbol.into()))
}
