//! How much a test tries. `cargo test` tries enough to run every path, and `.ci/full` much more.

/// `full` if `XLAT_TEST_FULL` is set, and else `quick`.
pub fn quick_or_full<T>(quick: T, full: T) -> T {
    if std::env::var_os("XLAT_TEST_FULL").is_some() { full } else { quick }
}
