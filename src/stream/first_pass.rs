//! The first pass of a filter that reads its input twice.

use super::{chain::Chain, chunk::End, error::Error, pipeline::Pipeline, sink::Sink};

/// A pipeline's earliest first pass, and the stages that lead up to it.
pub(super) struct FirstPass {
    pipeline: Pipeline,
    index: usize,
    chain: Chain,
}

impl FirstPass {
    pub(super) fn of(pipeline: &Pipeline) -> Option<FirstPass> {
        let index = pipeline.first_passes().next()?;
        let chain = pipeline.links().take(index + 1).collect();
        Some(FirstPass { pipeline: pipeline.clone(), index, chain })
    }

    /// Its sink is [`NoOutput`].
    pub(super) fn chain(&mut self) -> &mut Chain {
        &mut self.chain
    }

    pub(super) fn push(&mut self, bytes: &mut [u8]) -> Result<(), Error> {
        self.chain.push(bytes, &mut NoOutput)
    }

    /// The pipeline for the next pass, in which the plan that this one has found takes its place.
    pub(super) fn finish(mut self) -> Result<Pipeline, Error> {
        self.chain.end(End::Stream, &mut NoOutput)?;
        let plan = self.chain.last_link().stage().second_pass();
        let plan = plan.expect("a first pass without a fault finds a plan");
        Ok(self.pipeline.with_plan_replaced(self.index, plan))
    }
}

pub(super) struct NoOutput;

impl Sink for NoOutput {
    fn push(&mut self, _: &mut [u8]) -> Result<(), Error> {
        unreachable!("a first pass writes nothing")
    }
}
