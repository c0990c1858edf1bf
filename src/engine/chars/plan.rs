//! The plan for a character map. Its stage cuts each chunk into blocks, and chooses a strategy for
//! each. Rules that need only bytes get a cheaper plan.

use std::sync::Arc;

use super::{
    dense::{Dense, RangeChoice},
    map::{CharMap, Rules, Translation},
    sparse::{Sparse, SplicedBlock},
    table::{CharCache, CharTable, Entry, Refusal},
};
use crate::{
    engine::{bytes::BytePlan, strategy::Strategy},
    stream::{Chunk, Cost, Cuts, Error, Fence, Filter, Output, Plan, Properties, Stage},
    unicode::{
        symbol::{self, ASCII, BEYOND_ASCII, SymbolSet, Unit},
        utf8,
    },
};

/// The filter that applies `rules` to each `unit` of its input.
pub(crate) fn compile(rules: Rules, unit: Unit) -> Filter {
    if unit == Unit::Char && !needs_only_bytes(&rules) {
        return compile_for_characters(rules);
    }
    let results: [Option<u8>; 256] = std::array::from_fn(|byte| {
        rules.apply(symbol::from_byte(byte as u8)).map(symbol::first_byte)
    });
    let plan = BytePlan::new(|byte| results[usize::from(byte)]);
    Filter::new(plan.squeezing(|byte| rules.squeeze.contains(&symbol::from_byte(byte))))
}

/// ASCII is deleted and squeezed by the byte kernels, and last: sooner, that could join stray bytes
/// into a character.
fn compile_for_characters(mut rules: Rules) -> Filter {
    let mut squeezed = std::mem::take(&mut rules.squeeze);
    let squeezed_ascii = take_ascii(&mut squeezed);
    // A deleted symbol does not part the repeats around it, so their squeeze must see it.
    let deleted_ascii =
        if squeezed.is_empty() { take_ascii(&mut rules.delete) } else { SymbolSet::new() };
    let characters = Filter::new(CharPlan::squeezing(rules, squeezed));
    if deleted_ascii.is_empty() && squeezed_ascii.is_empty() {
        return characters;
    }
    let bytes = BytePlan::new(|byte| (!deleted_ascii.contains(&byte.into())).then_some(byte));
    characters.then(Filter::new(bytes.squeezing(|byte| squeezed_ascii.contains(&byte.into()))))
}

/// Moves the ASCII of `set` to a set of its own.
fn take_ascii(set: &mut SymbolSet) -> SymbolSet {
    let ascii = set.iter().filter_map(|range| symbol::intersection(range, &ASCII)).collect();
    set.remove(ASCII);
    ascii
}

/// Whether taking every byte beyond ASCII as stray gives the same result.
fn needs_only_bytes(rules: &Rules) -> bool {
    let ascii_stays_ascii =
        ASCII.filter_map(|symbol| rules.apply(symbol)).all(|result| ASCII.contains(&result));
    if !ascii_stays_ascii {
        return false;
    }
    let leaves_all_beyond_ascii = rules.named_beyond_ascii().next().is_none();
    leaves_all_beyond_ascii || deletes_all_beyond_ascii(rules) || merges_all_beyond_ascii(rules)
}

fn deletes_all_beyond_ascii(rules: &Rules) -> bool {
    BEYOND_ASCII.iter().all(|part| rules.delete.gaps(part).next().is_none())
}

/// Whether they all become one ASCII character that is squeezed, as under `-cs a-z '\n'`.
fn merges_all_beyond_ascii(rules: &Rules) -> bool {
    let Some(result) = rules.apply(*BEYOND_ASCII[0].start()) else { return false };
    if !ASCII.contains(&result) || !rules.squeeze.contains(&result) {
        return false;
    }
    BEYOND_ASCII.iter().all(|part| match rules.mapping.get_key_value(part.start()) {
        Some((range, target)) => {
            range.contains(part.end()) && *target == Translation::Constant(result)
        }
        None => false,
    })
}

pub(crate) struct CharPlan {
    table: Arc<CharTable>,
    /// Each stream starts with a copy.
    sparse: Sparse,
}

impl CharPlan {
    pub(crate) fn new(map: impl CharMap + 'static) -> CharPlan {
        CharPlan::squeezing(map, SymbolSet::new())
    }

