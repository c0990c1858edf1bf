//! The encodings: their names and tables, and writing text in them.

mod code_page;
mod ebcdic;
mod encode;
mod repertoire;
mod table;

pub(crate) use self::{
    code_page::{CodePage, windows_1252_for_control},
    encode::{encoder, substituter, with_bom},
    repertoire::Repertoire,
    table::{Bom, Scheme},
};
pub use self::{
    encode::Unmappable,
    table::{Encoding, UnknownEncodingError},
};
