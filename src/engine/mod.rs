//! Plans that any grammar may use: on bytes, characters, strings and line ends.

pub(crate) mod bytes;
pub(crate) mod chars;
pub(crate) mod context;
pub(crate) mod line_ends;
mod memo;
mod sieve;
pub(crate) mod strings;
mod symbol_table;
