//! The library through its public API, against the oracles.

mod adapters;
mod code_points;
mod codecs;
mod errors;
mod harness;
mod io_faults;
mod keys;
mod map;
#[path = "../oracle/mod.rs"]
mod oracle;
mod tables;
mod tr;
mod traits;
