//! Choosing the cheapest plan for some pairs. Keys of one character or of one byte need no search.

use std::sync::Arc;

use super::{
    block::Edges,
    dictionary::Dictionary,
    matcher::Matcher,
    pairs::{Pair, PairId, Pairs},
    replace::{ReplacePlan, Substitute},
};
use crate::{
    engine::{
        bytes::BytePlan,
        chars::{CharMap, CharPlan},
        line_ends::{self, LfPlan, MAX_CRS},
    },
    kernels::{ByteSet, Expansions, Offsets},
    stream::{Chunk, Cost, Error, Fence, Filter, Output, Plan, Problem, Properties, Stage},
    unicode::symbol::{self, ASCII, Symbol},
};

/// The filter for keys that match exactly, and anywhere.
pub(crate) fn compile(table: &Dictionary) -> Filter {
    let pairs = table.pairs();
    // The built-in tables know the extra CRs of a line end, and a table of the user's may not.
    for max_crs in [MAX_CRS, 1] {
        if makes_every_line_end(pairs, max_crs, b"\n") {
            return Filter::new(LfPlan { max_crs });
        }
        if makes_every_line_end(pairs, max_crs, b"\r\n") {
            return Filter::new(LfPlan { max_crs }).then(lf_to_crlf());
        }
    }
    if let Some(characters) = CharPairs::new(pairs) {
        return Filter::new(CharPlan::new(characters));
    }
    if pairs.iter().any(|pair| pair.key.len() > 1 || pair.value.len() > Expansions::MAX_LEN) {
        return compile_matcher(Matcher::exact(table.clone(), Edges::Anywhere), Substitute::Value);
    }
    let value_of = |byte: u8| table.find(&[byte]).map(|pair| pair.value);
    if pairs.iter().any(|pair| pair.value.len() > 1) {
        let starts = ByteSet::new(|byte| value_of(byte).is_some());
        let expansions = Expansions::new(|byte| value_of(byte).unwrap_or(&[byte]).to_vec());
        return Filter::new(ExpandPlan { starts, expansions });
    }
    Filter::new(BytePlan::new(|byte| match value_of(byte) {
        Some(value) => value.first().copied(),
        None => Some(byte),
    }))
}

pub(crate) fn compile_matcher(matcher: Matcher, replacement: Substitute) -> Filter {
    Filter::new(ReplacePlan::new(matcher, replacement))
}

/// The filter that makes every line end an LF.
pub(crate) fn compile_lf() -> Filter {
    Filter::new(LfPlan { max_crs: MAX_CRS })
}

/// The filter that makes every line end a CRLF.
pub(crate) fn compile_crlf() -> Filter {
    compile_lf().then(lf_to_crlf())
}

fn lf_to_crlf() -> Filter {
    let mut table = Dictionary::default();
    table.insert(b"\n", b"\r\n");
    compile(&table)
}

/// Whether `pairs` turn each line end of up to `max_crs` CRs into `line_end`, and do nothing else.
fn makes_every_line_end(pairs: &Pairs, max_crs: usize, line_end: &[u8]) -> bool {
    let spellings = || line_ends::spellings(max_crs).map(String::into_bytes);
    let is_spelling = |key: &[u8]| spellings().any(|spelling| spelling == key);
    let has_key = |key: &[u8]| pairs.keys().any(|other| other == key);
    pairs.iter().all(|pair| pair.value == line_end && is_spelling(pair.key))
        && spellings().all(|spelling| has_key(&spelling) || spelling == b"\n" && line_end == b"\n")
}

/// Pairs whose keys are single characters, as a map for the character engine.
pub(crate) struct CharPairs {
    pairs: Arc<Pairs>,
    /// Each key with its pair, sorted by the key.
    keys: Vec<(Symbol, PairId)>,
    max_growth: usize,
}

impl CharPairs {
    /// `None` unless each key is one character. A lone byte beyond ASCII is none, since it matches
    /// inside characters too. `None` also if all keys are ASCII, where the byte kernels are faster.
    pub(crate) fn new(pairs: &Arc<Pairs>) -> Option<CharPairs> {
        let with_symbol = |Pair { id, key, .. }| match bstr::decode_utf8(key) {
            (Some(character), len) if len == key.len() => Some((character.into(), id)),
            _ => None,
        };
        let mut keys: Vec<(Symbol, PairId)> =
            pairs.iter().map(with_symbol).collect::<Option<_>>()?;
        if keys.iter().all(|(key, _)| ASCII.contains(key)) {
            return None;
        }
        keys.sort_unstable();
        Some(CharPairs { pairs: Arc::clone(pairs), keys, max_growth: pairs.max_growth() })
    }
}

impl CharMap for CharPairs {
    fn write(&self, symbol: Symbol, out: &mut Vec<u8>) -> Result<(), Problem> {
        match self.keys.binary_search_by_key(&symbol, |&(key, _)| key) {
            Ok(index) => out.extend_from_slice(self.pairs.get(self.keys[index].1).value),
            Err(_) => symbol::push(symbol, out),
        }
        Ok(())
    }

    fn max_growth(&self) -> usize {
        self.max_growth
    }
}

/// The plan for keys of one byte with short values.
struct ExpandPlan {
    /// The keys.
    starts: ByteSet,
    expansions: Expansions,
}

impl Plan for ExpandPlan {
    fn start(self: Arc<Self>) -> Box<dyn Stage> {
        Box::new(ExpandStage { plan: self, offsets: Offsets::default() })
    }

    fn properties(&self) -> Properties {
        Properties::new(Expansions::MAX_LEN, Cost::Medium)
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

    /// The stage remembers nothing.
    fn reset(&mut self) {}

    fn fork(&self) -> Option<Box<dyn Stage>> {
        Some(Box::new(self.clone()))
    }
}
