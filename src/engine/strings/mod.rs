//! Replacing strings by strings: the longest key at each position wins.
//!
//! A vector scan finds the bytes that start a key, and the rest is copied.

mod automaton;
mod characters;
mod compile;
mod expand;
mod pairs;
mod replace;
mod search;
mod sieve;

pub(crate) use self::{
    characters::CharPairs,
    compile::{compile, compile_crlf, compile_lf},
    pairs::{MAX_KEY_LEN, MAX_VALUE_LEN, PairId, Pairs},
};
