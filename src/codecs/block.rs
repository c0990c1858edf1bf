//! The size of a codec's unit of work.

/// Input bytes for each round of a codec's kernels, so that all of them work in the first-level
/// cache. It is a multiple of every kernel's stride.
pub(super) const BLOCK: usize = 6 * 1024;

/// The block of `bytes` that starts at `start`. The last is shorter.
pub(super) fn block_at(bytes: &[u8], start: usize) -> &[u8] {
    &bytes[start..bytes.len().min(start + BLOCK)]
}
