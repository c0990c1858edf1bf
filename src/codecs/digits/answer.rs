//! The second pass over a digits worksheet, which writes the answer.

use std::sync::Arc;

use super::key::DIGITS;
use crate::{
    codecs::block::BLOCK,
    kernels::{self, Backend, ByteSet, NibbleTable},
    stream::{Chunk, Cost, Error, Output, Plan, Stage},
};

/// What the first pass has found.
pub(super) struct AnswerPlan {
    not_digits: ByteSet,
    /// Indexed by the low nibble of a digit.
    codebook: NibbleTable,
    /// The bytes up to the end of the count.
    header_len: u64,
    count: u64,
}

impl AnswerPlan {
    pub(super) fn new(digits: [u8; 10], header_len: u64, count: u64) -> AnswerPlan {
        let mut codebook = [0; 16];
        codebook[..digits.len()].copy_from_slice(&digits);
        let not_digits = ByteSet::new(|byte| !byte.is_ascii_digit());
        AnswerPlan { not_digits, codebook, header_len, count }
    }
}

impl Plan for AnswerPlan {
    fn start(self: Arc<Self>) -> Box<dyn Stage> {
        Box::new(AnswerStage { header_left: self.header_len, found: 0, plan: self })
    }

    fn max_growth(&self) -> usize {
        2
    }

    fn cost(&self) -> Cost {
        Cost::Light
    }
}

struct AnswerStage {
    plan: Arc<AnswerPlan>,
    header_left: u64,
    /// The digits after the count so far.
    found: u64,
}

impl Stage for AnswerStage {
    fn transform(&mut self, chunk: Chunk<'_>, out: &mut Output<'_>) -> Result<usize, Error> {
        let header_len = self.header_left.min(chunk.bytes.len() as u64);
        self.header_left -= header_len;
        for block in chunk.bytes[header_len as usize..].chunks_mut(BLOCK) {
            let found = kernels::delete(chunk.backend, &self.plan.not_digits, block) as u64;
            // The digits beyond the count are the codebook.
            let wanted = self.plan.count.saturating_sub(self.found).min(found);
            self.write(chunk.backend, &block[..wanted as usize], out)?;
            self.found += found;
        }
        if chunk.end.is_some() {
            if self.found != self.plan.count + DIGITS.len() as u64 {
                return Err(Error::Changed);
            }
            out.put(b"\n")?;
        }
        Ok(chunk.bytes.len())
    }

    fn reset(&mut self) {
        self.header_left = self.plan.header_len;
        self.found = 0;
    }
}

impl AnswerStage {
    /// Writes what `digits` become, each after a space but for the first of the answer.
    fn write(
        &self,
        backend: Backend,
        mut digits: &[u8],
        out: &mut Output<'_>,
    ) -> Result<(), Error> {
        let codebook = &self.plan.codebook;
        if self.found == 0
            && let Some(first) = digits.split_off_first()
        {
            out.put(&[codebook[usize::from(first - b'0')]])?;
        }
        // A digit's high nibble gives the space before it, and its low nibble the new digit.
        let room = out.room(2 * digits.len())?;
        kernels::split_nibbles(backend, &[b' '; 16], codebook, digits, room);
        out.commit(2 * digits.len());
        Ok(())
    }
}
