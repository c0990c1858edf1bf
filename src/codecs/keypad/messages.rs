//! The messages of a keypad worksheet: one a line, of letters alone, with blanks around them.

use memchr::{memchr, memchr2};

use super::{
    key::Key,
    options::Options,
    presses::{LINE_END, PressWriter, SKIPPED, UNKNOWN, letter_code},
};
use crate::{
    codecs::{
        block::{BLOCK, block_at},
        separators::blank_len,
    },
    kernels::{self, Backend, ByteMap, ByteSet},
    stream::{Chunk, DataErrorKind, DataRemedy, Error, Output, Position, Problem},
};

pub(super) const EXPECTED_LETTER: &str = "a letter of the message";

#[derive(Clone)]
pub(super) struct Messages {
    writer: PressWriter,
    code_of_byte: ByteMap,
    line_end: ByteSet,
    /// Where the latest blanks start, if they follow a letter. Only a line end may come next.
    trailing_blanks: Option<Start>,
    codes: [u8; BLOCK],
}

/// Working out a position counts lines, so that waits until the chunk ends.
#[derive(Clone, Copy)]
enum Start {
    InThisChunk(usize),
    InEarlierChunk(Position),
}

impl Start {
    fn position(self, chunk: &Chunk<'_>) -> Position {
        match self {
            Start::InThisChunk(offset) => chunk.position(offset),
            Start::InEarlierChunk(position) => position,
        }
    }
}

/// What the check of a block has found.
struct Checked {
    /// It is more than the block's length if a blank straddles the end.
    valid_len: usize,
    /// What stands after the valid bytes.
    fault: Option<Error>,
}

impl Messages {
    pub(super) fn new(key: &Key) -> Messages {
        Messages {
            writer: PressWriter::new(&Options::new()),
            code_of_byte: ByteMap::new(|byte| match byte {
                b'\n' | b'\r' => LINE_END,
                _ => letter_code(key, byte).unwrap_or(UNKNOWN),
            }),
            line_end: ByteSet::new(|code| code == LINE_END),
            trailing_blanks: None,
            codes: [0; BLOCK],
        }
    }

    /// `fence` is a letter or an LF, so no blanks are open.
    pub(super) fn resume_after(&mut self, fence: u8) {
        self.writer.resume_after(self.code_of_byte.get(fence));
    }

    /// Writes the presses for `chunk`, from the offset `at`.
    pub(super) fn write(
        &mut self,
        chunk: &Chunk<'_>,
        mut at: usize,
        out: &mut Output<'_>,
    ) -> Result<(), Error> {
        while at < chunk.bytes.len() {
            let block = block_at(chunk.bytes, at);
            let codes = &mut self.codes[..block.len()];
            self.code_of_byte.apply_into(chunk.backend, block, codes);
            let Checked { valid_len, fault } = self.check(chunk, at, block.len());
            self.write_codes(chunk.backend, valid_len.min(block.len()), out)?;
            if let Some(fault) = fault {
                return Err(fault);
            }
            at += valid_len;
        }
        if let Some(start) = &mut self.trailing_blanks {
            *start = Start::InEarlierChunk(start.position(chunk));
        }
        if chunk.end.is_some() && self.writer.last_code() != LINE_END {
            out.put(b"\n")?;
        }
        Ok(())
    }

    /// Writes the first `len` codes.
    fn write_codes(
        &mut self,
        backend: Backend,
        mut len: usize,
        out: &mut Output<'_>,
    ) -> Result<(), Error> {
        if memchr2(SKIPPED, LINE_END, &self.codes[..len]).is_some() {
            len = self.writer.drop_untyped(backend, &mut self.codes[..len]);
            // Squeezing line ends removes blank lines, and the second half of each CRLF.
            let before = Some(self.writer.last_code());
            len = kernels::squeeze(backend, &self.line_end, before, &mut self.codes[..len]);
        }
        self.writer.write(backend, &self.codes[..len], out)
    }

    /// Checks the `len` codes of the block at `start`, and gives its blanks the code [`SKIPPED`].
    fn check(&mut self, chunk: &Chunk<'_>, start: usize, len: usize) -> Checked {
        let codes = &mut self.codes[..len];
        let mut at = 0;
        while at < len {
            if codes[at] != UNKNOWN {
                if let Some(blanks) = self.trailing_blanks.take()
                    && codes[at] != LINE_END
                {
                    let fault = space_in_message(blanks.position(chunk));
                    return Checked { valid_len: at, fault: Some(fault) };
                }
                at += memchr(UNKNOWN, &codes[at..]).unwrap_or(len - at);
                continue;
            }
            let Some(blank_len) = blank_len(&chunk.bytes[start + at..]) else {
                let fault = chunk.unexpected(start + at, EXPECTED_LETTER);
                return Checked { valid_len: at, fault: Some(fault) };
            };
            let code_before = codes[..at].last().copied().unwrap_or(self.writer.last_code());
            let follows_letter = !matches!(code_before, LINE_END | SKIPPED);
            if follows_letter && self.trailing_blanks.is_none() {
                self.trailing_blanks = Some(Start::InThisChunk(start + at));
            }
            codes[at..len.min(at + blank_len)].fill(SKIPPED);
            at += blank_len;
        }
        Checked { valid_len: at, fault: None }
    }
}

fn space_in_message(position: Position) -> Error {
    let message = "found a space in a message, expected only letters";
    let problem = Problem::new(DataErrorKind::Syntax, message);
    problem.with_remedy(DataRemedy::UseKeypadEncoder).at(position).into()
}
