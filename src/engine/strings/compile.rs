//! Choosing the cheapest plan for some pairs.

use super::{
    characters::CharPairs,
    dictionary::Dictionary,
    expand::ExpandPlan,
    matcher::Matcher,
    pairs::Pairs,
    replace::{ReplacePlan, Replacement},
    search::Edges,
};
use crate::{
    engine::{bytes::BytePlan, chars::CharPlan, line_ends::LfPlan},
    kernels::{ByteSet, Expansions},
    stream::Filter,
};

/// For keys that match exactly, and anywhere.
pub(crate) fn compile(table: &Dictionary) -> Filter {
    let pairs = table.pairs();
    if makes_every_line_end(pairs, b"\n") {
        return compile_lf();
    }
    if makes_every_line_end(pairs, b"\r\n") {
        return compile_crlf();
    }
    if let Some(characters) = CharPairs::new(pairs) {
        return Filter::new(CharPlan::new(characters));
    }
    if pairs.iter().any(|pair| pair.key.len() > 1 || pair.value.len() > Expansions::MAX_LEN) {
        return compile_matcher(Matcher::exact(table.clone(), Edges::Anywhere), Replacement::Value);
    }
    let value_of = |byte: u8| table.find(&[byte]).map(|pair| pair.value);
    if pairs.iter().any(|pair| pair.value.len() > 1) {
        let starts = ByteSet::new(|byte| value_of(byte).is_some());
        let expansions = Expansions::new(|byte| value_of(byte).unwrap_or(&[byte]).to_vec());
        return Filter::new(ExpandPlan { starts, expansions });
    }
    Filter::new(BytePlan::new(|byte| match value_of(byte) {
        Some(value) => value.first().copied(),
        None => Some(byte),
    }))
}

pub(crate) fn compile_matcher(matcher: Matcher, replacement: Replacement) -> Filter {
    Filter::new(ReplacePlan::new(matcher, replacement))
}

/// The filter that makes every line end an LF.
pub(crate) fn compile_lf() -> Filter {
    Filter::new(LfPlan)
}

/// The filter that makes every line end a CRLF.
pub(crate) fn compile_crlf() -> Filter {
    let mut table = Dictionary::default();
    table.insert(b"\n", b"\r\n");
    compile_lf().then(compile(&table))
}

/// Whether `pairs` turn CRLF, CR and LF into `line_end`, and do nothing else.
fn makes_every_line_end(pairs: &Pairs, line_end: &[u8]) -> bool {
    const LINE_ENDS: [&[u8]; 3] = [b"\r\n", b"\r", b"\n"];
    let has_key = |key: &[u8]| pairs.keys().any(|other| other == key);
    pairs.iter().all(|pair| LINE_ENDS.contains(&pair.key) && pair.value == line_end)
        && has_key(b"\r\n")
        && has_key(b"\r")
        && (has_key(b"\n") || line_end == b"\n")
}
