//! Replacing strings by strings: the longest key at each position wins.

mod automaton;
mod block;
mod compile;
mod dictionary;
mod matcher;
mod pairs;
mod prefilter;
mod replace;
mod search;
mod spellings;
mod verify;

pub(crate) use self::{
    block::{Edges, Strays},
    compile::{CharPairs, compile, compile_crlf, compile_lf, compile_matcher},
    dictionary::{Dictionary, Keep},
    matcher::Matcher,
    pairs::{MAX_KEY_LEN, MAX_VALUE_LEN, Pair, PairId, PairIter, Pairs},
    replace::Substitute,
    spellings::Aliases,
};
