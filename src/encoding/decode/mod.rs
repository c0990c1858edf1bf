//! Decoding each source to valid UTF-8.
//!
//! [`source`] looks at the first bytes, and hands the rest to the decoder of one scheme. While
//! invalid bytes are a fault, a decoder counts the lines and columns of what it writes.

mod east_asian;
mod invalid;
mod page;
mod source;
mod utf16;
mod utf8;

pub(crate) use self::source::Decoding;
pub(super) use self::utf16::Utf16Decoder;
