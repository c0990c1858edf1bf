//! The encodings: their names and tables, and writing text in them.

pub(crate) mod code_page;
pub(crate) mod encode;
pub(crate) mod table;

pub(crate) use self::{
    code_page::CodePage,
    encode::{encoder, with_bom},
    table::{Bom, Scheme},
};
pub use self::{
    encode::Unmappable,
    table::{Encoding, UnknownEncodingError},
};
