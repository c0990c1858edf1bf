//! Converts, cleans and inspects text of any size, at about the cost of copying it.
//!
//! ```
//! use xlat::text::{Encoding, Step, Text};
//!
//! // From Windows-1252 to UTF-8, with Unix line ends and straight quotes.
//! let text = Text::new().decode_from(Encoding::WINDOWS_1252).step(Step::Lf).step(Step::Quotes);
//! let mut output = Vec::new();
//! text.compile()?.copy(&b"\x93caf\xE9\x94\r\n"[..], &mut output)?;
//! assert_eq!(output, "\"café\"\n".as_bytes());
//!
//! let slug = Text::new().step(Step::Ascii).step(Step::Lower).compile()?;
//! assert_eq!(slug.apply_str("Łódź")?, "lodz");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | module | job |
//! |---|---|
//! | [`scan`] | Says what a text holds. |
//! | [`guess`] | Says which encoding it has. |
//! | [`text`] | Converts between encodings, and cleans up Unicode. |
//! | [`map`] | Replaces strings by strings. |
//! | [`fields`] | Has those two work on the fields of CSV and JSON. |
//! | [`tr`] | Translates, deletes and squeezes bytes or characters. |
//! | [`digits`], [`keypad`], [`letters`] | Are three substitution codecs. |
//!
//! `text`, `map`, `tr` and the codecs make a [`Filter`]. A filter transforms a string, a file, a
//! reader or a writer, in linear time and constant memory, and [`Filter::then`] joins two into one.
//! Vector kernels are chosen for the CPU at run time.
//!
//! The default feature `cli` is only for the `xlat` program. Depend on this crate with
//! `default-features = false` to leave its dependencies out.

#![warn(missing_docs, missing_debug_implementations, clippy::missing_errors_doc)]

#[macro_use]
mod macros;

mod codecs;
mod decode;
mod encoding;
mod engine;
pub mod fields;
pub mod map;
mod probe;
mod repair;
pub mod scan;
mod stream;
#[cfg(test)]
mod tests;
pub mod text;
pub mod tr;
mod unicode;

// What is hidden is public only for this package's program, tests and benchmarks. It may change at
// any time.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[doc(hidden)]
pub mod kernels;

#[doc(hidden)]
pub use crate::engine::strategy;

pub use crate::{
    codecs::{digits, keypad, letters},
    kernels::{Backend, BackendError},
    probe::guess,
    stream::{Applier, DataError, DataErrorKind, Error, Filter, Reader, Writer},
};

/// Compiles and runs the Rust of the README.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
