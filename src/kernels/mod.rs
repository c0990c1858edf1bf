//! Loops over slices and tables. They know no format, stream or error.
//!
//! Each kernel is written once over [`fearless_simd`]'s vectors. The vector part handles whole
//! vectors and says how far it came. A scalar loop finishes from there, and is the whole of the
//! scalar back end. Only the kernel for ranges leaves that loop to its caller. A validating kernel
//! returns the length of the valid prefix.

pub(crate) mod backend;
pub(crate) mod bitmap;
pub(crate) mod chars;
pub mod digits;
pub(crate) mod from_utf8;
pub(crate) mod line_ends;
pub(crate) mod map;
pub(crate) mod offsets;
pub(crate) mod prefilters;
pub(crate) mod runs;
pub(crate) mod set;
pub(crate) mod splice;
#[cfg(test)]
mod tests;
pub(crate) mod to_utf8;
pub(crate) mod vector;

pub use self::{
    backend::{Backend, BackendError},
    bitmap::Bitmap,
    chars::{
        ResultLen, TwoByteRow, UnitRange, are_ranges_fast, replace_in_ranges, replace_two_bytes,
    },
    digits::{DecimalTable, split_nibbles},
    from_utf8::{ByteOrder, CodeUnit, STRAY_UNIT_HIGH, find_strays, is_utf8, utf8_to_utf16},
    line_ends::{LineEndBytes, count_line_ends, unify_line_ends},
    map::ByteMap,
    offsets::{Offsets, Pattern, Patterns},
    prefilters::{Fingerprints, Grams, Needle},
    runs::{Collapse, Repeat, RunRule},
    set::{ByteSet, delete, squeeze},
    splice::{Expansions, Splicer},
    to_utf8::{CodeUnits, SplitUnits, Utf16Units, units_to_utf8, utf8_room},
    vector::{Advance, NibbleTable},
};
