//! Decoding each source to UTF-8.
//!
//! One [`stage`] reads the byte order mark (BOM), and hands the rest of the source to the decoder
//! for its encoding. While invalid bytes are a fault, a decoder counts the lines and columns of
//! what it writes.

mod code_page;
pub(crate) mod declaration;
mod east_asian;
pub(crate) mod invalid;
pub(crate) mod mixed;
mod saved;
pub(crate) mod stage;
pub(crate) mod tag;
mod unicode;

pub use self::invalid::Invalid;
pub(crate) use self::{
    declaration::DeclarationRule,
    invalid::OnInvalid,
    saved::{SavedText, SavedTextError},
    stage::{BomRule, Decoding},
};
