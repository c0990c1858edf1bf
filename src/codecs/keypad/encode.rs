//! Lines of text to presses.

use std::sync::Arc;

use memchr::{memchr, memchr2};

use super::{
    key::Key,
    line_ends::len_before_lone_cr,
    options::Options,
    presses::{LINE_END, PressWriter, SKIPPED, SPACE, UNKNOWN, fence_for, letter_code},
};
use crate::{
    codecs::block::{BLOCK, block_at},
    kernels::{ByteMap, Repeat},
    stream::{Chunk, Cost, DataRemedy, Error, Fence, Output, Plan, Problem, Stage},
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

    fn max_growth(&self) -> usize {
        Repeat::MAX_LEN
    }

    fn cost(&self) -> Cost {
        Cost::Medium
    }

    fn wants_whole_characters(&self) -> bool {
        self.unknown == Unknown::Refuse
    }

    fn wants_whole_line_ends(&self) -> bool {
        self.unknown == Unknown::Refuse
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

fn cannot_type(chunk: &Chunk<'_>, at: usize) -> Error {
    let problem = Problem::unexpected(&chunk.bytes[at..], "a letter, a space or a line end");
    chunk.fault(at, problem.with_remedy(DataRemedy::DropUnknown))
}
