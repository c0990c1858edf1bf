//! The plan for all that works on single bytes and never grows: delete, then map, then squeeze.

use std::sync::Arc;

use crate::{
    kernels::{self, ByteMap, ByteSet},
    stream::{Chunk, Cost, Error, Fence, Output, Plan, Properties, Stage},
};

/// Each of the three is one kernel over a chunk that stays in cache. One with no work is skipped.
#[derive(Debug)]
pub(crate) struct BytePlan {
    delete: Option<ByteSet>,
    map: ByteMap,
    squeeze: Option<ByteSet>,
}

impl BytePlan {
    /// `map` gives `None` for a byte to delete.
    pub(crate) fn new(map: impl Fn(u8) -> Option<u8>) -> BytePlan {
        BytePlan {
            delete: set_unless_empty(|byte| map(byte).is_none()),
            map: ByteMap::new(|byte| map(byte).unwrap_or(byte)),
            squeeze: None,
        }
    }

    /// `is_squeezed` is asked about the results of the map.
    pub(super) fn squeezing(self, is_squeezed: impl Fn(u8) -> bool) -> BytePlan {
        BytePlan { squeeze: set_unless_empty(is_squeezed), ..self }
    }
}

fn set_unless_empty(is_member: impl Fn(u8) -> bool) -> Option<ByteSet> {
    let set = ByteSet::new(is_member);
    (!set.is_empty()).then_some(set)
}

impl Plan for BytePlan {
    fn start(self: Arc<Self>) -> Box<dyn Stage> {
        Box::new(ByteStage { plan: self, last_output: None })
    }

    fn properties(&self) -> Properties {
        Properties::new(1, Cost::Light)
    }

    /// Only a squeeze remembers anything. A byte that stays, and is not squeezed, ends any run.
    fn fence(&self, byte: u8) -> Option<Fence> {
        let is_deleted = self.delete.as_ref().is_some_and(|set| set.contains(byte));
        if is_deleted {
            return self.squeeze.is_none().then_some(Fence::OutputEndUnknown);
        }
        let result = self.map.get(byte);
        let is_squeezed = self.squeeze.as_ref().is_some_and(|set| set.contains(result));
        (!is_squeezed).then_some(Fence::OutputEndsWith(result))
    }
}

#[derive(Clone)]
struct ByteStage {
    plan: Arc<BytePlan>,
    last_output: Option<u8>,
}

impl Stage for ByteStage {
    fn transform(&mut self, chunk: Chunk<'_>, out: &mut Output<'_>) -> Result<usize, Error> {
        let Chunk { bytes, backend, .. } = chunk;
        let mut len = bytes.len();
        if let Some(set) = &self.plan.delete {
            len = kernels::delete(backend, set, bytes);
        }
        self.plan.map.apply(backend, &mut bytes[..len]);
        if let Some(set) = &self.plan.squeeze {
            len = kernels::squeeze(backend, set, self.last_output, &mut bytes[..len]);
        }
        if let Some(&last) = bytes[..len].last() {
            self.last_output = Some(last);
        }
        out.forward(&mut bytes[..len])?;
        Ok(bytes.len())
    }

    fn reset(&mut self) {
        self.last_output = None;
    }

    fn fork(&self) -> Option<Box<dyn Stage>> {
        Some(Box::new(self.clone()))
    }
}
