//! The plan for all that works on single bytes and never grows: delete, then map, then squeeze.

use std::sync::Arc;

use crate::{
    Backend, Error, Filter,
    kernels::{self, ByteMap, ByteSet},
    stream::{Chunk, Output, Reading, Transform},
};

/// Each stage is one pass over a chunk that stays in cache. A stage with nothing to do is skipped.
#[derive(Debug)]
pub(crate) struct Bytewise {
    delete: Option<ByteSet>,
    map: ByteMap,
    squeeze: Option<ByteSet>,
}

impl Bytewise {
    /// `map` gives `None` for a byte to delete. `squeezes` is asked about its results.
    pub(crate) fn new(map: impl Fn(u8) -> Option<u8>, squeezes: impl Fn(u8) -> bool) -> Bytewise {
        Bytewise {
            delete: Some(ByteSet::new(|byte| map(byte).is_none())).filter(|set| !set.is_empty()),
            map: ByteMap::new(|byte| map(byte).unwrap_or(byte)),
            squeeze: Some(ByteSet::new(squeezes)).filter(|set| !set.is_empty()),
        }
    }

    pub(crate) fn into_filter(self, reading: Reading) -> Filter {
        let plan = Arc::new(self);
        Filter::new(reading, move || Pass { plan: Arc::clone(&plan), last: None })
    }

    /// Works in place, and returns the new length. `last` is the last byte of the output so far.
    pub(crate) fn apply(&self, backend: Backend, last: &mut Option<u8>, bytes: &mut [u8]) -> usize {
        let mut len = bytes.len();
        if let Some(set) = &self.delete {
            len = kernels::delete(backend, set, bytes);
        }
        self.map.apply(backend, &mut bytes[..len]);
        if let Some(set) = &self.squeeze {
            len = kernels::squeeze(backend, set, *last, &mut bytes[..len]);
        }
        *last = bytes[..len].last().copied().or(*last);
        len
    }
}

struct Pass {
    plan: Arc<Bytewise>,
    /// The last byte of the output so far.
    last: Option<u8>,
}

impl Transform for Pass {
    fn step(&mut self, chunk: Chunk<'_>, out: &mut Output<'_>) -> Result<usize, Error> {
        let len = self.plan.apply(chunk.backend, &mut self.last, chunk.bytes);
        out.pass(&chunk.bytes[..len])?;
        Ok(chunk.bytes.len())
    }

    /// Only a squeeze remembers anything. A byte that stays, and is not squeezed, ends any run.
    fn is_fence(&self, byte: u8) -> bool {
        let Bytewise { delete, map, squeeze } = &*self.plan;
        let stays = !delete.as_ref().is_some_and(|set| set.contains(byte));
        squeeze.as_ref().is_none_or(|set| stays && !set.contains(map.get(byte)))
    }
}
