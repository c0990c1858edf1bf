//! What the driver reads from.

use std::io::{ErrorKind, Read};

use crate::stream::error::Error;

/// Like [`Read`], with errors that say which part of the run has failed.
pub(in crate::stream) trait Source {
    /// Reads once. A length of 0 is the end.
    fn read_some(&mut self, buffer: &mut [u8]) -> Result<usize, Error>;
}

impl<R: Read + ?Sized> Source for R {
    fn read_some(&mut self, buffer: &mut [u8]) -> Result<usize, Error> {
        loop {
            match self.read(buffer) {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                result => return result.map_err(Error::Read),
            }
        }
    }
}
