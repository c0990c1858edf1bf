//! Running transformations on streams. Nothing here knows a format.
//!
//! A [`Filter`] is a list of immutable [`Plan`]s. For each input, every plan starts a [`Stage`],
//! and the stages form a chain: bytes are pushed into the first, and each writes to the next. Only
//! [`driver`] and the adapters read and write.

#![cfg_attr(
    not(feature = "cli"),
    allow(dead_code, unused_imports, reason = "only the program has files and threads")
)]

mod adapters;
mod carry;
mod chain;
mod chunk;
mod cost;
pub(crate) mod driver;
mod error;
mod fence;
mod filter;
mod first_pass;
mod link;
mod output;
mod pipeline;
mod position;
mod sink;
mod stage;

pub use self::{
    adapters::{Applier, Reader, Writer},
    error::{DataError, DataErrorKind, Error},
    filter::Filter,
};
pub(crate) use self::{
    carry::keep_last,
    chunk::{Chunk, End},
    cost::Cost,
    error::{DataRemedy, Problem},
    fence::Fence,
    output::Output,
    position::{LineEnds, Locator, Origin, Position},
    stage::{Plan, Stage},
};
