//! The plan for all that works on single bytes and never grows: delete, then map, then squeeze.

use std::sync::{Arc, Mutex, PoisonError};

use crate::{
    Backend, Error, Filter,
    kernels::{self, ByteMap, ByteSet},
    stream::{Chunk, Output, Reading, Splittable, Transform},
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
        Filter::new(reading, move || Pass { plan: Arc::clone(&plan), last: Mutex::new(None) })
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
    /// The last byte of the output so far. Threads take turns, so the lock is never contended.
    last: Mutex<Option<u8>>,
}

impl Transform for Pass {
    fn step(&mut self, chunk: Chunk<'_>, out: &mut Output<'_>) -> Result<usize, Error> {
        let len = self.rewrite(chunk.backend, chunk.bytes);
        out.pass(self.join(&chunk.bytes[..len]))?;
        Ok(chunk.bytes.len())
    }

    fn splittable(&self) -> Option<&dyn Splittable> {
        Some(self)
    }
}

impl Splittable for Pass {
    fn rewrite(&self, backend: Backend, bytes: &mut [u8]) -> usize {
        self.plan.apply(backend, &mut None, bytes)
    }

    /// A run that began in an earlier chunk has left one byte too many at the start of this one.
    fn join<'a>(&self, rewritten: &'a [u8]) -> &'a [u8] {
        let (Some(set), [first, rest @ ..]) = (&self.plan.squeeze, rewritten) else {
            return rewritten;
        };
        let mut last = self.last.lock().unwrap_or_else(PoisonError::into_inner);
        let before = std::mem::replace(&mut *last, rewritten.last().copied());
        if before == Some(*first) && set.contains(*first) { rest } else { rewritten }
    }
}
