//! Converting between encodings, and cleaning up Unicode text, in one pass.
//!
//! A [`Text`] decodes its input, runs its [`Step`]s in order, and encodes the result.
//!
//! ```
//! use xlat::text::{Step, Text};
//!
//! let text = Text::new().decode_from("cp1252".parse()?).step(Step::Lf).step(Step::Upper);
//! assert_eq!(text.compile()?.apply(b"Stra\xDFe\r\n")?, b"STRASSE\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub(crate) mod command;
mod edits;
mod step;

pub use self::{
    command::{Text, TextError, TextErrorKind},
    step::Step,
};
pub use crate::{
    decode::Invalid,
    encoding::{Encoding, UnknownEncodingError, Unmappable},
};
