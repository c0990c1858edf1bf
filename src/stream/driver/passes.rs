//! The passes that come before the one that writes.
//!
//! Each scan of a pipeline takes a pass over the source, through all the stages before it. So what
//! is kept for a later pass is only the source, however much those stages expand it.

use super::{buffer::ReadBuffer, rewind::Rewind, spool::Spool};
use crate::stream::{error::Error, pipeline::Pipeline, scan::Scan};

/// Runs every scan, and gives the pipeline of the last pass. `source` is left at its start.
pub(super) fn run_scans(
    mut pipeline: Pipeline,
    source: &mut dyn Rewind,
    buffer: &mut ReadBuffer,
) -> Result<Pipeline, Error> {
    while let Some(mut scan) = Scan::first_of(&pipeline) {
        while let Some(bytes) = buffer.read_from(source)? {
            scan.push(bytes)?;
        }
        pipeline = scan.finish()?;
        source.rewind()?;
    }
    Ok(pipeline)
}

/// The first pass over a stream that cannot be read again, and so is kept as it comes.
pub(in crate::stream) struct SpooledScan {
    scan: Scan,
    spool: Spool,
}

impl SpooledScan {
    pub(in crate::stream) fn first_of(pipeline: &Pipeline) -> Option<SpooledScan> {
        Some(SpooledScan { scan: Scan::first_of(pipeline)?, spool: Spool::new() })
    }

    pub(in crate::stream) fn push(&mut self, bytes: &mut [u8]) -> Result<(), Error> {
        self.spool.keep(bytes)?;
        self.scan.push(bytes)
    }

    /// Runs any further scans, and gives the pipeline of the last pass, and its source.
    pub(in crate::stream) fn finish(
        self,
        buffer: &mut ReadBuffer,
    ) -> Result<(Pipeline, Spool), Error> {
        let SpooledScan { scan, mut spool } = self;
        let pipeline = scan.finish()?;
        spool.rewind()?;
        let pipeline = run_scans(pipeline, &mut spool, buffer)?;
        Ok((pipeline, spool))
    }
}
