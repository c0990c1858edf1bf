//! Choosing the cheapest plan for some pairs.

use super::{characters::CharPairs, expand::ExpandPlan, pairs::Pairs, replace::ReplacePlan};
use crate::{
    engine::{bytes::BytePlan, chars::CharPlan, line_ends::LfPlan},
    kernels::{ByteSet, Expansions},
    stream::Filter,
};

pub(crate) fn compile(pairs: &Pairs) -> Filter {
    if makes_every_line_end(pairs, b"\n") {
        return compile_lf();
    }
    if makes_every_line_end(pairs, b"\r\n") {
        return compile_crlf();
    }
    if let Some(characters) = CharPairs::new(pairs) {
        return Filter::new(CharPlan::new(characters));
    }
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

/// The filter that makes every line end an LF.
pub(crate) fn compile_lf() -> Filter {
    Filter::new(LfPlan)
}

/// The filter that makes every line end a CRLF.
pub(crate) fn compile_crlf() -> Filter {
    let mut pairs = Pairs::default();
    pairs.push(b"\n", b"\r\n");
    compile_lf().then(compile(&pairs))
}

/// Whether `pairs` turn CRLF, CR and LF into `line_end`, and do nothing else.
fn makes_every_line_end(pairs: &Pairs, line_end: &[u8]) -> bool {
    const LINE_ENDS: [&[u8]; 3] = [b"\r\n", b"\r", b"\n"];
    let has_key = |key: &[u8]| pairs.keys().any(|other| other == key);
    pairs.ids().all(|id| LINE_ENDS.contains(&pairs.key(id)) && pairs.value(id) == line_end)
        && has_key(b"\r\n")
        && has_key(b"\r")
        && (has_key(b"\n") || line_end == b"\n")
}
