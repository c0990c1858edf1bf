//! Presses to text. A table turns each byte into a class, and a kernel reads the runs.

use super::{Key, find_lone_cr};
use crate::{
    Backend, DataErrorKind, Error,
    codecs::BLOCK,
    error::Problem,
    kernels::{ByteMap, Collapse, Run},
    stream::{Chunk, Output, Transform},
};

// The classes 0 to 9 are the physical keys.
const LINE_END: u8 = 10;
const SEPARATOR: u8 = 11;
const UNKNOWN: u8 = 15;

/// The most letters on one key.
const LONGEST_RUN: usize = 4;

#[derive(Clone)]
pub(super) struct Decoder {
    key: Key,
    class: ByteMap,
    collapse: Collapse,
    padded: [u8; BLOCK + 2 * Collapse::MARGIN],
    line: Line,
}

/// Where the input so far has stopped.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Line {
    AtStart,
    Inside,
    /// The end of a file ended the line. Its LF is written only if more follows.
    EndedByFile,
}

impl Decoder {
    pub(super) fn new(key: &Key, separator: &[u8]) -> Decoder {
        let class = ByteMap::new(|byte| match byte {
            b'0'..=b'9' => byte - b'0',
            b'\n' => LINE_END,
            b'#' | b' ' | b'\t' | b'-' | b'|' | b',' | b'\r' => SEPARATOR,
            _ if separator.contains(&byte) => SEPARATOR,
            _ => UNKNOWN,
        });
        let collapse = Collapse::new(std::array::from_fn(|class| match class as u8 {
            0 => Run::Each(b' '),
            physical @ 1..=9 => match key.letters(physical) {
                [] => Run::Invalid,
                letters => Run::Counted { first: letters[0], longest: letters.len() as u8 },
            },
            LINE_END => Run::Each(b'\n'),
            SEPARATOR => Run::Silent,
            _ => Run::Invalid,
        }));
        let padded = [Collapse::PADDING; BLOCK + 2 * Collapse::MARGIN];
        Decoder { key: key.clone(), class, collapse, padded, line: Line::AtStart }
    }

    /// Decodes `block`, which holds whole runs, and returns the length of its valid prefix.
    fn decode(
        &mut self,
        backend: Backend,
        block: &[u8],
        out: &mut Output<'_>,
    ) -> Result<usize, Error> {
        let padded = &mut self.padded[..block.len() + 2 * Collapse::MARGIN];
        let (classes, margin) = padded[Collapse::MARGIN..].split_at_mut(block.len());
        classes.copy_from_slice(block);
        margin.fill(Collapse::PADDING);
        self.class.apply(backend, classes);
        let advance = self.collapse.apply(backend, padded, out.room(block.len())?);
        out.commit(advance.written);
        Ok(advance.read)
    }

    fn diagnose(&self, chunk: &Chunk<'_>, at: usize) -> Error {
        let digit @ b'1'..=b'9' = chunk.bytes[at] else {
            return chunk.unexpected(at, "a digit, a separator or a line end");
        };
        let (key, letters) = (char::from(digit), self.key.letters(digit - b'0').len());
        let message = match letters {
            0 => format!("found '{key}', expected a key that has letters"),
            _ => format!(
                "found more than {letters} presses of '{key}', expected at most {letters}; \
                 letters of one key need a separator"
            ),
        };
        chunk.fault(at - letters, Problem::new(DataErrorKind::Token, message))
    }
}

/// The length of the run of presses that ends `bytes`, unless it is already too long.
fn open_run_len(bytes: &[u8]) -> usize {
    let Some(last @ b'1'..=b'9') = bytes.last() else { return 0 };
    let len = bytes.iter().rev().take(LONGEST_RUN + 1).take_while(|&byte| byte == last).count();
    if len > LONGEST_RUN { 0 } else { len }
}

impl Transform for Decoder {
    fn step(&mut self, chunk: Chunk<'_>, out: &mut Output<'_>) -> Result<usize, Error> {
        if let Some(&last) = chunk.bytes.last() {
            if self.line == Line::EndedByFile {
                out.put(b"\n")?;
            }
            self.line = if last == b'\n' { Line::AtStart } else { Line::Inside };
        }
        if chunk.last && self.line == Line::Inside {
            self.line = Line::EndedByFile;
        }
        let mut at = 0;
        loop {
            let rest = &chunk.bytes[at..];
            let mut len = rest.len().min(BLOCK);
            if len < rest.len() || !chunk.last {
                len -= open_run_len(&rest[..len]);
            }
            if len == 0 {
                return Ok(at);
            }
            let valid =
                self.decode(chunk.backend, &rest[..find_lone_cr(rest, len).unwrap_or(len)], out)?;
            at += valid;
            if valid < len {
                return Err(self.diagnose(&chunk, at));
            }
        }
    }

    fn can_fail(&self) -> bool {
        true
    }

    fn is_fence(&self, byte: u8) -> bool {
        byte == b'\n'
    }
}
