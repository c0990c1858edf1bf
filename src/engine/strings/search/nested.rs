//! The longest key at a start by one binary search, however many lengths keys there could have.
//!
//! In sorted order, the texts that start with a key are one range, and two such ranges are apart or
//! one inside the other. So their bounds cut all texts into stretches that each have one answer. The
//! keys `a` and `ab` give four bounds: `a` opens, `ab` opens, `ab` closes, `a` closes. The text `ac`
//! sorts between the last two, where the innermost range is that of `a`.

use super::block::{Block, Match};
use crate::{
    engine::strings::pairs::{PairId, Pairs},
    unicode::word,
};

/// A place in [`NestedKeys::keys`].
#[derive(Clone, Copy, PartialEq, Eq)]
struct Rank(u32);

impl Rank {
    /// Stands for no key, where an `Option` would take twice the memory.
    const NONE: Rank = Rank(u32::MAX);
}

struct Key {
    id: PairId,
    /// The longest key that it starts with.
    parent: Rank,
    /// The longest of those that no word character follows in it.
    word_parent: Rank,
}

/// A rank, and in the lowest bit whether its range closes here.
#[derive(Clone, Copy)]
struct Bound(u32);

impl Bound {
    fn opening(rank: Rank) -> Bound {
        Bound(rank.0 << 1)
    }

    fn closing(rank: Rank) -> Bound {
        Bound(rank.0 << 1 | 1)
    }

    fn rank(self) -> Rank {
        Rank(self.0 >> 1)
    }

    fn closes(self) -> bool {
        self.0 & 1 == 1
    }
}

/// For each first byte, how many bounds the latest text with it has passed. Keys can match far at
/// many starts only where the text repeats itself, and then the next search ends nearby.
pub(super) struct Fingers([u32; 256]);

impl Default for Fingers {
    fn default() -> Fingers {
        Fingers([0; _])
    }
}

pub(super) struct NestedKeys {
    /// In sorted order.
    keys: Vec<Key>,
    bounds: Vec<Bound>,
}

impl NestedKeys {
    pub(super) fn new(pairs: &Pairs) -> NestedKeys {
        let ids = pairs.sorted_ids();
        let mut nested = NestedKeys {
            keys: Vec::with_capacity(ids.len()),
            bounds: Vec::with_capacity(2 * ids.len()),
        };
        let mut innermost = Rank::NONE;
        for id in ids {
            let key = pairs.get(id).key;
            let parent = nested.close_from(innermost, |open| !key.starts_with(pairs.get(open).key));
            let word_parent = match nested.key(parent) {
                Some(open) if word::starts_with_word(&key[pairs.get(open.id).key.len()..]) => {
                    open.word_parent
                }
                _ => parent,
            };
            innermost = Rank(nested.keys.len() as u32);
            nested.keys.push(Key { id, parent, word_parent });
            nested.bounds.push(Bound::opening(innermost));
        }
        nested.close_from(innermost, |_| true);
        nested
    }

    /// Closes the open ranges from `innermost` outwards, and returns the first that stays open.
    fn close_from(&mut self, mut innermost: Rank, is_over: impl Fn(PairId) -> bool) -> Rank {
        while let Some(&Key { id, parent, .. }) = self.key(innermost)
            && is_over(id)
        {
            self.bounds.push(Bound::closing(innermost));
            innermost = parent;
        }
        innermost
    }

    pub(super) fn longest(
        &self,
        pairs: &Pairs,
        block: Block<'_>,
        start: usize,
        fingers: &mut Fingers,
    ) -> Option<Match> {
        let text = &block.text[start..];
        let finger = &mut fingers.0[usize::from(text[0])];
        let passed = partition_point_near(&self.bounds, *finger as usize, |bound| {
            let key = pairs.get(self.keys[bound.rank().0 as usize].id).key;
            let order = key.cmp(&text[..key.len().min(text.len())]);
            if bound.closes() { order.is_lt() } else { order.is_le() }
        });
        *finger = passed as u32;
        let bound = self.bounds[passed.checked_sub(1)?];
        let mut key = self.key(bound.rank())?;
        if bound.closes() {
            key = self.key(key.parent)?;
        }
        if block.has_word_at(start + pairs.get(key.id).key.len()) {
            key = self.key(key.word_parent)?;
        }
        Some(Match::new(start..start + pairs.get(key.id).key.len(), key.id))
    }

    fn key(&self, rank: Rank) -> Option<&Key> {
        self.keys.get(rank.0 as usize)
    }
}

/// As `partition_point`, but it starts at `guess`, with steps that grow.
#[inline]
fn partition_point_near(
    bounds: &[Bound],
    guess: usize,
    is_passed: impl Fn(&Bound) -> bool,
) -> usize {
    let mut low = guess;
    let mut high = guess;
    let mut step = 1;
    while low > 0 && !is_passed(&bounds[low - 1]) {
        high = low - 1;
        low = low.saturating_sub(step);
        step *= 8;
    }
    while high < bounds.len() && is_passed(&bounds[high]) {
        low = high + 1;
        high = bounds.len().min(high + step);
        step *= 8;
    }
    low + bounds[low..high].partition_point(is_passed)
}
