//! Decoding each source to UTF-8.
//!
//! [`source`] is the only stage that reads a byte order mark. It hands the rest of a source to the
//! decoder of one scheme. While invalid bytes are a fault, a decoder counts the lines and columns
//! of what it writes.

mod east_asian;
mod invalid;
mod page;
mod saved;
mod source;
mod utf8;
mod wide;

pub(crate) use self::{
    saved::{SavedText, SavedTextError},
    source::{BomRule, Decoding},
};
