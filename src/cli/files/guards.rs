//! Seeing that a job is likely to damage the file that it replaces.

use std::{fs::File, io::Read, path::Path};

use crate::encoding::Mark;

/// Why a job should not replace its input at `path`: the file is UTF-16, or else the job's own
/// `hazard`, if it has one.
pub(crate) fn likely_damage(path: &Path, hazard: Option<&'static str>) -> Option<&'static str> {
    if is_utf16(path) {
        return Some("the file is UTF-16; convert it with `iconv -f UTF-16 -t UTF-8`");
    }
    hazard
}

/// A file that cannot be read is reported when the job reads it.
fn is_utf16(path: &Path) -> bool {
    let Ok(file) = File::open(path) else { return false };
    let mut start = Vec::new();
    let _ = file.take(Mark::MAX_LEN as u64).read_to_end(&mut start);
    Mark::starting(&start).is_some_and(Mark::is_utf16)
}
