//! Presses to text. A table turns each byte into a class, and a kernel reads the runs.

use std::sync::Arc;

use super::{
    encode::len_before_lone_cr,
    key::{Key, Options},
};
use crate::{
    codecs::BLOCK,
    kernels::{Backend, ByteMap, Collapse, RunRule},
    stream::{
        Chunk, Cost, Cuts, DataErrorKind, End, Error, Fence, Output, Plan, Problem, Properties,
        Stage,
    },
};

// The classes 0 to 9 are the physical keys.
const LINE_END: u8 = 10;
const SEPARATOR: u8 = 11;
const UNKNOWN: u8 = 15;

/// The most letters on one key.
const LONGEST_RUN: usize = 4;

/// A block is a little longer than [`BLOCK`], so that it still fills whole vectors when an open run
/// at its end is left out.
const MAX_BLOCK: usize = BLOCK + LONGEST_RUN;

const PADDED_BLOCK: usize = MAX_BLOCK + 2 * Collapse::MARGIN;

pub(super) struct DecodePlan {
    key: Key,
    classes: ByteMap,
    collapse: Collapse,
}

impl DecodePlan {
    pub(super) fn new(key: &Key, options: &Options) -> DecodePlan {
        let classes = ByteMap::new(|byte| match byte {
            b'0'..=b'9' => byte - b'0',
            b'\n' => LINE_END,
            b'#' | b' ' | b'\t' | b'-' | b'|' | b',' | b'\r' => SEPARATOR,
            _ if options.separator.contains(&byte) => SEPARATOR,
            _ => UNKNOWN,
        });
        let collapse = Collapse::new(std::array::from_fn(|class| match class as u8 {
            0 => RunRule::Each(b' '),
            physical @ 1..=9 => match key.letters(physical) {
                [] => RunRule::Invalid,
                letters => RunRule::Counted { first: letters[0], longest: letters.len() as u8 },
            },
            LINE_END => RunRule::Each(b'\n'),
            SEPARATOR => RunRule::Silent,
            _ => RunRule::Invalid,
        }));
        DecodePlan { key: key.clone(), classes, collapse }
    }

    /// What is wrong with the byte at `at`, where decoding has stopped.
    fn diagnose(&self, chunk: &Chunk<'_>, at: usize) -> Error {
        let digit @ b'1'..=b'9' = chunk.bytes[at] else {
            return chunk.unexpected(at, "a digit, a separator or a line end");
        };
        let letters = self.key.letters(digit - b'0').len();
        let key = char::from(digit);
        let message = match letters {
            0 => format!("found '{key}', expected a key that has letters"),
            _ => format!(
                "found more than {letters} presses of '{key}', expected at most {letters}; \
                 letters of one key need a separator"
            ),
        };
        // This is the first press too many, so the run started that many bytes before.
        chunk.fault(at - letters, Problem::new(DataErrorKind::Token, message))
    }
}

impl Plan for DecodePlan {
    fn start(self: Arc<Self>) -> Box<dyn Stage> {
        let padded = [Collapse::PADDING; PADDED_BLOCK];
        Box::new(DecodeStage { plan: self, padded, line: Line::AtStart })
    }

    fn properties(&self) -> Properties {
        Properties {
            max_held: LONGEST_RUN,
            cuts: Cuts::BetweenCharsButNotInCrlf,
            wants_source_ends: true,
            ..Properties::new(1, Cost::Medium)
        }
    }

    fn fence(&self, byte: u8) -> Option<Fence> {
        match self.classes.get(byte) {
            LINE_END => Some(Fence::OutputEndsWith(b'\n')),
            SEPARATOR if byte.is_ascii() && byte != b'\r' => Some(Fence::OutputEndUnknown),
            _ => None,
        }
    }
}

#[derive(Clone)]
struct DecodeStage {
    plan: Arc<DecodePlan>,
    /// The classes of a block, between two margins.
    padded: [u8; PADDED_BLOCK],
    line: Line,
}

/// Where the input so far has stopped.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Line {
    AtStart,
    Inside,
    /// The end of a source has ended the line. Its LF is written only if more follows.
    EndedBySource,
}

impl Line {
    fn after(byte: u8) -> Line {
        if byte == b'\n' { Line::AtStart } else { Line::Inside }
    }
}

impl Stage for DecodeStage {
    fn transform(&mut self, chunk: Chunk<'_>, out: &mut Output<'_>) -> Result<usize, Error> {
        self.follow_lines(&chunk, out)?;
        let mut at = 0;
        loop {
            let rest = &chunk.bytes[at..];
            let mut len = rest.len().min(MAX_BLOCK);
            if len < rest.len() || chunk.may_continue() {
                len -= open_run_len(&rest[..len]);
            }
            if len == 0 {
                return Ok(at);
            }
            let block = &rest[..len_before_lone_cr(rest, len)];
            let valid_len = self.decode(chunk.backend, block, out)?;
            at += valid_len;
            if valid_len < len {
                return Err(self.plan.diagnose(&chunk, at));
            }
        }
    }

    fn reset(&mut self) {
        self.line = Line::AtStart;
    }

    fn needs_positions(&self) -> bool {
        true
    }

    fn fork(&self) -> Option<Box<dyn Stage>> {
        Some(Box::new(self.clone()))
    }

    fn resume_after(&mut self, fence: u8) {
        self.line = Line::after(fence);
    }
}

impl DecodeStage {
    /// Writes the LF between two sources, where the first has none at its end.
    fn follow_lines(&mut self, chunk: &Chunk<'_>, out: &mut Output<'_>) -> Result<(), Error> {
        if let Some(&last) = chunk.bytes.last() {
            if self.line == Line::EndedBySource {
                out.put(b"\n")?;
            }
            self.line = Line::after(last);
        }
        if chunk.end == Some(End::Source) && self.line == Line::Inside {
            self.line = Line::EndedBySource;
        }
        Ok(())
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
        margin.fill(Collapse::PADDING);
        self.plan.classes.apply_into(backend, block, classes);
        let advance = self.plan.collapse.apply(backend, padded, out.room(block.len())?);
        out.commit(advance.written);
        Ok(advance.read)
    }
}

/// The length of the run of presses that ends `bytes`, unless it is already too long.
fn open_run_len(bytes: &[u8]) -> usize {
    let Some(last @ b'1'..=b'9') = bytes.last() else { return 0 };
    let len = bytes.iter().rev().take(LONGEST_RUN + 1).take_while(|&byte| byte == last).count();
    if len > LONGEST_RUN { 0 } else { len }
}
