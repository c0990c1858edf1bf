//! The library through its public API, against the oracles.

mod codecs;
mod harness;
mod io_faults;
mod keys;
mod map;
#[path = "../oracle/mod.rs"]
mod oracle;
mod tables;
mod tr;
