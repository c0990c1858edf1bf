//! Translating, deleting and squeezing, in the set language of GNU tr.
//!
//! In byte mode the results are those of GNU tr in the C locale. With [`Tr::utf8`] the sets hold
//! characters. Sets are written as on the command line.
//!
//! ```
//! use xlat::tr::Tr;
//!
//! let words = Tr::translate_and_squeeze("[:alpha:]", r"\n").complement(true).compile()?;
//! assert_eq!(words.apply(b"one, two!")?, b"one\ntwo\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod command;
pub(crate) mod error;
mod pairing;
pub(crate) mod parse;
mod sequence;

pub(crate) use self::command::characters_of;
pub use self::{
    command::Tr,
    error::{SetError, SetErrorKind, SetWarning},
};
