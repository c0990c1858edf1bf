//! Facts about characters: their numbers, classes, properties and escapes, UTF-8, and how to show
//! them.

pub(crate) mod ascii;
pub(crate) mod case;
pub(crate) mod cesu8;
pub(crate) mod class;
pub(crate) mod display;
pub(crate) mod escape;
pub(crate) mod lines;
pub(crate) mod normal;
pub(crate) mod special;
pub(crate) mod symbol;
pub(crate) mod utf8;
pub(crate) mod word;