    /// A plan that leaves out repeats of `squeezed`. Each result of `map` must be one symbol, or
    /// empty.
    fn squeezing(map: impl CharMap + 'static, squeezed: SymbolSet) -> CharPlan {
        let table = Arc::new(CharTable::new(Box::new(map), squeezed));
        CharPlan { sparse: Sparse::new(&mut CharCache::new(Arc::clone(&table))), table }
    }
}

impl Plan for CharPlan {
    fn start(self: Arc<Self>) -> Box<dyn Stage> {
        Box::new(CharStage::new(CharCache::new(Arc::clone(&self.table)), self.sparse.clone()))
    }

    fn properties(&self) -> Properties {
        Properties {
            cuts: Cuts::BetweenChars,
            ..Properties::new(self.table.map.max_growth(), Cost::Medium)
        }
    }

    /// ASCII cuts no character. If it stays, and is not squeezed, it ends any run too.
    fn fence(&self, byte: u8) -> Option<Fence> {
        if !byte.is_ascii() {
            return None;
        }
        let mut result = Vec::new();
        self.table.map.write(byte.into(), &mut result).ok()?;
        let ends_run =
            !result.is_empty() && !self.table.short_entry(&result).is_some_and(Entry::is_squeezed);
        (ends_run || !self.table.squeezes()).then(|| Fence::giving(&result))
    }
}

/// The dense strategy is faster if more than one byte in this many starts a symbol to look up.
const DENSE: usize = 7;

/// The same threshold while the kernel for ranges is in use.
const DENSE_WITH_RANGES: usize = 20;

/// After a run of dense blocks, a short block tries the sparse strategy again. Each such trial that
/// fails doubles the length of the next run, between these limits.
const MIN_DENSE_BLOCKS: usize = 8;
const MAX_DENSE_BLOCKS: usize = 128;
const TRIAL_BLOCK: usize = 512 + 8;

#[derive(Clone)]
struct CharStage {
    cache: CharCache,
    sparse: Sparse,
    dense: Dense,
    ranges: RangeChoice,
    density: Density,
    /// How many blocks the next run of dense ones will have.
    dense_blocks: usize,
}

#[derive(Clone, Copy)]
/// Which strategy the next block takes.
enum Density {
    Sparse,
    /// The number of blocks that are left in this run of dense ones.
    Dense(usize),
    Trial,
}

impl CharStage {
    fn new(cache: CharCache, sparse: Sparse) -> CharStage {
        CharStage {
            cache,
            sparse,
            dense: Dense::default(),
            ranges: RangeChoice::default(),
            density: Density::Sparse,
            dense_blocks: MIN_DENSE_BLOCKS,
        }
    }

    fn note_density(&mut self, is_dense: bool) {
        if is_dense {
            self.density = Density::Dense(self.dense_blocks);
            self.dense_blocks = MAX_DENSE_BLOCKS.min(2 * self.dense_blocks);
        } else {
            self.density = Density::Sparse;
            self.dense_blocks = MIN_DENSE_BLOCKS;
        }
    }
}

impl Stage for CharStage {
    fn transform(&mut self, chunk: Chunk<'_>, out: &mut Output<'_>) -> Result<usize, Error> {
        let mut at = 0;
        while at < chunk.bytes.len() {
            let max_len =
                if let Density::Trial = self.density { TRIAL_BLOCK } else { SplicedBlock::MAX_LEN };
            let block = utf8::whole_prefix(&chunk.bytes[at..], max_len);
            let has_ranges = self.ranges.start_block(chunk.backend);
            let refusal = if let Density::Dense(blocks) = self.density {
                self.density = if blocks > 1 { Density::Dense(blocks - 1) } else { Density::Trial };
                Strategy::Dense.note_run();
                let ranges = has_ranges.then_some(&mut self.ranges);
                self.dense.transform(chunk.backend, &mut self.cache, ranges, block, out)?
            } else {
                let done = self.sparse.transform(chunk.backend, &mut self.cache, block, out)?;
                // A scrap at the end of a chunk says little about the text. Only the sparse
                // strategy can squeeze.
                if block.len() > TRIAL_BLOCK / 2 && !self.cache.table.squeezes() {
                    let dense = if has_ranges { DENSE_WITH_RANGES } else { DENSE };
                    self.note_density(
                        Strategy::Dense.is_chosen(done.lookups > block.len() / dense),
                    );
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
        self.cache.table.map.can_fail()
    }

    fn fork(&self) -> Option<Box<dyn Stage>> {
        Some(Box::new(self.clone()))
    }
}
