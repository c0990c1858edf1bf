//! The three substitution codecs, and the grammar that they share.
//!
//! A codec's stage follows the format from one token to the next, and hands each stretch of plain
//! text or digits to the kernels a block at a time.

pub mod digits;
pub mod keypad;
pub mod letters;
mod permutation;
mod worksheet;

/// Input bytes for each round of a codec's kernels, so that all of them work in the first-level
/// cache. It is a multiple of every kernel's stride.
const BLOCK: usize = 6 * 1024;

/// The block of `bytes` that starts at `start`. The last is shorter.
fn block_at(bytes: &[u8], start: usize) -> &[u8] {
    &bytes[start..bytes.len().min(start + BLOCK)]
}
