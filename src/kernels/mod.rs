//! Loops over slices and tables. They know no format, stream or error.
//!
//! Each kernel is written once over [`fearless_simd`]'s vectors. The vector part handles whole
//! vectors and says how far it came. A scalar loop finishes from there, and is the whole of the
//! scalar back end. Only the kernel for ranges leaves that loop to its caller. A validating kernel
//! returns the length of the valid prefix.

mod backend;
mod bitmap;
mod char_pairs;
mod chars;
pub mod digits;
mod double_bytes;
mod from_utf8;
mod line_ends;
mod map;
mod offsets;
mod prefilters;
mod quotes;
mod runs;
mod sequences;
mod set;
mod splice;
#[cfg(test)]
mod tests;
mod to_utf8;
mod vector;

pub use self::{
    backend::{Backend, BackendError},
    bitmap::Bitmap,
    char_pairs::{ANY_BYTE, CharPairs, PairBytes},
    chars::{
        ResultLen, TwoByteRow, UnitRange, are_ranges_fast, replace_in_ranges, replace_two_bytes,
    },
    digits::{DecimalTable, split_nibbles},
    double_bytes::{DoubleByteState, DoubleByteTable},
    from_utf8::{ByteOrder, CodeUnit, STRAY_UNIT_HIGH, find_strays, is_utf8, utf8_to_utf16},
    line_ends::{LineEndBytes, count_line_ends, count_lines_beyond_ascii, unify_line_ends},
    map::ByteMap,
    offsets::{Offsets, Pattern, Patterns},
    prefilters::{Fingerprints, Grams, Needle},
    quotes::{CsvLexer, JsonLandmarks, JsonLexer},
    runs::{Collapse, Repeat, RunRule},
    sequences::{Sequences, find_sequence},
    set::{ByteSet, delete, squeeze},
    splice::{Expansions, Splicer},
    to_utf8::{CodeUnits, SplitUnits, Utf16Units, units_to_utf8, utf8_room},
    vector::{Advance, NibbleTable},
};
