//! The filter of a table. A vector scan finds the bytes that start a key; the rest is copied.

use std::sync::Arc;

use super::{
    MAX_VALUE_LEN,
    automaton::{Automaton, NO_PAIR, START},
    pairs::{PairId, Pairs},
};
use crate::{
    Error, Filter,
    bytewise::Bytewise,
    kernels::{ByteSet, Positions, Tokens, copy_span},
    stream::{Chunk, Output, Reading, Transform},
};

pub(super) fn compile(mut pairs: Pairs) -> Filter {
    pairs.pad();
    let mut by_first_byte = [NO_PAIR; 256];
    for id in pairs.ids() {
        by_first_byte[usize::from(pairs.key(id)[0])] = id;
    }
    let id_of = |byte: u8| Some(by_first_byte[usize::from(byte)]).filter(|&id| id != NO_PAIR);
    let key_len = pairs.ids().map(|id| pairs.key(id).len()).max().unwrap_or(1);
    let value_len = pairs.ids().map(|id| pairs.value(id).len()).max().unwrap_or(1);
    let method = match (key_len, value_len) {
        (1, ..=1) => {
            let map = |byte| id_of(byte).map_or(Some(byte), |id| pairs.value(id).first().copied());
            return Bytewise::new(map, |_| false).into_filter(Reading::Binary);
        }
        (1, ..=Tokens::MAX_LEN) => {
            let token = |byte| id_of(byte).map_or(vec![byte], |id| pairs.value(id).to_vec());
            Method::Tokens(Box::new(Tokens::new(token)))
        }
        (longest, _) => Method::Search(Box::new(Search::new(&pairs, longest))),
    };
    let plan = Arc::new(Plan { starts: ByteSet::new(|byte| id_of(byte).is_some()), pairs, method });
    Filter::new(Reading::Binary, move || Pass {
        plan: Arc::clone(&plan),
        positions: Positions::new(),
        found: vec![NO_PAIR; Positions::BLOCK],
    })
}

struct Plan {
    pairs: Pairs,
    starts: ByteSet,
    method: Method,
}

enum Method {
    /// Single bytes with short values.
    Tokens(Box<Tokens>),
    Search(Box<Search>),
}

struct Search {
    automaton: Automaton,
    sorted: Vec<PairId>,
    longest: usize,
    /// The bytes after which some key goes on.
    unfinished: ByteSet,
}

impl Search {
    fn new(pairs: &Pairs, longest: usize) -> Search {
        let mut unfinished = [false; 256];
        for &byte in pairs.ids().flat_map(|id| pairs.key(id).iter().rev().skip(1)) {
            unfinished[usize::from(byte)] = true;
        }
        let unfinished = ByteSet::new(|byte| unfinished[usize::from(byte)]);
        Search { sorted: pairs.sorted_ids(), automaton: Automaton::new(pairs), longest, unfinished }
    }

    /// Notes in `found` the longest key at each of `starts`. It works backwards, and jumps over
    /// the text that is too far from any start to be part of a key.
    fn find(
        &self,
        text: &[u8],
        starts: impl DoubleEndedIterator<Item = usize> + ExactSizeIterator,
        found: &mut [PairId],
    ) {
        let (mut state, mut at) = (START, text.len());
        for (start, found) in starts.zip(found).rev() {
            if start + self.longest < at {
                (state, at) = (START, start + self.longest);
            }
            state = text[start..at]
                .iter()
                .rfold(state, |state, &byte| self.automaton.next(state, byte));
            at = start;
            *found = self.automaton.longest(state);
        }
    }

    /// Whether more input could make `tail` a longer key.
    #[inline]
    fn may_grow(&self, pairs: &Pairs, tail: &[u8]) -> bool {
        tail.len() < self.longest && {
            let next = self.sorted.partition_point(|&id| pairs.key(id) <= tail);
            self.sorted.get(next).is_some_and(|&id| pairs.key(id).starts_with(tail))
        }
    }
}

struct Pass {
    plan: Arc<Plan>,
    positions: Positions,
    found: Vec<PairId>,
}

impl Transform for Pass {
    fn step(&mut self, chunk: Chunk<'_>, out: &mut Output<'_>) -> Result<usize, Error> {
        let Plan { pairs, starts, method } = &*self.plan;
        let mut at = 0;
        while at < chunk.bytes.len() {
            let rest = &chunk.bytes[at..];
            let len = rest.len().min(Positions::BLOCK);
            let starts = self.positions.find(chunk.backend, starts, &rest[..len]);
            let read = match method {
                Method::Tokens(tokens) => {
                    let room = out.room(len * Tokens::MAX_LEN)?;
                    let written = tokens.expand_at(chunk.backend, &rest[..len], starts, room);
                    out.commit(written);
                    len
                }
                Method::Search(search) => {
                    let starts = starts.iter().map(|&start| usize::from(start));
                    search.find(rest, starts.clone(), &mut self.found);
                    let must_wait = |tail: &[u8]| !chunk.last && search.may_grow(pairs, tail);
                    splice(
                        pairs,
                        rest,
                        len,
                        starts.zip(self.found.iter().copied()),
                        must_wait,
                        out,
                    )?
                }
            };
            at += read;
            if read < len {
                break;
            }
        }
        Ok(at)
    }

    fn is_fence(&self, byte: u8) -> bool {
        match &self.plan.method {
            Method::Tokens(_) => true,
            Method::Search(search) => !search.unfinished.contains(byte),
        }
    }
}

/// Writes `text[..len]` with its `matches` replaced, but for those inside an earlier one. Returns
/// the bytes read: more than `len` if a key straddles the end, and fewer if it `must_wait`.
#[inline(never)]
fn splice(
    pairs: &Pairs,
    text: &[u8],
    mut len: usize,
    matches: impl Iterator<Item = (usize, PairId)>,
    must_wait: impl Fn(&[u8]) -> bool,
    out: &mut Output<'_>,
) -> Result<usize, Error> {
    /// One value, and the spans on both sides of it.
    const ROOM: usize = Positions::BLOCK + MAX_VALUE_LEN;
    let (mut room, mut read, mut written) = (out.room(ROOM)?, 0, 0);
    for (start, id) in matches {
        let Some(gap) = start.checked_sub(read) else { continue };
        if must_wait(&text[start..]) {
            len = start;
            break;
        }
        let Some(pair) = pairs.get(id) else { continue };
        if written + ROOM > room.len() {
            out.commit(written);
            (room, written) = (out.room(ROOM)?, 0);
        }
        copy_span::<64>(&text[read..], gap, &mut room[written..]);
        copy_span::<16>(pairs.value_onwards(pair), pair.value_len(), &mut room[written + gap..]);
        (read, written) = (start + pair.key_len(), written + gap + pair.value_len());
    }
    let gap = len.saturating_sub(read);
    copy_span::<64>(&text[read..], gap, &mut room[written..]);
    out.commit(written + gap);
    Ok(read + gap)
}
