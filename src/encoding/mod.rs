//! From the bytes of a source to UTF-8. Nothing else knows a byte order mark.

mod decoder;
mod mark;
mod whole;

#[cfg(feature = "cli")]
pub(crate) use self::mark::Mark;
pub(crate) use self::{
    decoder::Decoder,
    whole::{WholeTextError, read_whole_text},
};
