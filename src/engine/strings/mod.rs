//! Replacing strings by strings: the longest key at each position wins.

mod aliases;
mod characters;
mod compile;
mod dictionary;
mod expand;
mod folded_keys;
mod folded_text;
mod index;
mod matcher;
mod pairs;
mod prefix;
mod replace;
mod search;

pub(crate) use self::{
    aliases::Aliases,
    characters::CharPairs,
    compile::{compile, compile_crlf, compile_lf, compile_matcher},
    dictionary::{Dictionary, Keep},
    matcher::Matcher,
    pairs::{MAX_KEY_LEN, MAX_VALUE_LEN, Pair, PairId, PairIter, Pairs},
    replace::Replacement,
    search::{Edges, Strays},
};
