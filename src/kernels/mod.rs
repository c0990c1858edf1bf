//! Loops over slices and tables. They know no format, stream or error.
//!
//! Each kernel is written once over [`fearless_simd`]'s vectors. The vector part handles whole
//! vectors and says how far it came; a scalar loop finishes from there, and is the whole of the
//! scalar back end. A validating kernel returns the length of the valid prefix.

mod backend;
mod collapse;
mod compact;
mod map;
mod pairs;
mod positions;
mod repeat;
mod set;
#[cfg(test)]
mod tests;
mod tokens;
mod vector;

pub use backend::{Backend, BackendError};
pub use collapse::{Collapse, Run};
pub use compact::{delete, squeeze};
pub use map::ByteMap;
pub use pairs::{PairTable, split_nibbles};
pub use positions::{Positions, copy_span};
pub use repeat::Repeat;
pub use set::ByteSet;
pub use tokens::Tokens;

/// The table of one byte shuffle: what each of the indices 0 to 15 becomes.
pub type Row = [u8; 16];

/// How far a kernel came in its input and its output.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Advance {
    /// Input bytes consumed.
    pub read: usize,
    /// Output bytes produced.
    pub written: usize,
}
