//! What `--force` lets pass when a file is replaced.

use std::{fs::File, io};

use anyhow::{Result, bail};

use crate::cli::{report, sys};

/// What to do where replacing a file may do harm.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Force {
    Refuse,
    ReplaceAnyway,
}

impl Force {
    /// Refuses to go on without `what` of the original, unless forced.
    pub(super) fn check_kept(self, what: &str, copied: io::Result<()>) -> Result<()> {
        if let Err(error) = copied
            && self == Force::Refuse
        {
            let reason = report::os_reason(&error);
            bail!("the file's {what} cannot be kept ({reason}); --force replaces it anyway");
        }
        Ok(())
    }

    /// Syncs `file`. If its file system cannot, that is refused, unless forced.
    pub(super) fn sync(self, file: &File) -> Result<()> {
        match sys::sync(file) {
            Err(error) if error.kind() != io::ErrorKind::Unsupported => Err(error.into()),
            Err(_) if self == Force::Refuse => bail!(
                "the file system has no sync, so a crash could lose both the old and the new; \
                 --force replaces it anyway"
            ),
            Ok(()) | Err(_) => Ok(()),
        }
    }
}
