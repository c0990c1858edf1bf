//! Keeping a stream for a second pass.

use std::{
    env,
    io::{self, Seek, Write},
    path::PathBuf,
};

use tempfile::SpooledTempFile;

use super::{rewind::Rewind, source::Source};
use crate::stream::error::Error;

/// Beyond this, the bytes move to a file that has no name.
const IN_MEMORY: usize = 1024 * 1024;

pub(in crate::stream) struct Spool {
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

    fn error(&self, source: io::Error) -> Error {
        Error::Spool { dir: self.dir.clone(), source }
    }
}

impl Source for Spool {
    fn read_some(&mut self, buffer: &mut [u8]) -> Result<usize, Error> {
        match self.file.read_some(buffer) {
            Err(Error::Read(source)) => Err(self.error(source)),
            result => result,
        }
    }
}

impl Rewind for Spool {
    fn rewind(&mut self) -> Result<(), Error> {
        self.file.rewind().map_err(|source| self.error(source))
    }
}
