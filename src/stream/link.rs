//! One stage, with the carry, line count and output buffer that it needs in a chain.

use std::sync::Arc;

use super::{
    carry::Carry,
    chunk::{Chunk, End},
    error::Error,
    output::{Output, OutputBuffer},
    position::Locator,
    sink::Sink,
    stage::{Plan, Stage},
};
use crate::{kernels::Backend, unicode::utf8};

/// Between calls, it keeps back no output: only the input that its stage holds.
pub(super) struct Link {
    feeder: Feeder,
    carry: Carry,
    output_buffer: OutputBuffer,
    /// Whether its stage, or a later one, has failed.
    has_failed: bool,
}

impl Link {
    pub(super) fn new(plan: &Arc<dyn Plan>, backend: Backend) -> Link {
        Link::with_stage(plan, Arc::clone(plan).start(), backend)
    }

    fn with_stage(plan: &Arc<dyn Plan>, stage: Box<dyn Stage>, backend: Backend) -> Link {
        let locator = Locator::new(plan.line_ends());
        Link {
            feeder: Feeder { plan: Arc::clone(plan), stage, backend, locator },
            carry: Carry::new(plan.max_held() + utf8::MAX_CUT_LEN),
            output_buffer: OutputBuffer::new(),
            has_failed: false,
        }
    }

    /// A link for another thread, which counts lines from where it starts.
    pub(super) fn fork(&self) -> Option<Link> {
        let Feeder { plan, stage, backend, locator } = &self.feeder;
        if stage.needs_positions() && locator.is_between_sources() {
            return None;
        }
        Some(Link::with_stage(plan, stage.fork()?, *backend))
    }

    pub(super) fn output_buffer(&mut self) -> &mut OutputBuffer {
        &mut self.output_buffer
    }

    pub(super) fn reset(&mut self) {
        self.feeder.stage.reset();
        self.feeder.locator.restart();
        self.carry.clear();
        self.has_failed = false;
    }

    pub(super) fn plan(&self) -> &dyn Plan {
        &*self.feeder.plan
    }

    pub(super) fn stage(&mut self) -> &mut dyn Stage {
        &mut *self.feeder.stage
    }

    pub(super) fn locator(&mut self) -> &mut Locator {
        &mut self.feeder.locator
    }

    pub(super) fn held_len(&self) -> usize {
        self.carry.len()
    }

    pub(super) fn has_failed(&self) -> bool {
        self.has_failed
    }

    /// After a fault of this link: how many links, from it on, get no more input and no end.
    pub(super) fn links_stopped_by_fault(&self) -> usize {
        if self.plan().fault_ends_next_stage() { 1 } else { 2 }
    }

    pub(super) fn push(&mut self, bytes: &mut [u8], sink: &mut dyn Sink) -> Result<(), Error> {
        let mut out = Output::new(&mut self.output_buffer, sink);
        let result = self.carry.push(bytes, |bytes| self.feeder.feed(bytes, None, &mut out));
        // The output before a fault goes on. If a later stage fails on it, that fault is earlier.
        let result = out.drain().and(result);
        self.has_failed = result.is_err();
        result
    }

    pub(super) fn end(&mut self, end: End, sink: &mut dyn Sink) -> Result<(), Error> {
        let mut out = Output::new(&mut self.output_buffer, sink);
        let result = self.carry.empty_into(|bytes| self.feeder.feed(bytes, Some(end), &mut out));
        let result = out.drain().and(result);
        self.has_failed = result.is_err();
        result
    }
}

/// Gives a stage its chunks as its plan asks for them.
struct Feeder {
    plan: Arc<dyn Plan>,
    stage: Box<dyn Stage>,
    backend: Backend,
    locator: Locator,
}

impl Feeder {
    /// Returns how many of `bytes` were consumed.
    fn feed(
        &mut self,
        bytes: &mut [u8],
        end: Option<End>,
        out: &mut Output<'_>,
    ) -> Result<usize, Error> {
        let len =
            if end.is_some() { bytes.len() } else { bytes.len() - self.unfinished_len(bytes) };
        let chunk = Chunk {
            bytes: &mut bytes[..len],
            end,
            backend: self.backend,
            locator: &mut self.locator,
        };
        let consumed = self.stage.transform(chunk, out)?;
        if consumed > 0 && self.stage.needs_positions() && !self.plan.counts_own_lines() {
            self.locator.advance(&bytes[..consumed]);
        }
        Ok(consumed)
    }

    /// How many bytes at the end of `bytes` the stage must not see before it sees the next ones.
    fn unfinished_len(&self, bytes: &[u8]) -> usize {
        if bytes.ends_with(b"\r") && self.plan.wants_whole_line_ends() {
            return 1;
        }
        if self.plan.wants_whole_characters() { utf8::cut_char_len(bytes) } else { 0 }
    }
}
