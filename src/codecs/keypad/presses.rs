//! Writing presses. A table turns each byte into a *code*, and a kernel expands the codes.
//!
//! A code says which physical key is pressed, and how often.

use super::{key::Key, options::Options};
use crate::{
    kernels::{self, Backend, ByteSet, NibbleTable, Repeat},
    stream::{Error, Fence, Output},
};

/// The classes of the codes are the ten physical keys, and this.
const LINE_END_CLASS: u8 = 10;

/// What each class is written as.
const SYMBOLS: NibbleTable = *b"0123456789\n.....";

pub(super) const SPACE: u8 = Repeat::code(0, 1);
pub(super) const LINE_END: u8 = Repeat::code(LINE_END_CLASS, 1);
/// The code of a byte that is dropped, if it stands where it may.
pub(super) const SKIPPED: u8 = 0xFE;
/// The code of a byte that cannot be typed.
pub(super) const UNKNOWN: u8 = 0xFF;

/// The code of `byte`, if it is a letter.
pub(super) fn letter_code(key: &Key, byte: u8) -> Option<u8> {
    let letter = byte.to_ascii_lowercase();
    (1..=9).find_map(|physical| {
        let place = key.letters(physical).iter().position(|&other| other == letter)?;
        Some(Repeat::code(physical, place as u8 + 1))
    })
}

/// The presses of a code depend on nothing but the code before it. So each that is typed is a fence.
pub(super) fn fence_for(code: u8) -> Option<Fence> {
    match code {
        SKIPPED | UNKNOWN => None,
        LINE_END => Some(Fence::OutputEndsWith(b'\n')),
        _ => Some(Fence::OutputEndUnknown),
    }
}

#[derive(Clone)]
pub(super) struct PressWriter {
    repeat: Repeat,
    untyped: ByteSet,
    last_code: u8,
}

impl PressWriter {
    pub(super) fn new(options: &Options) -> PressWriter {
        // A separator stands between two keys of one group.
        let mut trailing: NibbleTable = std::array::from_fn(|physical| physical as u8);
        if options.separate_all {
            trailing.fill(0);
        }
        let mut leading = trailing;
        // A line end shares a group with nothing, not even with another line end.
        trailing[usize::from(LINE_END_CLASS)] = 0xFE;
        leading[usize::from(LINE_END_CLASS)] = 0xFF;
        PressWriter {
            repeat: Repeat::new(SYMBOLS, trailing, leading, &options.separator),
            untyped: ByteSet::new(|code| matches!(code, SKIPPED | UNKNOWN)),
            last_code: LINE_END,
        }
    }

    pub(super) fn reset(&mut self) {
        self.last_code = LINE_END;
    }

    pub(super) fn resume_after(&mut self, code: u8) {
        self.last_code = code;
    }

    /// The last code written. Before the first, it is [`LINE_END`].
    pub(super) fn last_code(&self) -> u8 {
        self.last_code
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
        let Some(&last_code) = codes.last() else { return Ok(()) };
        let room = out.room(Repeat::room(codes.len()))?;
        let written = self.repeat.expand(backend, self.last_code, codes, room);
        out.commit(written);
        self.last_code = last_code;
        Ok(())
    }
}
