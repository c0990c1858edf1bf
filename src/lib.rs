//! Streaming character translation at about the cost of copying.
//!
//! Each module makes [`Filter`]s. A filter transforms a slice with [`Filter::apply`], or a reader
//! into a writer with [`Filter::copy`], in linear time and constant memory. Vector kernels are
//! chosen for the CPU at run time.
//!
//! ```
//! let output = xlat::keypad::worksheet().apply(b"2 3 4 5 6 7 8 9\nklor\n")?;
//! assert_eq!(output, b"55#555666777\n");
//! # Ok::<(), xlat::Error>(())
//! ```
//!
//! The default feature `cli` is only for the `xlat` program. Depend on this crate with
//! `default-features = false` to leave its dependencies out.

#![warn(missing_docs)]

mod bytewise;
mod codecs;
mod error;
mod escape;
mod filter;
pub mod map;
mod stream;
mod symbol;
mod text;
pub mod tr;

// These two are public only for this package's program and benchmarks, and may change at any time.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[doc(hidden)]
pub mod kernels;

pub use crate::{
    codecs::{digits, keypad, letters},
    error::{DataError, DataErrorKind, Error},
    filter::Filter,
    kernels::{Backend, BackendError},
};
