//! The plan for keys of one byte with short values.

use std::sync::Arc;

use crate::{
    kernels::{ByteSet, Expansions, Offsets},
    stream::{Chunk, Cost, Error, Fence, Output, Plan, Stage},
};

pub(super) struct ExpandPlan {
    /// The keys.
    pub(super) starts: ByteSet,
    pub(super) expansions: Expansions,
}

impl Plan for ExpandPlan {
    fn start(self: Arc<Self>) -> Box<dyn Stage> {
        Box::new(ExpandStage { plan: self, offsets: Offsets::default() })
    }

    fn max_growth(&self) -> usize {
        Expansions::MAX_LEN
    }

    fn cost(&self) -> Cost {
        Cost::Medium
    }

    fn fence(&self, byte: u8) -> Option<Fence> {
        Some(Fence::giving(self.expansions.get(byte)))
    }
}

#[derive(Clone)]
struct ExpandStage {
    plan: Arc<ExpandPlan>,
    offsets: Offsets,
}

impl Stage for ExpandStage {
    fn transform(&mut self, chunk: Chunk<'_>, out: &mut Output<'_>) -> Result<usize, Error> {
        for block in chunk.bytes.chunks(Offsets::BLOCK) {
            let starts = self.offsets.find(chunk.backend, &self.plan.starts, block);
            let room = out.room(block.len() * Expansions::MAX_LEN)?;
            let written = self.plan.expansions.expand_at(chunk.backend, block, starts, room);
            out.commit(written);
        }
        Ok(chunk.bytes.len())
    }

    /// It remembers nothing.
    fn reset(&mut self) {}

    fn fork(&self) -> Option<Box<dyn Stage>> {
        Some(Box::new(self.clone()))
    }
}
