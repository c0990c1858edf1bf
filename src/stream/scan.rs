//! The first pass of a filter that reads its input twice.

use super::{chain::Chain, chunk::End, error::Error, pipeline::Pipeline, sink::Sink};

/// A pipeline's first scan, and the stages that lead up to it.
pub(super) struct Scan {
    pipeline: Pipeline,
    index: usize,
    chain: Chain,
}

impl Scan {
    pub(super) fn first_of(pipeline: &Pipeline) -> Option<Scan> {
        let index = pipeline.scans().next()?;
        let chain = pipeline.links().take(index + 1).collect();
        Some(Scan { pipeline: pipeline.clone(), index, chain })
    }

    pub(super) fn push(&mut self, bytes: &mut [u8]) -> Result<(), Error> {
        self.chain.push(bytes, &mut NoOutput)
    }

    /// The pipeline for the next pass, in which the plan that the scan has found takes its place.
    pub(super) fn finish(mut self) -> Result<Pipeline, Error> {
        self.chain.end(End::Stream, &mut NoOutput)?;
        let plan = self.chain.last_link().stage().second_pass();
        let plan = plan.expect("a scan without a fault finds a plan");
        Ok(self.pipeline.with_plan_replaced(self.index, plan))
    }
}

struct NoOutput;

impl Sink for NoOutput {
    fn push(&mut self, _: &mut [u8]) -> Result<(), Error> {
        unreachable!("a scan writes nothing")
    }
}
