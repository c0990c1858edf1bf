//! The cheap tests that come before the dictionary. A [`KeyPrefilter`] finds the *candidates*: the
//! offsets at which a key may start. A [`LengthFilter`] then says from the *prefix* at a candidate
//! which lengths a key there may have.

use std::hint::black_box;

use bstr::ByteSlice;

use super::{
    block::{Block, Edges, KeyStats},
    dictionary::BATCH,
    pairs::{KeyBytes, Pair, Pairs},
};
use crate::{
    engine::strategy::Strategy,
    kernels::{Backend, Bitmap, Fingerprints, Grams, Needle},
    unicode::{utf8, word},
};

/// A gram of fewer bytes stands nearly everywhere.
const MIN_GRAM_LEN: usize = 4;

/// If more keys than this are too short for a gram, their fingerprints find as many candidates as
/// those of all keys, and grams gain nothing.
const MAX_SHORT_KEYS: usize = 2 * Fingerprints::BUCKETS;

/// Grams pay where the fingerprints make more than one byte in this many a candidate.
const NEEDS_GRAMS: usize = 32;

/// After so many blocks with grams, the fingerprints get another try.
const GRAM_BLOCKS: usize = 16;

/// Up to so many keys are sorted, so that those of a bucket are alike.
const MAX_SORTED_KEYS: usize = 1024;

pub(super) enum KeyPrefilter {
    One(Needle),
    Fingerprints(Fingerprints),
    /// Fingerprints cost less, and are enough for a few keys, or for many that start unlike the
    /// text.
    FingerprintsOrGrams {
        all_keys: Fingerprints,
        long_keys: Grams,
        short_keys: Option<Fingerprints>,
    },
}

/// What a prefilter keeps from block to block.
#[derive(Default)]
pub(super) struct PrefilterState {
    gram_blocks_left: usize,
    of_short_keys: Bitmap,
}

impl KeyPrefilter {
    pub(super) fn new(pairs: &Pairs, stats: &KeyStats, edges: Edges) -> KeyPrefilter {
        if let Some(key) =
            pairs.keys().next().filter(|_| pairs.len() == 1 && Strategy::Needle.is_chosen(true))
        {
            return KeyPrefilter::One(Needle::new(key, telling_places(&[key], key.len())));
        }
        let all_keys = fingerprints(pairs.keys(), pairs.len(), stats);
        let short_count = stats.count(..MIN_GRAM_LEN);
        // The starts of words are few enough without.
        let grams_may_pay = edges == Edges::Anywhere && short_count <= MAX_SHORT_KEYS;
        let gram_len = stats.lengths().find(|&len| len >= MIN_GRAM_LEN);
        let Some(gram_len) = gram_len.filter(|_| grams_may_pay) else {
            return KeyPrefilter::Fingerprints(all_keys);
        };
        let mut long_keys = Grams::new(gram_len.min(Grams::MAX_LEN), pairs.len());
        pairs.keys().filter(|key| key.len() >= MIN_GRAM_LEN).for_each(|key| long_keys.add(key));
        let short_keys = pairs.keys().filter(|key| key.len() < MIN_GRAM_LEN);
        let short_keys = (short_count > 0).then(|| fingerprints(short_keys, short_count, stats));
        KeyPrefilter::FingerprintsOrGrams { all_keys, long_keys, short_keys }
    }

    pub(super) fn find(
        &self,
        backend: Backend,
        block: &[u8],
        candidates: &mut Bitmap,
        state: &mut PrefilterState,
    ) {
        match self {
            KeyPrefilter::One(needle) => {
                Strategy::Needle.note_run();
                needle.find(backend, block, candidates);
            }
            KeyPrefilter::Fingerprints(all_keys) => all_keys.find(backend, block, candidates),
            KeyPrefilter::FingerprintsOrGrams { all_keys, long_keys, short_keys } => {
                if state.gram_blocks_left == 0 {
                    all_keys.find(backend, block, candidates);
                    if !Strategy::Grams
                        .is_chosen(candidates.count(backend) > block.len() / NEEDS_GRAMS)
                    {
                        return;
                    }
                    state.gram_blocks_left = GRAM_BLOCKS;
                }
                state.gram_blocks_left -= 1;
                Strategy::Grams.note_run();
                long_keys.find(backend, block, candidates);
                if let Some(short_keys) = short_keys {
                    short_keys.find(backend, block, &mut state.of_short_keys);
                    candidates.add(&state.of_short_keys);
                }
            }
        }
    }
}

