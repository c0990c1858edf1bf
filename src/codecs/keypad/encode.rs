//! Lines of text to presses. A table turns each byte into a *code*, which says what physical key is
//! pressed how often, and a kernel expands the codes.

use std::sync::Arc;

use memchr::{memchr, memchr_iter, memchr2};

use super::key::{Key, Options};
use crate::{
    codecs::{BLOCK, block_at},
    kernels::{self, Backend, ByteMap, ByteSet, NibbleTable, Repeat},
    stream::{Chunk, Cost, Cuts, Error, Fence, Output, Plan, Problem, Properties, Stage},
};

pub(super) struct EncodePlan {
    codes: ByteMap,
    /// Each stage starts with a copy.
    writer: PressWriter,
    unknown: Unknown,
}

/// What becomes of a character that cannot be typed.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Unknown {
    Refuse,
    Drop,
}

impl EncodePlan {
    pub(super) fn new(key: &Key, options: &Options) -> EncodePlan {
        let codes = ByteMap::new(|byte| match byte {
            b' ' => SPACE,
            b'\n' => LINE_END,
            b'\r' => SKIPPED,
            _ => letter_code(key, byte).unwrap_or(UNKNOWN),
        });
        let unknown = if options.drop_unknown { Unknown::Drop } else { Unknown::Refuse };
        EncodePlan { codes, writer: PressWriter::new(options), unknown }
    }
}

impl Plan for EncodePlan {
    fn start(self: Arc<Self>) -> Box<dyn Stage> {
        Box::new(EncodeStage { writer: self.writer.clone(), codes: [0; BLOCK], plan: self })
    }

    fn properties(&self) -> Properties {
        Properties {
            cuts: if self.unknown == Unknown::Refuse {
                Cuts::BetweenCharsButNotInCrlf
            } else {
                Cuts::Anywhere
            },
            ..Properties::new(Repeat::MAX_LEN, Cost::Medium)
        }
    }

    fn fence(&self, byte: u8) -> Option<Fence> {
        fence_for(self.codes.get(byte))
    }
}

#[derive(Clone)]
struct EncodeStage {
    plan: Arc<EncodePlan>,
    writer: PressWriter,
    codes: [u8; BLOCK],
}

impl Stage for EncodeStage {
    fn transform(&mut self, chunk: Chunk<'_>, out: &mut Output<'_>) -> Result<usize, Error> {
        for start in (0..chunk.bytes.len()).step_by(BLOCK) {
            let block = block_at(chunk.bytes, start);
            let mut codes = &mut self.codes[..block.len()];
            self.plan.codes.apply_into(chunk.backend, block, codes);
            let mut valid_len = block.len();
            if memchr2(SKIPPED, UNKNOWN, codes).is_some() {
                if self.plan.unknown == Unknown::Refuse {
                    let known_len = memchr(UNKNOWN, codes).unwrap_or(block.len());
                    valid_len = len_before_lone_cr(&chunk.bytes[start..], known_len);
                }
                let typed_len = self.writer.drop_untyped(chunk.backend, &mut codes[..valid_len]);
                codes = &mut codes[..typed_len];
            }
            self.writer.write(chunk.backend, codes, out)?;
            if valid_len < block.len() {
                return Err(cannot_type(&chunk, start + valid_len));
            }
        }
        Ok(chunk.bytes.len())
    }

    fn reset(&mut self) {
        self.writer.reset();
    }

    fn needs_positions(&self) -> bool {
        self.plan.unknown == Unknown::Refuse
    }

    fn fork(&self) -> Option<Box<dyn Stage>> {
        Some(Box::new(self.clone()))
    }

    fn resume_after(&mut self, fence: u8) {
        self.writer.resume_after(self.plan.codes.get(fence));
    }
}

/// The remedy of leaving out what cannot be typed.
pub(crate) enum DropUnknown {}

fn cannot_type(chunk: &Chunk<'_>, at: usize) -> Error {
    let problem = Problem::unexpected(&chunk.bytes[at..], "a letter, a space or a line end");
    chunk.fault(at, problem.with_remedy::<DropUnknown>())
}

/// The classes of the codes are the ten physical keys, and this.
const LINE_END_CLASS: u8 = 10;

/// What each class is written as.
const SYMBOLS: NibbleTable = *b"0123456789\n.....";

const SPACE: u8 = Repeat::code(0, 1);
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

/// The presses of a code depend on nothing but the code before it. So each that is typed is a
/// fence.
fn fence_for(code: u8) -> Option<Fence> {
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

    fn reset(&mut self) {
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

/// The length of `text[..len]` up to its first CR that no LF follows in `text`. The keypad's verbs
/// take a CR only as the first half of a CRLF.
pub(super) fn len_before_lone_cr(text: &[u8], len: usize) -> usize {
    let mut crs = memchr_iter(b'\r', &text[..len]);
    crs.find(|cr| text.get(cr + 1) != Some(&b'\n')).unwrap_or(len)
}
