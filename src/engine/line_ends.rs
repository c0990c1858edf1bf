//! The plan that turns each CRLF, and each lone CR, into an LF.

use std::sync::Arc;

use memchr::memchr;

use crate::{
    kernels,
    stream::{Chunk, Cost, Error, Fence, Output, Plan, Stage},
};

pub(super) struct LfPlan;

impl Plan for LfPlan {
    fn start(self: Arc<Self>) -> Box<dyn Stage> {
        Box::new(LfStage::default())
    }

    fn max_growth(&self) -> usize {
        1
    }

    fn cost(&self) -> Cost {
        Cost::Light
    }

    fn fence(&self, byte: u8) -> Option<Fence> {
        (byte != b'\r').then_some(Fence::OutputEndsWith(byte))
    }
}

/// A CR is written as an LF at once, so nothing is held.
#[derive(Clone, Default)]
struct LfStage {
    last_input: u8,
}

impl Stage for LfStage {
    fn transform(&mut self, chunk: Chunk<'_>, out: &mut Output<'_>) -> Result<usize, Error> {
        let Some(&last) = chunk.bytes.last() else { return Ok(0) };
        let before = std::mem::replace(&mut self.last_input, last);
        let mut len = chunk.bytes.len();
        if before == b'\r' || memchr(b'\r', chunk.bytes).is_some() {
            len = kernels::unify_line_ends(chunk.backend, before, chunk.bytes);
        }
        out.forward(&mut chunk.bytes[..len])?;
        Ok(chunk.bytes.len())
    }

    fn reset(&mut self) {
        *self = LfStage::default();
    }

    fn fork(&self) -> Option<Box<dyn Stage>> {
        Some(Box::new(self.clone()))
    }
}
