//! A file that is read more than once, and must stay the same meanwhile.

use std::{
    fs::File,
    io::{Seek, SeekFrom},
};

use super::stamp::Stamp;
use crate::stream::error::Error;

pub(super) struct UnchangingFile<'a> {
    file: &'a File,
    /// The offset that it had.
    start: u64,
    stamp: Stamp,
}

impl<'a> UnchangingFile<'a> {
    pub(super) fn new(mut file: &'a File) -> Result<UnchangingFile<'a>, Error> {
        let start = file.stream_position().map_err(Error::Read)?;
        Ok(UnchangingFile { file, start, stamp: stamp_of(file)? })
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        if stamp_of(self.file)? == self.stamp { Ok(()) } else { Err(Error::Changed) }
    }

    pub(super) fn rewind(&self) -> Result<(), Error> {
        let mut file = self.file;
        file.seek(SeekFrom::Start(self.start)).map_err(Error::Read)?;
        Ok(())
    }
}

fn stamp_of(file: &File) -> Result<Stamp, Error> {
    Ok(Stamp::of(&file.metadata().map_err(Error::Read)?))
}
