//! Tests that need something of the machine.

/// Returns `is_there`. If `what` is missing, this says so plainly, or fails if `XLAT_TEST_STRICT` is set.
#[track_caller]
pub fn has(what: &str, is_there: bool) -> bool {
    if !is_there {
        assert!(std::env::var_os("XLAT_TEST_STRICT").is_none(), "a test needs {what}");
        let notice = format!("SKIPPED: a test needs {what}\n");
        std::io::Write::write_all(&mut std::io::stderr(), notice.as_bytes()).unwrap();
    }
    is_there
}
