//! The encodings: their names and tables, and writing text in them.

mod bom;
mod ebcdic;
mod encode;
mod name;
mod page;
mod policy;
pub(crate) mod tag;

pub(crate) use self::{
    bom::Bom,
    encode::{encode, with_bom},
    name::Scheme,
    page::Page,
    policy::OnInvalid,
};
pub use self::{
    name::{Encoding, UnknownEncodingError},
    policy::{Invalid, Unmappable},
};
