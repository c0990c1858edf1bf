//! Finding the keys in a block of text, in time that is linear for any keys.
//!
//! Each step leaves fewer places for the next, which costs more.
//!
//! 1. `sieve.rs` marks the *starts*: the offsets at which a key may start.
//! 2. `heads.rs` says which lengths a key at a start may have. Mostly it is none.
//! 3. `lookup.rs` asks the dictionary for each of those, longest first.
//!
//! Two other ways bound the cost. `automaton.rs` takes a block with many starts, if the table is
//! small. `nested.rs` takes over where keys with a common start have many lengths.

mod automaton;
mod block;
mod finder;
mod heads;
mod length_filter;
mod lookup;
mod nested;
mod shape;
mod sieve;
mod unfinished;
mod words;

pub(crate) use self::block::{Edges, Strays};
pub(super) use self::{
    block::{Match, Next},
    finder::{Search, Searcher},
};
