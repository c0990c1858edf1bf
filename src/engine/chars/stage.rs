//! Cutting a chunk into blocks, and choosing the way for each.

use super::{
    dense::Dense,
    ranges::Ranges,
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

/// The same while the kernel for ranges pays.
const DENSE_WITH_RANGES: usize = 20;

/// After some dense blocks, a short one tries the sparse way again. Each trial that fails doubles
/// their number.
const MIN_DENSE_BLOCKS: usize = 8;
const MAX_DENSE_BLOCKS: usize = 128;
const TRIAL_BLOCK: usize = 512 + 8;

#[derive(Clone)]
pub(super) struct CharStage {
    lookup: Lookup,
    sparse: Sparse,
    dense: Dense,
    ranges: Ranges,
    way: Way,
    /// For the next time that the way turns dense.
    dense_blocks: usize,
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
        CharStage {
            lookup,
            sparse,
            dense: Dense::default(),
            ranges: Ranges::default(),
            way: Way::Sparse,
            dense_blocks: MIN_DENSE_BLOCKS,
        }
    }

    fn choose_way(&mut self, is_dense: bool) {
        if is_dense {
            self.way = Way::Dense(self.dense_blocks);
            self.dense_blocks = MAX_DENSE_BLOCKS.min(2 * self.dense_blocks);
        } else {
            self.way = Way::Sparse;
            self.dense_blocks = MIN_DENSE_BLOCKS;
        }
    }
}

impl Stage for CharStage {
    fn transform(&mut self, chunk: Chunk<'_>, out: &mut Output<'_>) -> Result<usize, Error> {
        let mut at = 0;
        while at < chunk.bytes.len() {
            let max_len = if let Way::Trial = self.way { TRIAL_BLOCK } else { Block::MAX_LEN };
            let block = utf8::whole_prefix(&chunk.bytes[at..], max_len);
            let has_ranges = self.ranges.start_block(chunk.backend);
            let refusal = if let Way::Dense(blocks) = self.way {
                self.way = if blocks > 1 { Way::Dense(blocks - 1) } else { Way::Trial };
                let ranges = has_ranges.then_some(&mut self.ranges);
                self.dense.transform(chunk.backend, &mut self.lookup, ranges, block, out)?
            } else {
                let done = self.sparse.transform(chunk.backend, &mut self.lookup, block, out)?;
                // A scrap at the end of a chunk says little. Only the sparse way squeezes.
                if block.len() > TRIAL_BLOCK / 2 && !self.lookup.table.squeezes() {
                    let dense = if has_ranges { DENSE_WITH_RANGES } else { DENSE };
                    self.choose_way(done.lookups > block.len() / dense);
                }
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
