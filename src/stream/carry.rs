//! Keeping the last bytes of a stream until more come, such as those that a stage has not consumed.

use super::error::Error;

/// The held bytes: half a pair, a cut character, the start of a key.
pub(super) struct Carry {
    held: Vec<u8>,
    max_held: usize,
}

impl Carry {
    pub(super) fn new(max_held: usize) -> Carry {
        Carry { held: Vec::with_capacity(2 * max_held), max_held }
    }

    pub(super) fn len(&self) -> usize {
        self.held.len()
    }

    pub(super) fn clear(&mut self) {
        self.held.clear();
    }

    /// Gives `consume` the held bytes followed by `bytes`, and holds what it leaves.
    ///
    /// Only a few of `bytes` are copied to join the held ones, and the rest are consumed where they
    /// are. With `ab` held, a limit of 2 and `cdefg` to come, `consume` first gets `abcd`. If it
    /// leaves the `d`, it then gets `defg`.
    pub(super) fn push(
        &mut self,
        mut bytes: &mut [u8],
        mut consume: impl FnMut(&mut [u8]) -> Result<usize, Error>,
    ) -> Result<(), Error> {
        if !self.held.is_empty() {
            let copied = bytes.len().min(self.max_held);
            self.held.extend_from_slice(&bytes[..copied]);
            let consumed = consume(&mut self.held)?;
            let left = self.held.len() - consumed;
            debug_assert!(left <= self.max_held);
            if copied == bytes.len() {
                self.held.drain(..consumed);
                return Ok(());
            }
            self.held.clear();
            bytes = &mut bytes[copied - left..];
        }
        let consumed = consume(bytes)?;
        debug_assert!(bytes.len() - consumed <= self.max_held);
        self.held.extend_from_slice(&bytes[consumed..]);
        Ok(())
    }

    /// Gives `consume` the held bytes, all of which it must take.
    pub(super) fn empty_into(
        &mut self,
        consume: impl FnOnce(&mut [u8]) -> Result<usize, Error>,
    ) -> Result<(), Error> {
        let consumed = consume(&mut self.held)?;
        debug_assert_eq!(consumed, self.held.len());
        self.held.clear();
        Ok(())
    }
}

/// Makes `end` the last `max_len` bytes of a stream that has gone on with `bytes`.
pub(crate) fn keep_last(end: &mut Vec<u8>, bytes: &[u8], max_len: usize) {
    end.extend_from_slice(&bytes[bytes.len().saturating_sub(max_len)..]);
    end.drain(..end.len().saturating_sub(max_len));
}
