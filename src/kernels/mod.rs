//! Loops over slices and tables. They know no format, stream or error.
//!
//! Each kernel is written once over [`fearless_simd`]'s vectors. The vector part handles whole
//! vectors and says how far it came; a scalar loop finishes from there, and is the whole of the
//! scalar back end. A validating kernel returns the length of the valid prefix.

mod advance;
mod backend;
mod collapse;
mod compact;
mod decimal;
mod expansions;
mod map;
mod nibbles;
mod offsets;
mod repeat;
mod set;
mod splice;
#[cfg(test)]
mod tests;
mod vector;

pub use self::{
    advance::Advance,
    backend::{Backend, BackendError},
    collapse::{Collapse, RunRule},
    compact::{delete, squeeze},
    decimal::DecimalTable,
    expansions::Expansions,
    map::ByteMap,
    nibbles::split_nibbles,
    offsets::Offsets,
    repeat::Repeat,
    set::ByteSet,
    splice::Splicer,
    vector::NibbleTable,
};
