//! Where a stage's output goes.

use super::{error::Error, position::Origin};

/// The next stage of a chain, or what stands after the last one.
pub(super) trait Sink {
    /// Takes all of `bytes`. It may overwrite them, so that the next stage can work in place.
    fn push(&mut self, bytes: &mut [u8]) -> Result<(), Error>;

    /// Learns, before a source's first byte, that it comes decoded.
    fn set_origin(&mut self, _origin: Origin) {}

    /// Passes on whatever it has buffered.
    fn flush(&mut self) -> Result<(), Error> {
        Ok(())
    }
}

impl Sink for Vec<u8> {
    fn push(&mut self, bytes: &mut [u8]) -> Result<(), Error> {
        self.extend_from_slice(bytes);
        Ok(())
    }
}
