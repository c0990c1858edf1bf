//! The passes that come before the one that writes.
//!
//! Each first pass reads the whole source, through all the stages before it. So what
//! is kept for a later pass is only the source, however much those stages expand it.

use super::{buffer::ReadBuffer, rewind::Rewind, spool::Spool};
use crate::stream::{error::Error, first_pass::FirstPass, pipeline::Pipeline};

/// Runs every first pass, and gives the pipeline of the last pass. `source` is left at its start.
pub(super) fn run_first_passes(
    mut pipeline: Pipeline,
    source: &mut dyn Rewind,
    buffer: &mut ReadBuffer,
) -> Result<Pipeline, Error> {
    while let Some(mut first_pass) = FirstPass::of(&pipeline) {
        while let Some(bytes) = buffer.read_from(source)? {
            first_pass.push(bytes)?;
        }
        pipeline = first_pass.finish()?;
        source.rewind()?;
    }
    Ok(pipeline)
}

/// The first pass over a stream that cannot be read again, and so is kept as it comes.
pub(in crate::stream) struct SpooledFirstPass {
    first_pass: FirstPass,
    spool: Spool,
}

impl SpooledFirstPass {
    pub(in crate::stream) fn of(pipeline: &Pipeline) -> Option<SpooledFirstPass> {
        Some(SpooledFirstPass { first_pass: FirstPass::of(pipeline)?, spool: Spool::new() })
    }

    pub(in crate::stream) fn push(&mut self, bytes: &mut [u8]) -> Result<(), Error> {
        self.spool.keep(bytes)?;
        self.first_pass.push(bytes)
    }

    /// Runs any further first passes, and gives the pipeline of the last pass, and its source.
    pub(in crate::stream) fn finish(
        self,
        buffer: &mut ReadBuffer,
    ) -> Result<(Pipeline, Spool), Error> {
        let SpooledFirstPass { first_pass, mut spool } = self;
        let pipeline = first_pass.finish()?;
        spool.rewind()?;
        let pipeline = run_first_passes(pipeline, &mut spool, buffer)?;
        Ok((pipeline, spool))
    }
}
