//! The library's ways to run a filter a little at a time: on slices, as a reader, and as a writer.

mod applier;
mod poison;
mod pull;
mod reader;
mod writer;

pub use self::{applier::Applier, reader::Reader, writer::Writer};
