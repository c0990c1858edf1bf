//! Undoing what earlier programs have done to a text: mojibake, and escapes of three kinds.

mod ansi_codes;
mod entities;
mod escapes;
pub(crate) mod mojibake;
pub(crate) mod unicode_escapes;

pub(crate) use self::{
    ansi_codes::AnsiCodes,
    entities::Entities,
    escapes::{Parsed, Syntax, UnescapePlan, find_escapes},
    unicode_escapes::UnicodeEscapes,
};
