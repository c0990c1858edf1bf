//! Plans that any grammar may use: on bytes, characters, strings and line ends.

pub(crate) mod bytes;
mod cache;
pub(crate) mod chars;
pub(crate) mod context;
pub(crate) mod line_ends;
mod prefilter;
pub mod strategy;
pub(crate) mod strings;
