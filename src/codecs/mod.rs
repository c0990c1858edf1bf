//! The three substitution codecs, and the grammar that they share.
//!
//! A codec's stage follows the format from one token to the next, and hands each stretch of plain
//! text or digits to the kernels a block at a time.

mod block;
pub mod digits;
pub mod keypad;
pub mod letters;
mod permutation;
mod random;
mod separators;
mod title;
