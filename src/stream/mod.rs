//! Running transformations on streams. Nothing here knows a format.
//!
//! A [`Filter`] is a list of immutable [`Plan`]s. For each stream, every plan starts a [`Stage`],
//! and the stages form a chain: bytes are pushed into the first, and each writes to the next.

pub(crate) mod chain;
pub(crate) mod copy;
pub(crate) mod cores;
mod error;
mod filter;
pub(crate) mod io;
pub(crate) mod parts;
mod position;
mod reader;
pub(crate) mod stage;
pub(crate) mod threads;
mod turn;
mod workers;
mod writer;

pub(crate) use self::{
    chain::keep_last,
    error::Problem,
    position::{LineRule, Locator, Origin, Position},
    stage::{Chunk, Cost, Cuts, End, Fence, Output, Plan, Properties, Stage},
};
pub use self::{
    copy::Applier,
    error::{DataError, DataErrorKind, Error},
    filter::Filter,
    reader::Reader,
    writer::Writer,
};
