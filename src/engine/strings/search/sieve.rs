//! Marking the offsets of a block at which a key may start.

use super::shape::Shape;
use crate::{
    engine::strings::pairs::Pairs,
    kernels::{Backend, Fingerprints, Grams, Marks},
    unicode::utf8,
};

/// A gram of fewer bytes stands nearly everywhere.
const MIN_GRAM_LEN: usize = 4;

/// Grams pay where the fingerprints mark more than one byte in this many.
const NEEDS_GRAMS: usize = 32;

/// After so many blocks with grams, the fingerprints get another try.
const BLOCKS_OF_GRAMS: usize = 16;

/// Up to so many keys are sorted, so that those of a bucket are alike.
const MAX_SORTED_KEYS: usize = 1024;

/// Fingerprints cost least, and are enough for a few keys, or for many that start unlike the text.
pub(super) struct Sieve {
    all_keys: Fingerprints,
    long_keys: Option<Grams>,
    /// Those that have no gram, if any do.
    short_keys: Option<Fingerprints>,
}

impl Sieve {
    /// Only fingerprints.
    pub(super) fn coarse(pairs: &Pairs, shape: &Shape) -> Sieve {
        let all_keys = fingerprints(pairs.keys(), pairs.len(), shape);
        Sieve { all_keys, long_keys: None, short_keys: None }
    }

    pub(super) fn fine(pairs: &Pairs, shape: &Shape) -> Sieve {
        let mut sieve = Sieve::coarse(pairs, shape);
        let short_count = shape.count(..MIN_GRAM_LEN);
        let gram_len = shape.lengths().find(|&len| len >= MIN_GRAM_LEN);
        let Some(gram_len) = gram_len.filter(|_| pairs.len() <= Grams::MAX_KEYS) else {
            return sieve;
        };
        // So many short keys would mark as much as all do.
        if short_count > 2 * Fingerprints::BUCKETS {
            return sieve;
        }
        let grams = sieve.long_keys.insert(Grams::new(gram_len.min(Grams::MAX_LEN), pairs.len()));
        pairs.keys().filter(|key| key.len() >= MIN_GRAM_LEN).for_each(|key| grams.add(key));
        if short_count > 0 {
            let short_keys = pairs.keys().filter(|key| key.len() < MIN_GRAM_LEN);
            sieve.short_keys = Some(fingerprints(short_keys, short_count, shape));
        }
        sieve
    }

    /// `spare` is overwritten.
    pub(super) fn mark(
        &self,
        backend: Backend,
        block: &[u8],
        starts: &mut Marks,
        spare: &mut Marks,
        blocks_of_grams: &mut usize,
    ) {
        let Some(long_keys) = &self.long_keys else {
            return self.all_keys.mark(backend, block, starts);
        };
        if *blocks_of_grams == 0 {
            self.all_keys.mark(backend, block, starts);
            if starts.count(backend) <= block.len() / NEEDS_GRAMS {
                return;
            }
            *blocks_of_grams = BLOCKS_OF_GRAMS;
        }
        *blocks_of_grams -= 1;
        long_keys.mark(backend, block, starts);
        if let Some(short_keys) = &self.short_keys {
            short_keys.mark(backend, block, spare);
            starts.add(spare);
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
    let min_len = shape.lengths().next().unwrap_or(1);
    let mut fingerprints = Fingerprints::new(telling_places(&first_keys, min_len));
    let bucket_len = count.div_ceil(Fingerprints::BUCKETS).max(1);
    let mut keys = first_keys.into_iter().chain(keys);
    for bucket in 0..Fingerprints::BUCKETS {
        keys.by_ref().take(bucket_len).for_each(|key| fingerprints.add(bucket, key));
    }
    fingerprints
}

/// Places that are far apart tell most, but not the first byte of a character: a whole script has
/// only a few of those.
fn telling_places(keys: &[&[u8]], min_len: usize) -> [usize; Fingerprints::PLACES] {
    let all = 0..min_len.clamp(Fingerprints::PLACES, Fingerprints::SPAN);
    let leads_at = |place: usize| {
        keys.iter().filter(|key| key.get(place).copied().is_some_and(utf8::is_lead)).count()
    };
    let mut places: Vec<usize> =
        all.clone().filter(|&place| leads_at(place) <= keys.len() / 2).collect();
    if places.len() < Fingerprints::PLACES {
        let others: Vec<usize> = all.filter(|place| !places.contains(place)).collect();
        places.extend(&others[..Fingerprints::PLACES - places.len()]);
    }
    std::array::from_fn(|nth| places[nth * (places.len() - 1) / (Fingerprints::PLACES - 1)])
}
