//! Replacing each character of UTF-8 by a string of any length.
//!
//! A [`CharMap`] says what a symbol becomes. It is asked when the symbol is first met, and the
//! answer is kept in a table. So no class is ever expanded, and several maps in a row cost what one
//! does. Each block of text takes one of two strategies:
//!
//! - [`sparse`]: vector kernels replace ASCII and the two-byte characters that keep their length.
//!   The few other symbols are looked up one by one, and what lies between them is copied.
//! - [`dense`]: where those are many, a kernel decodes the block, and all are looked up with no
//!   branch.

mod dense;
mod map;
mod plan;
mod sparse;
mod table;

pub(crate) use self::{
    map::{CharMap, Composed, Mapping, Rules, Translation},
    plan::{CharPlan, compile},
};
