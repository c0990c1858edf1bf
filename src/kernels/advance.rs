//! The result of a kernel whose output is not as long as its input.

/// How far a kernel came in its input and its output.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Advance {
    /// Input bytes consumed.
    pub read: usize,
    /// Output bytes produced.
    pub written: usize,
}
