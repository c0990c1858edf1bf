//! Sources that can be read again.

use std::io::Cursor;

use super::source::Source;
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
