//! Text to ciphertext: drop all but the letters, look their numbers up, and write the digits.

use memchr::memchr;

use super::Key;
use crate::{
    Backend, Error,
    codecs::BLOCK,
    kernels::{self, ByteMap, ByteSet, Row},
    stream::{Chunk, Output, Transform},
};

/// What becomes one ciphertext.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Unit {
    Input,
    Line,
}

/// The code of a line end. A letter's code has its two decimal digits as nibbles.
const LINE_END: u8 = 0xFF;

#[derive(Clone)]
pub(super) struct Encoder {
    key: Key,
    unit: Unit,
    dropped: ByteSet,
    code: ByteMap,
    /// Whether the key has been written, and its newline has not.
    in_ciphertext: bool,
}

impl Encoder {
    pub(super) fn new(key: Key, unit: Unit) -> Encoder {
        let is_kept =
            |byte: u8| byte.is_ascii_alphabetic() || (unit == Unit::Line && byte == b'\n');
        let code =
            ByteMap::new(|byte| key.encode(byte).map_or(LINE_END, |n| ((n / 10) << 4) | (n % 10)));
        let dropped = ByteSet::new(|byte| !is_kept(byte));
        Encoder { key, unit, dropped, code, in_ciphertext: false }
    }

    pub(super) fn encode(
        &mut self,
        backend: Backend,
        bytes: &mut [u8],
        last: bool,
        out: &mut Output<'_>,
    ) -> Result<(), Error> {
        for block in bytes.chunks_mut(BLOCK) {
            let ends_line = self.unit == Unit::Line && block.ends_with(b"\n");
            let len = kernels::delete(backend, &self.dropped, block);
            self.code.apply(backend, &mut block[..len]);
            let mut codes = &block[..len];
            while self.unit == Unit::Line
                && let Some(end) = memchr(LINE_END, codes)
            {
                self.write(backend, &codes[..end], out)?;
                self.end_ciphertext(out)?;
                codes = &codes[end + 1..];
            }
            if !ends_line {
                self.write(backend, codes, out)?;
            }
        }
        if last && (self.in_ciphertext || self.unit == Unit::Input) {
            self.write(backend, &[], out)?;
            self.end_ciphertext(out)?;
        }
        Ok(())
    }

    fn write(&mut self, backend: Backend, codes: &[u8], out: &mut Output<'_>) -> Result<(), Error> {
        const DIGITS: Row = *b"0123456789......";
        if !std::mem::replace(&mut self.in_ciphertext, true) {
            out.put(&self.key.0)?;
        }
        kernels::split_nibbles(backend, &DIGITS, &DIGITS, codes, out.room(2 * codes.len())?);
        out.commit(2 * codes.len());
        Ok(())
    }

    fn end_ciphertext(&mut self, out: &mut Output<'_>) -> Result<(), Error> {
        self.in_ciphertext = false;
        out.put(b"\n")
    }
}

impl Transform for Encoder {
    fn step(&mut self, chunk: Chunk<'_>, out: &mut Output<'_>) -> Result<usize, Error> {
        self.encode(chunk.backend, chunk.bytes, chunk.last, out)?;
        Ok(chunk.bytes.len())
    }

    fn is_fence(&self, byte: u8) -> bool {
        self.unit == Unit::Line && byte == b'\n'
    }
}
