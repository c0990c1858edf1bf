//! Deleting, mapping and squeezing the characters of UTF-8.
//!
//! A vector scan finds the bytes that start a symbol which needs a look. What lies between them
//! is copied, and its ASCII is mapped, deleted and squeezed by the byte kernels. What a symbol
//! becomes is worked out from the rules when it is first met, and cached under its raw bytes. So
//! no class is ever expanded, and common characters are never decoded.

mod cache;
mod compile;
mod entry;
mod plan;
mod rules;
mod stage;
mod tables;

pub(crate) use self::{
    compile::compile,
    rules::{Mapping, Rules, Target},
};
