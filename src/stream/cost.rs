//! How much work a plan is, which decides how many threads are worth starting.

/// A stage's time for a byte of ordinary text, beside the time to read that byte from a cached file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cost {
    /// No more than the reading: a vector pass or two.
    Light,
    /// Several vector passes, or a look-up for a few of the bytes.
    Medium,
    /// A look-up for many of the bytes.
    Heavy,
}

impl Cost {
    /// The threads that this work can keep busy, beyond those that reading and writing do.
    pub(super) fn extra_threads(self) -> usize {
        match self {
            Cost::Light => 0,
            Cost::Medium => 2,
            Cost::Heavy => 6,
        }
    }
}
