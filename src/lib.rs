//! Streaming character translation at about the cost of copying.
//!
//! [`scan`] says what a text holds. The other modules make [`Filter`]s.
//! A filter transforms a slice, a reader or a writer, in linear time
//! and constant memory, and [`Filter::then`] joins two into one. Vector kernels are chosen for the
//! CPU at run time.
//!
//! ```
//! let output = xlat::keypad::worksheet().apply(b"2 3 4 5 6 7 8 9\nklor\n")?;
//! assert_eq!(output, b"55#555666777\n");
//! # Ok::<(), xlat::Error>(())
//! ```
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
pub mod map;
mod probe;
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
    stream::{Applier, DataError, DataErrorKind, Error, Filter, Reader, Writer},
};

/// Compiles and runs the Rust of the README.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
