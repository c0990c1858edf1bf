//! The three substitution codecs, and the grammar that they share.

pub mod digits;
mod key;
pub mod keypad;
pub mod letters;
mod random;
mod title;

/// Input bytes for each round of a codec's passes, so that all of them work in the first-level
/// cache. It is a multiple of every kernel's stride.
const BLOCK: usize = 6 * 1024;

/// The length of the blank or line end that starts `bytes`.
fn white_space_len(bytes: &[u8]) -> Option<usize> {
    match bytes {
        [b'\n' | b'\r', ..] => Some(1),
        _ => crate::text::blank_len(bytes),
    }
}

/// The length of the separator that starts `bytes`: what may stand between a key's symbols.
fn separator_len(bytes: &[u8]) -> Option<usize> {
    match bytes {
        [b',' | b';', ..] => Some(1),
        _ => white_space_len(bytes),
    }
}
