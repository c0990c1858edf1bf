//! From the bytes of a source to UTF-8, and back. Nothing else knows a byte order mark.

mod by_mark;
mod decode;
mod ebcdic;
mod encode;
mod mark;
mod name;
mod packed;
mod page;
mod policy;
mod saved;
mod start;
pub(crate) mod tag;

pub(crate) use self::{
    by_mark::Decoder,
    decode::Decoding,
    encode::{encode, with_mark},
    policy::OnInvalid,
    saved::{SavedText, SavedTextError},
    start::Start,
};
#[cfg(feature = "cli")]
pub(crate) use self::{mark::Mark, packed::format_starting as packed_format};
pub use self::{
    name::{Encoding, UnknownEncodingError},
    policy::{Invalid, Unmappable},
};