/// The fingerprints of `count` keys, among which must be one of the table's shortest.
fn fingerprints<'a>(
    mut keys: impl Iterator<Item = &'a [u8]>,
    count: usize,
    stats: &KeyStats,
) -> Fingerprints {
    let mut first_keys: Vec<&[u8]> = keys.by_ref().take(MAX_SORTED_KEYS).collect();
    // A short key makes its whole bucket less choosy, so those stay together.
    first_keys.sort_unstable_by_key(|key| (key.len().min(Fingerprints::PLACES), *key));
    let len = stats.lengths().next().unwrap_or(1).max(Fingerprints::PLACES);
    let mut fingerprints = Fingerprints::new(telling_places(&first_keys, len));
    let bucket_len = count.div_ceil(Fingerprints::BUCKETS);
    let mut keys = first_keys.into_iter().chain(keys);
    for bucket in 0..Fingerprints::BUCKETS {
        keys.by_ref().take(bucket_len).for_each(|key| fingerprints.add(bucket, key));
    }
    if Strategy::Fingerprints.is_chosen(true) {
        Strategy::Fingerprints.note_run();
    } else {
        // The empty key makes every offset a candidate.
        fingerprints.add(0, b"");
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

/// Which bytes of a key are its prefix, with the filters of lengths that are indexed by those.
pub(super) trait Prefixes {
    /// The lengths of the keys at `start`, and now and then another.
    fn lengths_at(&self, block: Block<'_>, start: usize) -> Lengths;

    /// The lengths at a candidate that likely has a key. A filter may save less there than it
    /// costs, so this may allow more lengths.
    #[inline(always)]
    fn lengths_at_likely(&self, block: Block<'_>, start: usize) -> Lengths {
        self.lengths_at(block, start)
    }
}

/// Each key has the longest prefix of a few fixed lengths that it can. So a few short keys do not
/// blunt the filter of the long ones.
pub(super) struct FixedPrefixes {
    /// Each filter with the length of its prefixes, from the shortest.
    filters: Vec<(usize, LengthFilter)>,
}

impl FixedPrefixes {
    pub(super) fn new(pairs: &Pairs, stats: &KeyStats) -> FixedPrefixes {
        let mut filters = Vec::new();
        for lengths in [1..4, 4..8, 8..PrefixHash::MAX_LEN, PrefixHash::MAX_LEN..usize::MAX] {
            if let Some(shortest) = stats.lengths().find(|len| lengths.contains(len)) {
                filters.push((shortest, LengthFilterBuilder::for_keys(stats.count(lengths))));
            }
        }
        for Pair { id, key, .. } in pairs.iter() {
            let fitting = filters.iter_mut().rfind(|(prefix_len, _)| *prefix_len <= key.len());
            let (prefix_len, filter) = fitting.expect("the shortest key has one");
            filter.add(PrefixHash::of(pairs.key(id).with_len(*prefix_len)), key.len());
        }
        let finish =
            |(prefix_len, filter): (usize, LengthFilterBuilder)| (prefix_len, filter.finish());
        FixedPrefixes { filters: filters.into_iter().map(finish).collect() }
    }
}

impl Prefixes for FixedPrefixes {
    #[inline(always)]
    fn lengths_at(&self, block: Block<'_>, start: usize) -> Lengths {
        let mut lengths = 0;
        for (prefix_len, filter) in &self.filters {
            lengths |= filter.get(PrefixHash::of(KeyBytes::new(&block.text[start..], *prefix_len)));
        }
        lengths
    }
}

/// A prefix runs from the first byte up to the next that is of no word character: `New` in
/// `New York`, and all of `@home`.
pub(super) struct WordPrefixes {
    /// The filter for the keys that are all prefix. Only one length can be right, so only its bit
    /// is tested.
    single_words: LengthFilter,
    others: Option<LengthFilter>,
    /// No prefix is shorter. It is kept small, since each byte of it costs a step.
    pub(super) min_len: usize,
}

impl WordPrefixes {
    /// [`Bitmap::near`] shows the end of a word up to this length.
    const MAX_WORD_LEN: usize = 56;

    pub(super) fn new(pairs: &Pairs) -> WordPrefixes {
        let is_single =
            |key: &[u8], word_len| word_len == key.len() && word_len <= WordPrefixes::MAX_WORD_LEN;
        let single_count = pairs.keys().filter(|key| is_single(key, first_word_len(key))).count();
        let other_count = pairs.len() - single_count;
        let mut single_words = LengthFilterBuilder::for_keys(single_count);
        let mut others = LengthFilterBuilder::for_keys(other_count);
        let mut min_len = 6;
        for Pair { id, key, .. } in pairs.iter() {
            let word_len = first_word_len(key);
            min_len = word_len.min(min_len);
            let filter = if is_single(key, word_len) { &mut single_words } else { &mut others };
            filter.add(PrefixHash::of(pairs.key(id).with_len(word_len)), key.len());
        }
        WordPrefixes {
            single_words: single_words.finish(),
            others: (other_count > 0).then(|| others.finish()),
            min_len,
        }
    }

    #[inline(always)]
    fn other_lengths(&self, prefix: KeyBytes<'_>) -> Lengths {
        self.others.as_ref().map_or(0, |others| others.get(PrefixHash::of(prefix)))
    }
}

impl Prefixes for WordPrefixes {
    #[inline(always)]
    fn lengths_at(&self, block: Block<'_>, start: usize) -> Lengths {
        let (prefix, word_length) = word_at(block, start);
        self.single_words.get(PrefixHash::of(prefix)) & word_length | self.other_lengths(prefix)
    }

    #[inline(always)]
    fn lengths_at_likely(&self, block: Block<'_>, start: usize) -> Lengths {
        let (prefix, word_length) = word_at(block, start);
        word_length | self.other_lengths(prefix)
    }
}

/// The prefix at `start`, and its length as a set.
#[inline(always)]
fn word_at(block: Block<'_>, start: usize) -> (KeyBytes<'_>, Lengths) {
    let words: &Bitmap = block.words.expect("these prefixes come with words");
    let ends = !words.near(start + 1);
    let prefix = KeyBytes::new(&block.text[start..], ends.trailing_zeros() as usize + 1);
    (prefix, ends & ends.wrapping_neg())
}

/// `key` is UTF-8.
#[inline]
fn first_word_len(key: &[u8]) -> usize {
    let ascii_len = key[1..].iter().take_while(|&&byte| word::is_ascii_word_byte(byte)).count() + 1;
    if key.get(ascii_len).is_none_or(u8::is_ascii) {
        return ascii_len;
    }
    let first_other = key
        .char_indices()
        .find(|&(_, end, character)| end > 1 && !word::is_word_character(character));
    first_other.map_or(key.len(), |(start, ..)| start.max(1))
}

/// A set of lengths, each as the bit `(len - 1) % 64`.
pub(super) type Lengths = u64;

/// A filter has this many bits for each key, within the two limits below.
const BITS_PER_KEY: usize = 256;

/// The bits of a filter that stays in a second-level cache.
const CACHED_BITS: usize = 1024 * 1024;

/// A filter that cannot stay there.
const MIN_BITS_PER_KEY: usize = 16;

/// The hash of a *prefix*: the first bytes of a key, or of the text at a candidate. Its seeds are
/// fixed, as a collision costs only a look-up.
#[derive(Clone, Copy)]
struct PrefixHash(u64);

impl PrefixHash {
    const MAX_LEN: usize = KeyBytes::SHORT_LEN;

    #[inline(always)]
    fn of(prefix: KeyBytes<'_>) -> PrefixHash {
        PrefixHash(prefix.short_hash([0x243F_6A88_85A3_08D3, 0x9E37_79B9_7F4A_7C15]))
    }

    #[inline(always)]
    fn rotation(self) -> u32 {
        self.0 as u32 % u64::BITS
    }
}

/// A prefix's hash chooses a word of the table, and how far the lengths in it are rotated. So the
/// bits of other prefixes in that word are spread evenly, even if all keys have one length.
struct LengthFilter {
    table: Vec<Lengths>,
    of_all_keys: Lengths,
}

impl LengthFilter {
    /// The lengths of the keys with this prefix, and now and then another.
    #[inline(always)]
    fn get(&self, prefix: PrefixHash) -> Lengths {
        self.table[self.index_of(prefix)].rotate_right(prefix.rotation()) & self.of_all_keys
    }

    /// The top half of the hash, as a fraction of the table.
    #[inline(always)]
    fn index_of(&self, prefix: PrefixHash) -> usize {
        (((prefix.0 >> 32) * self.table.len() as u64) >> 32) as usize
    }
}

/// Adds keys to a filter in batches, so that the waits for a large table's memory overlap.
struct LengthFilterBuilder {
    filter: LengthFilter,
    batch: Vec<(PrefixHash, Lengths)>,
}

impl LengthFilterBuilder {
    fn for_keys(count: usize) -> LengthFilterBuilder {
        let bits = count.saturating_mul(BITS_PER_KEY).min(CACHED_BITS);
        let len = (bits / 64).max(count.div_ceil(64 / MIN_BITS_PER_KEY)).max(1);
        let filter = LengthFilter { table: vec![0; len], of_all_keys: 0 };
        LengthFilterBuilder { filter, batch: Vec::with_capacity(BATCH) }
    }

    #[inline]
    fn add(&mut self, prefix: PrefixHash, key_len: usize) {
        self.batch.push((prefix, 1 << ((key_len - 1) % 64)));
        if self.batch.len() == BATCH {
            self.add_batch();
        }
    }

    fn finish(mut self) -> LengthFilter {
        self.add_batch();
        self.filter
    }

    fn add_batch(&mut self) {
        let filter = &mut self.filter;
        for &(prefix, _) in &self.batch {
            black_box(filter.get(prefix));
        }
        for (prefix, length) in self.batch.drain(..) {
            let index = filter.index_of(prefix);
            filter.table[index] |= length.rotate_left(prefix.rotation());
            filter.of_all_keys |= length;
        }
    }
}
