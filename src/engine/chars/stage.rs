//! Cutting a chunk into blocks, and choosing the way for each.

use super::{
    dense::Dense,
    sparse::Sparse,
    splice::Block,
    table::{Lookup, Refusal},
};
use crate::{
    stream::{Chunk, Error, Output, Stage},
    unicode::utf8,
};

/// The dense way is faster if more than one byte in this many starts a symbol to look up.
const DENSE: usize = 7;

/// After so many dense blocks, a short one tries the sparse way again.
const DENSE_BLOCKS: usize = 16;
const TRIAL_BLOCK: usize = 512 + 8;

#[derive(Clone)]
pub(super) struct CharStage {
    lookup: Lookup,
    sparse: Sparse,
    dense: Dense,
    way: Way,
}

#[derive(Clone, Copy)]
enum Way {
    Sparse,
    /// So many more blocks are dense.
    Dense(usize),
    Trial,
}

impl CharStage {
    pub(super) fn new(lookup: Lookup, sparse: Sparse) -> CharStage {
        CharStage { lookup, sparse, dense: Dense::default(), way: Way::Sparse }
    }
}

impl Stage for CharStage {
    fn transform(&mut self, chunk: Chunk<'_>, out: &mut Output<'_>) -> Result<usize, Error> {
        let mut at = 0;
        while at < chunk.bytes.len() {
            let max_len = if let Way::Trial = self.way { TRIAL_BLOCK } else { Block::MAX_LEN };
            let block = utf8::whole_prefix(&chunk.bytes[at..], max_len);
            let refusal = if let Way::Dense(blocks) = self.way {
                self.way = if blocks > 1 { Way::Dense(blocks - 1) } else { Way::Trial };
                self.dense.transform(chunk.backend, &mut self.lookup, block, out)?
            } else {
                let done = self.sparse.transform(chunk.backend, &mut self.lookup, block, out)?;
                // A scrap at the end of a chunk says little. Only the sparse way squeezes.
                let is_dense = done.lookups > block.len().max(TRIAL_BLOCK) / DENSE
                    && !self.lookup.table.squeezes();
                self.way = if is_dense { Way::Dense(DENSE_BLOCKS) } else { Way::Sparse };
                done.refusal
            };
            if let Some(Refusal { offset, problem }) = refusal {
                return Err(chunk.fault(at + offset, problem));
            }
            at += block.len();
        }
        Ok(at)
    }

    fn reset(&mut self) {
        self.sparse.reset();
    }

    fn needs_positions(&self) -> bool {
        self.lookup.table.map.can_fail()
    }

    fn fork(&self) -> Option<Box<dyn Stage>> {
        Some(Box::new(self.clone()))
    }
}
