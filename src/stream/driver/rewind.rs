//! Sources that can be read again.

use std::{
    fs::File,
    io::{self, Cursor, Seek, SeekFrom},
};

use super::{meter::Meter, source::Source, stamp::Stamp};
use crate::stream::error::Error;

pub(super) trait Rewind: Source {
    /// Goes back to the first byte.
    fn rewind(&mut self) -> Result<(), Error>;
}

impl Rewind for Cursor<&[u8]> {
    fn rewind(&mut self) -> Result<(), Error> {
        self.set_position(0);
        Ok(())
    }
}

/// A regular file from its current offset. At the end of each pass, it must not have changed.
pub(super) struct UnchangingFile<'a> {
    file: &'a File,
    start: u64,
    stamp: Stamp,
    meter: Meter<'a>,
}

impl<'a> UnchangingFile<'a> {
    pub(super) fn new(mut file: &'a File, meter: Meter<'a>) -> io::Result<UnchangingFile<'a>> {
        let start = file.stream_position()?;
        let stamp = Stamp::of(&file.metadata()?);
        Ok(UnchangingFile { file, start, stamp, meter })
    }
}

impl Source for UnchangingFile<'_> {
    fn read_some(&mut self, buffer: &mut [u8]) -> Result<usize, Error> {
        let len = self.meter.watch(self.file).read_some(buffer)?;
        if len == 0 && Stamp::of(&self.file.metadata().map_err(Error::Read)?) != self.stamp {
            return Err(Error::Changed);
        }
        Ok(len)
    }
}

impl Rewind for UnchangingFile<'_> {
    fn rewind(&mut self) -> Result<(), Error> {
        self.file.seek(SeekFrom::Start(self.start)).map_err(Error::Read)?;
        Ok(())
    }
}
