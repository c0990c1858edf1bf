//! Writing a byte order mark.

use std::sync::Arc;

use crate::{
    encoding::bom::Bom,
    stream::{Chunk, Cost, Error, Fence, Filter, Output, Plan, Stage},
};

/// `filter`, with `bom` before its output, even if that is empty.
pub(crate) fn with_bom(filter: Filter, bom: Bom) -> Filter {
    filter.then(Filter::new(BomPlan(bom)))
}

struct BomPlan(Bom);

impl Plan for BomPlan {
    fn start(self: Arc<Self>) -> Box<dyn Stage> {
        Box::new(BomStage { bom: self.0, is_written: false })
    }

    fn max_growth(&self) -> usize {
        1
    }

    fn cost(&self) -> Cost {
        Cost::Light
    }

    fn fence(&self, byte: u8) -> Option<Fence> {
        Some(Fence::OutputEndsWith(byte))
    }
}

#[derive(Clone)]
struct BomStage {
    bom: Bom,
    is_written: bool,
}

impl Stage for BomStage {
    fn transform(&mut self, chunk: Chunk<'_>, out: &mut Output<'_>) -> Result<usize, Error> {
        if !self.is_written {
            out.put(self.bom.bytes())?;
            self.is_written = true;
        }
        out.forward(chunk.bytes)?;
        Ok(chunk.bytes.len())
    }

    fn reset(&mut self) {
        self.is_written = false;
    }

    fn fork(&self) -> Option<Box<dyn Stage>> {
        self.is_written.then(|| Box::new(self.clone()) as _)
    }
}
