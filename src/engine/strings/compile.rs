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
    engine::{
        bytes::BytePlan,
        chars::CharPlan,
        line_ends::{self, LfPlan, MAX_CRS},
    },
    kernels::{ByteSet, Expansions},
    stream::Filter,
};

/// For keys that match exactly, and anywhere.
pub(crate) fn compile(table: &Dictionary) -> Filter {
    let pairs = table.pairs();
    // The built-in tables know the extra CRs of a line end, and a table of the user's may not.
    for max_crs in [MAX_CRS, 1] {
        if makes_every_line_end(pairs, max_crs, b"\n") {
            return Filter::new(LfPlan { max_crs });
        }
        if makes_every_line_end(pairs, max_crs, b"\r\n") {
            return Filter::new(LfPlan { max_crs }).then(lf_to_crlf());
        }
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
    Filter::new(LfPlan { max_crs: MAX_CRS })
}

/// The filter that makes every line end a CRLF.
pub(crate) fn compile_crlf() -> Filter {
    compile_lf().then(lf_to_crlf())
}

fn lf_to_crlf() -> Filter {
    let mut table = Dictionary::default();
    table.insert(b"\n", b"\r\n");
    compile(&table)
}

/// Whether `pairs` turn each line end of up to `max_crs` CRs into `line_end`, and do nothing else.
fn makes_every_line_end(pairs: &Pairs, max_crs: usize, line_end: &[u8]) -> bool {
    let spellings = || line_ends::spellings(max_crs).map(String::into_bytes);
    let is_spelling = |key: &[u8]| spellings().any(|spelling| spelling == key);
    let has_key = |key: &[u8]| pairs.keys().any(|other| other == key);
    pairs.iter().all(|pair| pair.value == line_end && is_spelling(pair.key))
        && spellings().all(|spelling| has_key(&spelling) || spelling == b"\n" && line_end == b"\n")
}
