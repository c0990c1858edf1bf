//! The plan for keys and values of any length.

use std::sync::Arc;

use super::{
    pairs::{MAX_VALUE_LEN, Pairs},
    search::{Match, Scratch, Search},
};
use crate::{
    kernels::{Advance, ByteSet, Offsets, Splicer},
    stream::{Chunk, Error, Fence, Output, Plan, Stage},
};

pub(super) struct ReplacePlan {
    /// The first bytes of the keys.
    starts: ByteSet,
    search: Search,
    max_growth: usize,
    fences: [Option<Fence>; 256],
}

impl ReplacePlan {
    pub(super) fn new(starts: ByteSet, pairs: Pairs) -> ReplacePlan {
        let max_growth = pairs.max_growth();
        ReplacePlan { starts, max_growth, fences: fences(&pairs), search: Search::new(pairs) }
    }
}

/// A byte is a fence unless some key goes on after it. It is then copied, or is the end of a key.
fn fences(pairs: &Pairs) -> [Option<Fence>; 256] {
    let mut fences = std::array::from_fn(|byte| Some(Fence::OutputEndsWith(byte as u8)));
    for id in pairs.ids() {
        // A byte that is a key by itself is never copied.
        if let &[byte] = pairs.key(id) {
            fences[usize::from(byte)] = Some(Fence::giving(pairs.value(id)));
        }
    }
    for id in pairs.ids() {
        let (&last, before_last) = pairs.key(id).split_last().expect("no key is empty");
        if let Some(fence) = &mut fences[usize::from(last)]
            && *fence != Fence::giving(pairs.value(id))
        {
            *fence = Fence::OutputEndUnknown;
        }
        for &byte in before_last {
            fences[usize::from(byte)] = None;
        }
    }
    fences
}

impl Plan for ReplacePlan {
    fn start(self: Arc<Self>) -> Box<dyn Stage> {
        Box::new(ReplaceStage { plan: self, offsets: Offsets::default(), scratch: Scratch::new() })
    }

    fn max_growth(&self) -> usize {
        self.max_growth
    }

    fn max_held(&self) -> usize {
        self.search.max_key_len - 1
    }

    fn fence(&self, byte: u8) -> Option<Fence> {
        self.fences[usize::from(byte)]
    }
}

struct ReplaceStage {
    plan: Arc<ReplacePlan>,
    offsets: Offsets,
    scratch: Box<Scratch>,
}

impl Stage for ReplaceStage {
    fn transform(&mut self, chunk: Chunk<'_>, out: &mut Output<'_>) -> Result<usize, Error> {
        let search = &self.plan.search;
        let mut at = 0;
        while at < chunk.bytes.len() {
            let rest = &chunk.bytes[at..];
            let len = rest.len().min(Offsets::BLOCK);
            let starts = self.offsets.find(chunk.backend, &self.plan.starts, &rest[..len]);
            let matches = search.find(rest, starts, &mut self.scratch);
            let near_end = if chunk.may_continue() { search.near_end(rest) } else { len };
            let must_wait = move |start| start >= near_end && search.has_longer_key(&rest[start..]);
            let read = splice(&search.pairs, rest, len, matches, must_wait, out)?;
            at += read;
            if read < len {
                break;
            }
        }
        Ok(at)
    }

    /// It remembers nothing.
    fn reset(&mut self) {}

    fn fork(&self) -> Option<Box<dyn Stage>> {
        Some(Arc::clone(&self.plan).start())
    }
}

/// Writes `text[..len]` with its `matches` replaced, but for those inside an earlier one. Returns
/// the bytes read: more than `len` if a key straddles the end, and fewer if a match `must_wait` for
/// more input.
#[inline(never)]
fn splice(
    pairs: &Pairs,
    text: &[u8],
    mut len: usize,
    matches: &[Match],
    must_wait: impl Fn(usize) -> bool,
    out: &mut Output<'_>,
) -> Result<usize, Error> {
    /// One value, and the gaps on both sides of it.
    const ROOM: usize = Offsets::BLOCK + MAX_VALUE_LEN;
    let mut splicer = Splicer::<64>::new(text, out.room(ROOM)?, Advance::default());
    for &Match { start, pair } in matches {
        let start = usize::from(start);
        if splicer.is_past(start) {
            continue;
        }
        if must_wait(start) {
            len = start;
            break;
        }
        if !splicer.has_room(ROOM) {
            let Advance { read, written } = splicer.done();
            out.commit(written);
            splicer = Splicer::new(text, out.room(ROOM)?, Advance { read, written: 0 });
        }
        splicer.copy_gap(start);
        splicer.replace_by_prefix(pair.key_len(), pairs.value_onwards(pair), pair.value_len());
    }
    splicer.finish(len);
    let Advance { read, written } = splicer.done();
    out.commit(written);
    Ok(read)
}
