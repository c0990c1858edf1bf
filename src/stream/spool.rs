//! Keeping a stream for a second pass.

use std::{
    env,
    io::{self, Read, Seek, Write},
    path::PathBuf,
};

use tempfile::SpooledTempFile;

use crate::Error;

/// Beyond this, the bytes move to a file that has no name.
const IN_MEMORY: usize = 1024 * 1024;

pub(super) struct Spool {
    file: SpooledTempFile,
    dir: PathBuf,
}

impl Spool {
    pub(super) fn new() -> Spool {
        let dir = match env::var_os("TMPDIR").filter(|dir| !dir.is_empty()) {
            Some(dir) => PathBuf::from(dir),
            // `/tmp` may be memory.
            None if cfg!(unix) => PathBuf::from("/var/tmp"),
            None => env::temp_dir(),
        };
        Spool { file: tempfile::spooled_tempfile_in(IN_MEMORY, &dir), dir }
    }

    pub(super) fn keep(&mut self, bytes: &[u8]) -> Result<(), Error> {
        self.file.write_all(bytes).map_err(|source| self.error(source))
    }

    /// Gives `pass` all that was kept.
    pub(super) fn replay(
        mut self,
        pass: impl FnOnce(&mut dyn Read) -> Result<(), Error>,
    ) -> Result<(), Error> {
        match self.file.rewind().map_err(Error::Read).and_then(|()| pass(&mut self.file)) {
            Err(Error::Read(source)) => Err(self.error(source)),
            result => result,
        }
    }

    fn error(&self, source: io::Error) -> Error {
        Error::Spool { dir: self.dir.clone(), source }
    }
}
