//! Choosing the cheapest plan for some pairs.

use super::{expand::ExpandPlan, pairs::Pairs, replace::ReplacePlan};
use crate::{
    engine::bytes::BytePlan,
    kernels::{ByteSet, Expansions},
    stream::Filter,
};

pub(crate) fn compile(pairs: &Pairs) -> Filter {
    // For each byte, the value of some key that starts with it.
    let mut values: [Option<&[u8]>; 256] = [None; 256];
    for id in pairs.ids() {
        values[usize::from(pairs.key(id)[0])] = Some(pairs.value(id));
    }
    let value_of = |byte: u8| values[usize::from(byte)];
    let starts = ByteSet::new(|byte| value_of(byte).is_some());

    let keys_are_bytes = pairs.keys().all(|key| key.len() == 1);
    let max_value_len = pairs.ids().map(|id| pairs.value(id).len()).max().unwrap_or(0);
    if !keys_are_bytes || max_value_len > Expansions::MAX_LEN {
        return Filter::new(ReplacePlan::new(starts, pairs.clone()));
    }
    if max_value_len > 1 {
        let expansions = Expansions::new(|byte| value_of(byte).unwrap_or(&[byte]).to_vec());
        return Filter::new(ExpandPlan { starts, expansions });
    }
    Filter::new(BytePlan::new(|byte| match value_of(byte) {
        Some(value) => value.first().copied(),
        None => Some(byte),
    }))
}
