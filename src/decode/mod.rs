//! Decoding each source to UTF-8.
//!
//! [`source`] is the only stage that reads a byte order mark. It hands the rest of a source to the
//! decoder of one scheme. While invalid bytes are a fault, a decoder counts the lines and columns
//! of what it writes.

pub(crate) mod invalid;
pub(crate) mod legacy;
pub(crate) mod saved;
pub(crate) mod stage;
pub(crate) mod tag;
pub(crate) mod unicode;

pub(crate) use self::{
    saved::{SavedText, SavedTextError},
    stage::{BomRule, Decoding},
};
