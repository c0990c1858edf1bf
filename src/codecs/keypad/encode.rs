//! Text to presses. A table turns each byte into a code, and a kernel expands the codes.

use memchr::memchr2;

use super::{Key, Options, find_lone_cr};
use crate::{
    Backend, Error,
    codecs::BLOCK,
    kernels::{self, ByteMap, ByteSet, Repeat, Row},
    stream::{Chunk, Output, Transform},
};

/// The classes of the codes are the ten physical keys, and this.
const LINE_END_CLASS: u8 = 10;

pub(super) const LINE_END: u8 = Repeat::code(LINE_END_CLASS, 1);
/// The code of a byte that is dropped, if it stands where it may.
pub(super) const SKIPPED: u8 = 0xFE;
/// The code of a byte that cannot be typed.
pub(super) const UNKNOWN: u8 = 0xFF;

/// The code of `byte`, if it is a letter.
pub(super) fn letter_code(key: &Key, byte: u8) -> Option<u8> {
    (1..=9).find_map(|physical| {
        let place = key.letters(physical).iter().position(|&l| l == byte.to_ascii_lowercase())?;
        Some(Repeat::code(physical, place as u8 + 1))
    })
}

/// Writes the presses for codes.
#[derive(Clone)]
pub(super) struct Typist {
    repeat: Repeat,
    untyped: ByteSet,
    /// The last code written.
    pub(super) last: u8,
}

impl Typist {
    pub(super) fn new(options: &Options) -> Typist {
        // Keys of one group need a separator. A line end is in no group, on either side.
        let groups = |none: u8| -> Row {
            std::array::from_fn(|class| match class as u8 {
                LINE_END_CLASS => none,
                _ if options.separate_all => 0,
                physical => physical,
            })
        };
        let symbols = *b"0123456789\n.....";
        Typist {
            repeat: Repeat::new(symbols, groups(0xFE), groups(0xFF), &options.separator),
            untyped: ByteSet::new(|code| code >= SKIPPED),
            last: LINE_END,
        }
    }

    /// Removes [`SKIPPED`] and [`UNKNOWN`], and returns the new length.
    pub(super) fn drop_untyped(&self, backend: Backend, codes: &mut [u8]) -> usize {
        kernels::delete(backend, &self.untyped, codes)
    }

    pub(super) fn write(
        &mut self,
        backend: Backend,
        codes: &[u8],
        out: &mut Output<'_>,
    ) -> Result<(), Error> {
        let room = out.room(Repeat::room(codes.len()))?;
        let written = self.repeat.expand(backend, self.last, codes, room);
        out.commit(written);
        self.last = codes.last().copied().unwrap_or(self.last);
        Ok(())
    }
}

#[derive(Clone)]
pub(super) struct Encoder {
    typist: Typist,
    code: ByteMap,
    drop_unknown: bool,
    codes: [u8; BLOCK],
}

impl Encoder {
    pub(super) fn new(key: &Key, options: &Options) -> Encoder {
        let code = ByteMap::new(|byte| match byte {
            b' ' => Repeat::code(0, 1),
            b'\n' => LINE_END,
            b'\r' => SKIPPED,
            _ => letter_code(key, byte).unwrap_or(UNKNOWN),
        });
        let typist = Typist::new(options);
        Encoder { typist, code, drop_unknown: options.drop_unknown, codes: [0; BLOCK] }
    }
}

impl Transform for Encoder {
    fn step(&mut self, chunk: Chunk<'_>, out: &mut Output<'_>) -> Result<usize, Error> {
        for (start, block) in (0..).step_by(BLOCK).zip(chunk.bytes.chunks(BLOCK)) {
            let codes = &mut self.codes[..block.len()];
            codes.copy_from_slice(block);
            self.code.apply(chunk.backend, codes);
            let (mut valid, mut len) = (block.len(), block.len());
            if memchr2(SKIPPED, UNKNOWN, codes).is_some() {
                if !self.drop_unknown {
                    valid = memchr::memchr(UNKNOWN, codes).unwrap_or(valid);
                    valid = find_lone_cr(&chunk.bytes[start..], valid).unwrap_or(valid);
                }
                len = self.typist.drop_untyped(chunk.backend, &mut codes[..valid]);
            }
            self.typist.write(chunk.backend, &codes[..len], out)?;
            if valid < block.len() {
                let expected = "a letter, a space or a line end; --drop-unknown skips the rest";
                return Err(chunk.unexpected(start + valid, expected));
            }
        }
        Ok(chunk.bytes.len())
    }

    fn can_fail(&self) -> bool {
        !self.drop_unknown
    }

    fn is_fence(&self, byte: u8) -> bool {
        byte == b'\n'
    }
}
