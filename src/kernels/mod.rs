//! Loops over slices and tables. They know no format, stream or error.
//!
//! Each kernel is written once over [`fearless_simd`]'s vectors. The vector part handles whole
//! vectors and says how far it came; a scalar loop finishes from there, and is the whole of the
//! scalar back end. Only the kernel for ranges leaves that loop to its caller. A validating kernel returns the length of the valid prefix.

mod advance;
mod backend;
mod collapse;
mod compact;
mod decimal;
mod expansions;
mod fingerprints;
mod from_utf8;
mod grams;
mod line_ends;
mod map;
mod marks;
mod needle;
mod nibbles;
mod offsets;
mod pairs;
mod patterns;
mod ranges;
mod repeat;
mod set;
mod splice;
#[cfg(test)]
mod tests;
mod to_utf8;
mod two_bytes;
mod validate;
mod vector;

pub use self::{
    advance::Advance,
    backend::{Backend, BackendError},
    collapse::{Collapse, RunRule},
    compact::{delete, squeeze},
    decimal::DecimalTable,
    expansions::Expansions,
    fingerprints::Fingerprints,
    from_utf8::{ByteOrder, STRAY_UNIT_HIGH, find_strays, utf8_to_utf16},
    grams::Grams,
    line_ends::{LineEndBytes, count_line_ends, unify_line_ends},
    map::ByteMap,
    marks::Marks,
    needle::Needle,
    nibbles::split_nibbles,
    offsets::Offsets,
    patterns::{Pattern, Patterns},
    ranges::{ResultLen, UnitRange, can_replace_in_ranges, replace_in_ranges},
    repeat::Repeat,
    set::ByteSet,
    splice::Splicer,
    to_utf8::{CodeUnits, SplitUnits, Utf16Units, units_to_utf8, utf8_room},
    two_bytes::{TwoByteRow, replace_two_bytes},
    validate::is_utf8,
    vector::NibbleTable,
};
