//! The plan for keys and values of any length.

use std::{mem, sync::Arc};

use super::{
    block::Match,
    matcher::{Found, Matcher, MatcherState},
    pairs::{MAX_VALUE_LEN, PairId, Pairs},
};
use crate::{
    kernels::{Advance, Offsets, Splicer},
    stream::{Chunk, Cost, Cuts, Error, Fence, Output, Plan, Properties, Stage},
    unicode::case::Capitals,
};

/// Vector compares find up to so many keys in ordinary text. More need a look-up for many bytes.
const FEW_KEYS: usize = 16;

/// What a match becomes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Substitute {
    Value,
    /// The value with the capitals of the match, unless that is spelled as its key is.
    ValueInItsCase,
    /// The id of its pair, and all other text is dropped. Counting these, and not the matches as
    /// they are found, leaves out the work that a thread has done in vain.
    IdAlone,
}

pub(super) struct ReplacePlan {
    matcher: Matcher,
    replacement: Substitute,
    max_growth: usize,
}

impl ReplacePlan {
    pub(super) fn new(matcher: Matcher, replacement: Substitute) -> ReplacePlan {
        let of_values = || matcher.pairs.max_growth() * matcher.max_key_len_per_byte();
        let max_growth = match replacement {
            Substitute::Value => of_values(),
            Substitute::ValueInItsCase => of_values() * Capitals::MAX_GROWTH,
            Substitute::IdAlone => PairId::LEN,
        };
        ReplacePlan { matcher, replacement, max_growth }
    }
}

impl Plan for ReplacePlan {
    fn start(self: Arc<Self>) -> Box<dyn Stage> {
        let finder = MatcherState::new(&self.matcher);
        Box::new(ReplaceStage { plan: self, finder, fitted_value: Vec::new() })
    }

    fn properties(&self) -> Properties {
        let cost = match self.matcher.pairs.len() {
            ..=1 if !self.matcher.wants_whole_characters() => Cost::Light,
            ..=FEW_KEYS => Cost::Medium,
            _ => Cost::Heavy,
        };
        Properties {
            max_held: self.matcher.max_held(),
            cuts: if self.matcher.wants_whole_characters() {
                Cuts::BetweenChars
            } else {
                Cuts::Anywhere
            },
            wants_source_ends: self.matcher.wants_source_ends(),
            // The stage forwards bytes that it has consumed, and the next may overwrite them.
            counts_own_lines: true,
            ..Properties::new(self.max_growth, cost)
        }
    }

    fn fence(&self, byte: u8) -> Option<Fence> {
        let is_copied =
            self.replacement != Substitute::IdAlone && !self.matcher.may_end_match(byte);
        let fence = if is_copied { Fence::OutputEndsWith(byte) } else { Fence::OutputEndUnknown };
        self.matcher.is_fence(byte).then_some(fence)
    }
}

struct ReplaceStage {
    plan: Arc<ReplacePlan>,
    finder: MatcherState,
    fitted_value: Vec<u8>,
}

impl Stage for ReplaceStage {
    fn transform(&mut self, chunk: Chunk<'_>, out: &mut Output<'_>) -> Result<usize, Error> {
        let ReplacePlan { matcher, replacement, .. } = &*self.plan;
        let pairs = &*matcher.pairs;
        // The text before the first match waits, since a chunk that has none need not be copied.
        let mut waiting_len = 0;
        let mut has_matched = false;
        let Found { len, fault } = self.finder.find(matcher, &chunk, |text, matches| {
            if *replacement == Substitute::IdAlone {
                return matches.iter().try_for_each(|found| out.put(&found.id.to_bytes()));
            }
            if !has_matched && matches.is_empty() {
                waiting_len += text.len();
                return Ok(());
            }
            has_matched = true;
            out.put_all(&chunk.bytes[..mem::take(&mut waiting_len)])?;
            if *replacement == Substitute::Value {
                return splice(text, matches, out, |splicer, found| {
                    write_value(splicer, pairs, found)
                });
            }
            splice(text, matches, out, |splicer, found| {
                write_fitted_value(
                    splicer,
                    pairs,
                    found,
                    &text[found.span()],
                    &mut self.fitted_value,
                );
            })
        })?;
        if matcher.can_fail() {
            chunk.locator.advance_decoded(len, &chunk.bytes[..len]);
        }
        if waiting_len > 0 {
            out.forward(&mut chunk.bytes[..waiting_len])?;
        }
        fault.map_or(Ok(len), |problem| Err(problem.at(chunk.locator.position()).into()))
    }

    fn reset(&mut self) {
        self.finder.reset();
    }

    fn needs_positions(&self) -> bool {
        self.plan.matcher.can_fail()
    }

    fn fork(&self) -> Option<Box<dyn Stage>> {
        Some(Arc::clone(&self.plan).start())
    }
}

type BlockSplicer<'a> = Splicer<'a, 64>;

/// Writes `text`, and leaves each of its `matches` to `replace`.
#[inline(never)]
fn splice(
    text: &[u8],
    matches: &[Match],
    out: &mut Output<'_>,
    mut replace: impl FnMut(&mut BlockSplicer<'_>, Match),
) -> Result<(), Error> {
    /// One value, and the gaps on both sides of it.
    const ROOM: usize = Offsets::BLOCK + Capitals::MAX_GROWTH * MAX_VALUE_LEN;
    let mut splicer = Splicer::new(text, out.room(ROOM)?, Advance::default());
    for &found in matches {
        if !splicer.has_room(ROOM) {
            let Advance { read, written } = splicer.done();
            out.commit(written);
            splicer = Splicer::new(text, out.room(ROOM)?, Advance { read, written: 0 });
        }
        splicer.copy_gap(found.span().start);
        replace(&mut splicer, found);
    }
    splicer.finish(text.len());
    let written = splicer.done().written;
    out.commit(written);
    Ok(())
}

#[inline(always)]
fn write_value(splicer: &mut BlockSplicer<'_>, pairs: &Pairs, found: Match) {
    let (value_onwards, value_len) = pairs.value_onwards(found.id);
    splicer.replace_by_prefix(found.span().len(), value_onwards, value_len);
}

#[inline(always)]
fn write_fitted_value(
    splicer: &mut BlockSplicer<'_>,
    pairs: &Pairs,
    found: Match,
    spelling: &[u8],
    buffer: &mut Vec<u8>,
) {
    let pair = pairs.get(found.id);
    let capitals = if spelling == pair.key { None } else { Capitals::of(spelling) };
    let Some(capitals) = capitals else { return write_value(splicer, pairs, found) };
    buffer.clear();
    capitals.write(pair.value, buffer);
    splicer.replace_by_prefix(spelling.len(), buffer, buffer.len());
}
