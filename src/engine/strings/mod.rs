//! Replacing strings by strings: the longest key at each position wins.

pub(crate) mod automaton;
pub(crate) mod block;
pub(crate) mod compile;
pub(crate) mod dictionary;
pub(crate) mod matcher;
pub(crate) mod pairs;
pub(crate) mod prefilter;
pub(crate) mod replace;
pub(crate) mod search;
pub(crate) mod spellings;
pub(crate) mod verify;

pub(crate) use self::{
    block::{Edges, Strays},
    compile::{CharPairs, compile, compile_crlf, compile_lf, compile_matcher},
    dictionary::{Dictionary, Keep},
    matcher::Matcher,
    pairs::{MAX_KEY_LEN, MAX_VALUE_LEN, Pair, PairId, PairIter, Pairs},
    replace::Substitute,
    spellings::Aliases,
};
