//! Compressed files. A *packer* is one of their formats, and what it holds is their *text*.

mod blocks;
mod decoder;
pub(crate) mod pack;
pub(crate) mod packer;
pub(crate) mod unpack;
