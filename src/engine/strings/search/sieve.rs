//! Marking the offsets of a block at which a key may start.

use super::{block::Edges, shape::Shape};
use crate::{
    engine::strings::pairs::Pairs,
    kernels::{Backend, Fingerprints, Grams, Marks, Needle},
    unicode::utf8,
};

/// A gram of fewer bytes stands nearly everywhere.
const MIN_GRAM_LEN: usize = 4;

/// With more keys that are too short for a gram, their fingerprints mark as much as those of all.
const MAX_SHORT_KEYS: usize = 2 * Fingerprints::BUCKETS;

/// Grams pay where the fingerprints mark more than one byte in this many.
const NEEDS_GRAMS: usize = 32;

/// After so many blocks with grams, the fingerprints get another try.
const GRAM_BLOCKS: usize = 16;

/// Up to so many keys are sorted, so that those of a bucket are alike.
const MAX_SORTED_KEYS: usize = 1024;

pub(super) enum Sieve {
    One(Needle),
    Fingerprints(Fingerprints),
    /// Fingerprints cost less, and are enough for a few keys, or for many that start unlike the text.
    FingerprintsOrGrams {
        all_keys: Fingerprints,
        long_keys: Grams,
        short_keys: Option<Fingerprints>,
    },
}

/// What a sieve keeps from block to block.
#[derive(Default)]
pub(super) struct SieveState {
    gram_blocks_left: usize,
    short_key_starts: Marks,
}

impl Sieve {
    pub(super) fn new(pairs: &Pairs, shape: &Shape, edges: Edges) -> Sieve {
        if let Some(key) = pairs.keys().next().filter(|_| pairs.len() == 1) {
            return Sieve::One(Needle::new(key, telling_places(&[key], key.len())));
        }
        let all_keys = fingerprints(pairs.keys(), pairs.len(), shape);
        let short_count = shape.count(..MIN_GRAM_LEN);
        // The starts of words are few enough without.
        let grams_may_pay = edges == Edges::Anywhere && short_count <= MAX_SHORT_KEYS;
        let gram_len = shape.lengths().find(|&len| len >= MIN_GRAM_LEN);
        let Some(gram_len) = gram_len.filter(|_| grams_may_pay) else {
            return Sieve::Fingerprints(all_keys);
        };
        let mut long_keys = Grams::new(gram_len.min(Grams::MAX_LEN), pairs.len());
        pairs.keys().filter(|key| key.len() >= MIN_GRAM_LEN).for_each(|key| long_keys.add(key));
        let short_keys = pairs.keys().filter(|key| key.len() < MIN_GRAM_LEN);
        let short_keys = (short_count > 0).then(|| fingerprints(short_keys, short_count, shape));
        Sieve::FingerprintsOrGrams { all_keys, long_keys, short_keys }
    }

    pub(super) fn mark(
        &self,
        backend: Backend,
        block: &[u8],
        starts: &mut Marks,
        state: &mut SieveState,
    ) {
        match self {
            Sieve::One(needle) => needle.mark(backend, block, starts),
            Sieve::Fingerprints(all_keys) => all_keys.mark(backend, block, starts),
            Sieve::FingerprintsOrGrams { all_keys, long_keys, short_keys } => {
                if state.gram_blocks_left == 0 {
                    all_keys.mark(backend, block, starts);
                    if starts.count(backend) <= block.len() / NEEDS_GRAMS {
                        return;
                    }
                    state.gram_blocks_left = GRAM_BLOCKS;
                }
                state.gram_blocks_left -= 1;
                long_keys.mark(backend, block, starts);
                if let Some(short_keys) = short_keys {
                    short_keys.mark(backend, block, &mut state.short_key_starts);
                    starts.add(&state.short_key_starts);
                }
            }
        }
    }
}

/// For `count` keys, among which is one of the table's shortest.
fn fingerprints<'a>(
    mut keys: impl Iterator<Item = &'a [u8]>,
    count: usize,
    shape: &Shape,
) -> Fingerprints {
    let mut first_keys: Vec<&[u8]> = keys.by_ref().take(MAX_SORTED_KEYS).collect();
    // A short key makes its whole bucket less choosy, so those stay together.
    first_keys.sort_unstable_by_key(|key| (key.len().min(Fingerprints::PLACES), *key));
    let len = shape.lengths().next().unwrap_or(1).max(Fingerprints::PLACES);
    let mut fingerprints = Fingerprints::new(telling_places(&first_keys, len));
    let bucket_len = count.div_ceil(Fingerprints::BUCKETS);
    let mut keys = first_keys.into_iter().chain(keys);
    for bucket in 0..Fingerprints::BUCKETS {
        keys.by_ref().take(bucket_len).for_each(|key| fingerprints.add(bucket, key));
    }
    fingerprints
}

/// Among the first `len`. Places that are far apart tell most, but not the first byte of a
/// character: a whole script has only a few of those.
fn telling_places<const N: usize>(keys: &[&[u8]], len: usize) -> [usize; N] {
    let is_telling = |&place: &usize| {
        let leads =
            keys.iter().filter_map(|key| key.get(place)).filter(|&&byte| utf8::is_lead(byte));
        leads.count() <= keys.len() / 2
    };
    let (mut places, others): (Vec<usize>, Vec<usize>) =
        (0..len.min(Fingerprints::SPAN)).partition(is_telling);
    places.extend(others.iter().take(N.saturating_sub(places.len())));
    std::array::from_fn(|nth| places[nth * (places.len() - 1) / (N - 1)])
}
