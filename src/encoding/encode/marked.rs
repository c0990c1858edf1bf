//! Writing a byte order mark.

use std::sync::Arc;

use crate::{
    encoding::mark::Mark,
    stream::{Chunk, Cost, Error, Fence, Filter, Output, Plan, Stage},
};

/// `filter`, with `mark` before its output, even if that is empty.
pub(crate) fn with_mark(filter: Filter, mark: Mark) -> Filter {
    filter.then(Filter::new(MarkPlan(mark)))
}

struct MarkPlan(Mark);

impl Plan for MarkPlan {
    fn start(self: Arc<Self>) -> Box<dyn Stage> {
        Box::new(MarkStage { mark: self.0, is_written: false })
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
struct MarkStage {
    mark: Mark,
    is_written: bool,
}

impl Stage for MarkStage {
    fn transform(&mut self, chunk: Chunk<'_>, out: &mut Output<'_>) -> Result<usize, Error> {
        if !self.is_written {
            out.put(self.mark.bytes())?;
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
