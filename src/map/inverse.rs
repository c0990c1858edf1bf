//! Swapping the columns of a table.

use super::{
    error::{TableError, TableErrorKind},
    places::Places,
};
use crate::{
    engine::strings::{Dictionary, MAX_KEY_LEN, Pair, Pairs},
    unicode::display::Excerpt,
};

/// Each pair keeps its id, and so its place. The error is for the first pair at fault.
pub(super) fn invert(mut pairs: Pairs, places: &Places) -> Result<Dictionary, TableError> {
    let refuse = |kind, pairs: &Pairs, pair: Pair<'_>, reason: String| {
        let message = format!("the table has no inverse: {reason}");
        TableError::new(kind, places.locate(pairs, pair.id), message)
    };
    let mut refusal = None;
    if let Some((pair, reason)) = pairs.iter().find_map(|pair| Some((pair, unfit_value(pair)?))) {
        refusal = Some(refuse(TableErrorKind::Limit, &pairs, pair, reason));
        pairs.truncate(pair.id);
    }
    pairs.swap_columns();
    let mut inverse = Dictionary::default();
    inverse.append(pairs, |pairs, earlier, later| {
        let reason = format!(
            "{} becomes {}, and so does {} at {}",
            Excerpt(later.value),
            Excerpt(later.key),
            Excerpt(earlier.value),
            places.locate(pairs, earlier.id),
        );
        Err(refuse(TableErrorKind::Conflict, pairs, later, reason))
    })?;
    refusal.map_or(Ok(inverse), Err)
}

/// Why the value of `pair` cannot be a key.
fn unfit_value(pair: Pair<'_>) -> Option<String> {
    if pair.value.is_empty() {
        return Some(format!("{} becomes nothing", Excerpt(pair.key)));
    }
    (pair.value.len() > MAX_KEY_LEN)
        .then(|| format!("the value is over the {MAX_KEY_LEN} bytes of a key"))
}
