//! What a command does in JSON beside running its filter on the strings.

use memchr::memchr3;

use super::{escapes::needs_escape, tokens::LITERALS};
use crate::{
    decode::OnInvalid,
    engine::strings::{Pair, Pairs},
    stream::Filter,
};

#[derive(Clone)]
pub(crate) struct JsonRules {
    /// Whether each number is a field, even if no member is named.
    pub(crate) has_number_fields: bool,
    /// Whether the filter ignores the strings: it gives each stretch between two quotes or line
    /// ends its own result, and writes nothing that needs an escape. A string without escapes is
    /// then left in its gap, which is much faster.
    pub(crate) ignores_strings: bool,
    /// What each of [`LITERALS`] becomes, if the filter is to be kept from them.
    pub(super) literal_results: Option<Vec<Vec<u8>>>,
    /// A lone surrogate stays, unless this drops or replaces it.
    pub(super) invalid: OnInvalid,
    pub(crate) escapes: EscapeRule,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum EscapeRule {
    /// The filter gets the character, and that is escaped again.
    Respell,
    /// The same, but the characters of `--unicode-escapes` are not escaped again.
    DropUnicode,
    /// The filter gets only what stands between the escapes.
    Skip,
}

impl JsonRules {
    pub(crate) fn new(invalid: OnInvalid) -> JsonRules {
        JsonRules {
            has_number_fields: false,
            ignores_strings: false,
            literal_results: None,
            invalid,
            escapes: EscapeRule::Respell,
        }
    }

    /// Words such as `true` go through `filter`, and not through that for the fields.
    pub(crate) fn set_filter_of_literals(&mut self, filter: &Filter) {
        let result = |word: &str| filter.apply(word.as_bytes()).unwrap_or_else(|_| word.into());
        self.literal_results = Some(LITERALS.map(result).into());
    }

    pub(crate) fn result_of_literal(&self, word: &[u8]) -> &[u8] {
        let results = self.literal_results.iter().flatten();
        let found = LITERALS.iter().zip(results).find(|(literal, _)| literal.as_bytes() == word);
        found.expect("only a literal with a result is a field").1
    }

    /// Whether a string keeps its escapes if the filter leaves its text alone.
    pub(crate) fn keeps_escapes(&self) -> bool {
        self.escapes != EscapeRule::DropUnicode
            && !matches!(self.invalid, OnInvalid::Drop | OnInvalid::Replace)
    }
}

/// Whether a table of these pairs [ignores the strings](JsonRules::ignores_strings).
pub(crate) fn ignores_strings(pairs: &Pairs) -> bool {
    pairs.iter().all(|Pair { key, value, .. }| {
        memchr3(b'"', b'\n', b'\r', key).is_none() && !value.iter().copied().any(needs_escape)
    })
}
