//! Compressed files. A *packer* is one of their formats, and what it holds is their *text*.

mod blocks;
mod decoder;
pub(super) mod pack;
pub(super) mod packer;
pub(super) mod unpack;
