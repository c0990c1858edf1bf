//! Plans that any grammar may use: on bytes, on characters and on strings.

pub(crate) mod bytes;
pub(crate) mod chars;
pub(crate) mod strings;
