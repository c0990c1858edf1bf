//! Sorting the keys of a table.

use crate::engine::strings::pairs::{PairId, Pairs};

/// In the order of their keys.
pub(super) fn sorted_ids(pairs: &Pairs) -> Vec<PairId> {
    // Most comparisons are settled by the first bytes, without a visit to the keys.
    let mut entries: Vec<([u8; 8], PairId)> =
        pairs.iter().map(|pair| (first_bytes(pair.key), pair.id)).collect();
    entries.sort_unstable_by(|&(first, id), &(other_first, other_id)| {
        let by_first = u64::from_be_bytes(first).cmp(&u64::from_be_bytes(other_first));
        by_first.then_with(|| pairs.get(id).key.cmp(pairs.get(other_id).key))
    });
    entries.iter().map(|&(_, id)| id).collect()
}

/// With zeros after a short key.
fn first_bytes(key: &[u8]) -> [u8; 8] {
    std::array::from_fn(|index| key.get(index).copied().unwrap_or(0))
}
