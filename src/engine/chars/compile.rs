//! Choosing the cheapest plan for some rules.

use super::{
    plan::CharPlan,
    rules::{Rules, Target},
};
use crate::{
    engine::bytes::BytePlan,
    stream::Filter,
    unicode::symbol::{self, ASCII, BEYOND_ASCII, SymbolSet, Unit},
};

/// The filter that applies `rules` to each `unit` of its input.
pub(crate) fn compile(rules: Rules, unit: Unit) -> Filter {
    if unit == Unit::Char && !needs_only_bytes(&rules) {
        return compile_for_characters(rules);
    }
    let results: [Option<u8>; 256] = std::array::from_fn(|byte| {
        rules.apply(symbol::from_byte(byte as u8)).map(symbol::first_byte)
    });
    let plan = BytePlan::new(|byte| results[usize::from(byte)]);
    Filter::new(plan.squeezing(|byte| rules.squeeze.contains(&symbol::from_byte(byte))))
}

/// ASCII is deleted and squeezed by the byte kernels, and last: sooner, that could join stray bytes
/// into a character.
fn compile_for_characters(mut rules: Rules) -> Filter {
    let mut squeezed = std::mem::take(&mut rules.squeeze);
    let squeezed_ascii = take_ascii(&mut squeezed);
    // A deleted symbol does not part the repeats around it, so their squeeze must see it.
    let deleted_ascii =
        if squeezed.is_empty() { take_ascii(&mut rules.delete) } else { SymbolSet::new() };
    let characters = Filter::new(CharPlan::squeezing(rules, squeezed));
    if deleted_ascii.is_empty() && squeezed_ascii.is_empty() {
        return characters;
    }
    let bytes = BytePlan::new(|byte| (!deleted_ascii.contains(&byte.into())).then_some(byte));
    characters.then(Filter::new(bytes.squeezing(|byte| squeezed_ascii.contains(&byte.into()))))
}

/// Moves the ASCII of `set` to a set of its own.
fn take_ascii(set: &mut SymbolSet) -> SymbolSet {
    let ascii = set.iter().filter_map(|range| symbol::intersection(range, &ASCII)).collect();
    set.remove(ASCII);
    ascii
}

/// Whether taking every byte beyond ASCII as stray gives the same result.
fn needs_only_bytes(rules: &Rules) -> bool {
    let ascii_stays_ascii =
        ASCII.filter_map(|symbol| rules.apply(symbol)).all(|result| ASCII.contains(&result));
    if !ascii_stays_ascii {
        return false;
    }
    let leaves_all_beyond_ascii = rules.named_beyond_ascii().next().is_none();
    leaves_all_beyond_ascii || deletes_all_beyond_ascii(rules) || merges_all_beyond_ascii(rules)
}

fn deletes_all_beyond_ascii(rules: &Rules) -> bool {
    BEYOND_ASCII.iter().all(|part| rules.delete.gaps(part).next().is_none())
}

/// Whether they all become one ASCII character that is squeezed, as under `-cs a-z '\n'`.
fn merges_all_beyond_ascii(rules: &Rules) -> bool {
    let Some(result) = rules.apply(*BEYOND_ASCII[0].start()) else { return false };
    if !ASCII.contains(&result) || !rules.squeeze.contains(&result) {
        return false;
    }
    BEYOND_ASCII.iter().all(|part| match rules.mapping.get_key_value(part.start()) {
        Some((range, target)) => range.contains(part.end()) && *target == Target::Constant(result),
        None => false,
    })
}
