//! The library through its public API, against the oracles.

mod adapters;
mod alphabets;
mod code_points;
mod codecs;
mod encodings;
mod errors;
mod escapes;
mod fields;
mod guess;
mod harness;
mod io_faults;
mod keys;
mod large_tables;
mod map;
mod matching;
mod mojibake;
#[path = "../support/needs.rs"]
mod needs;
mod normalization;
#[path = "../oracle/mod.rs"]
mod oracle;
mod scan;
#[path = "../support/sentences.rs"]
mod sentences;
mod steps;
mod strategies;
mod tables;
mod tr;
mod traits;
#[path = "../support/volume.rs"]
mod volume;
