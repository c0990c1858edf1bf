//! The filter of a table. A vector scan finds the bytes that start a key; the rest is copied.

use std::sync::Arc;

use super::{
    MAX_VALUE_LEN,
    automaton::NO_PAIR,
    pairs::Pairs,
    search::{Match, Scratch, Search},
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
        scratch: None,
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

struct Pass {
    plan: Arc<Plan>,
    positions: Positions,
    scratch: Option<Box<Scratch>>,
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
                    let scratch = self.scratch.get_or_insert_with(Scratch::new);
                    let matches = search.find(pairs, rest, starts, scratch);
                    let unsettled = if chunk.last { len } else { search.unsettled(rest) };
                    let must_wait =
                        move |at| at >= unsettled && search.may_grow(pairs, &rest[at..]);
                    splice(pairs, rest, len, matches, must_wait, out)?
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
    matches: &[Match],
    must_wait: impl Fn(usize) -> bool,
    out: &mut Output<'_>,
) -> Result<usize, Error> {
    /// One value, and the spans on both sides of it.
    const ROOM: usize = Positions::BLOCK + MAX_VALUE_LEN;
    let (mut room, mut read, mut written) = (out.room(ROOM)?, 0, 0);
    for &Match { start, pair } in matches {
        let start = usize::from(start);
        let Some(gap) = start.checked_sub(read) else { continue };
        if must_wait(start) {
            len = start;
            break;
        }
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
