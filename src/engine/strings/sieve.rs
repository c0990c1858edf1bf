//! A quick test that rules out most of the places where no key starts.

use super::pairs::{PairId, Pairs};

/// How many bytes of a key the sieve looks at.
const DEPTH: usize = 3;

/// The keys are dealt into 64 groups. For each place in a key and each byte, a bit for every group
/// with a key that has that byte there. A text may start a key only if one group fits all places.
pub(super) struct Sieve([[u64; 256]; DEPTH]);

impl Sieve {
    /// `sorted` is in the order of the keys. Neighbours in it share their first bytes, so a group
    /// of them lets little else through.
    pub(super) fn new(pairs: &Pairs, sorted: &[PairId]) -> Sieve {
        assert!(!sorted.is_empty());
        let mut places = [[0; 256]; DEPTH];
        for (group, ids) in sorted.chunks(sorted.len().div_ceil(64)).enumerate() {
            let bit = 1 << group;
            for (place, groups_by_byte) in places.iter_mut().enumerate() {
                for &id in ids {
                    let Some(&byte) = pairs.key(id).get(place) else {
                        // After a short key, any byte may come.
                        groups_by_byte.iter_mut().for_each(|groups| *groups |= bit);
                        break;
                    };
                    groups_by_byte[usize::from(byte)] |= bit;
                }
            }
        }
        Sieve(places)
    }

    #[inline]
    pub(super) fn may_start_key(&self, text: &[u8]) -> bool {
        let Some(bytes) = text.first_chunk::<DEPTH>() else { return true };
        let mut groups = u64::MAX;
        for (groups_by_byte, &byte) in self.0.iter().zip(bytes) {
            groups &= groups_by_byte[usize::from(byte)];
        }
        groups != 0
    }
}
