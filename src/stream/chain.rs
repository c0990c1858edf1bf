//! Stages joined so that each writes to the next.
//!
//! After a fault, a chain does what a shell's pipe does: the later stages get the output before
//! the fault, and then the end of their input.

use super::{
    chunk::End,
    error::{DataError, Error},
    fence::ChainFences,
    link::Link,
    pipeline::Pipeline,
    position::Origin,
    sink::Sink,
};

/// The state of a whole filter on one stream. After an error, it must be reset before it is used.
pub(super) struct Chain {
    links: Vec<Link>,
    /// The link whose fault was reported.
    faulty_link: Option<usize>,
}

impl Chain {
    pub(super) fn new(pipeline: &Pipeline) -> Chain {
        debug_assert!(!pipeline.has_first_pass());
        pipeline.links().collect()
    }

    pub(super) fn reset(&mut self) {
        self.links.iter_mut().for_each(Link::reset);
        self.faulty_link = None;
    }

    pub(super) fn last_link(&mut self) -> &mut Link {
        self.links.last_mut().expect("a pipeline has a plan")
    }

    /// The next bytes are the first of the source with this index.
    pub(super) fn start_source(&mut self, source: usize) {
        // What an earlier link holds has yet to reach the later ones. It is taken to keep its length.
        let mut held = 0;
        for link in &mut self.links {
            held += link.held_len();
            link.locator().start_source(source, held);
        }
    }

    pub(super) fn push(&mut self, bytes: &mut [u8], sink: &mut dyn Sink) -> Result<(), Error> {
        let result = Links { links: &mut self.links, sink }.push(bytes);
        result.map_err(|error| self.stop(error, sink))
    }

    pub(super) fn end(&mut self, end: End, sink: &mut dyn Sink) -> Result<(), Error> {
        let result = end_each(&mut self.links, end, sink);
        result.map_err(|error| self.stop(error, sink))
    }

    /// Ends the links after a fault, and gives the error to report.
    #[cold]
    fn stop(&mut self, error: Error, sink: &mut dyn Sink) -> Error {
        if !matches!(error, Error::Data(_)) {
            return error;
        }
        self.faulty_link = Some(self.last_failed_link());
        loop {
            let failed = self.last_failed_link();
            let first_to_end = failed + self.links[failed].links_stopped_by_fault();
            let later_links = self.links.get_mut(first_to_end..).unwrap_or_default();
            match end_each(later_links, End::Stream, sink) {
                Ok(()) => return error,
                // The first fault has cut this link's input short, so it is the one to report.
                Err(Error::Data(_)) => {}
                Err(other) => return other,
            }
        }
    }

    /// An error passes back through the earlier links, so it started in the last that has failed.
    fn last_failed_link(&self) -> usize {
        self.links.iter().rposition(Link::has_failed).expect("only links find bad data")
    }

    /// A chain for another thread, if the stream can be shared. The last byte was a fence.
    pub(super) fn fork(&self) -> Option<Chain> {
        self.links.iter().map(Link::fork).collect()
    }

    /// Goes from just after one fence to just after another, whatever lies between them.
    pub(super) fn resume_after(&mut self, fence: u8, fences: &ChainFences) {
        assert!(self.links.iter().all(|link| link.held_len() == 0), "nothing is held at a fence");
        for (link, byte) in self.links.iter_mut().zip(fences.last_inputs(fence)) {
            link.stage().resume_after(byte);
        }
    }

    /// Moves past the bytes that `fork` has consumed since this was last called.
    pub(super) fn skip_part(&mut self, fork: &mut Chain) {
        for (link, forked) in self.links.iter_mut().zip(&mut fork.links) {
            if link.stage().needs_positions() {
                link.locator().skip(forked.locator().restart());
            }
        }
    }

    /// Places a fault that `fork` found in the part that comes next.
    pub(super) fn place_fault(&mut self, fork: &Chain, mut fault: DataError) -> DataError {
        let link = fork.faulty_link.expect("the fork has found a fault");
        fault.position = self.links[link].locator().position_at(fault.position);
        fault
    }
}

impl FromIterator<Link> for Chain {
    fn from_iter<I: IntoIterator<Item = Link>>(links: I) -> Chain {
        Chain { links: links.into_iter().collect(), faulty_link: None }
    }
}

/// Ends the links in order, so that each has had all its input.
fn end_each(mut links: &mut [Link], end: End, sink: &mut dyn Sink) -> Result<(), Error> {
    while let Some(link) = links.split_off_first_mut() {
        // This link may hold bytes of the source still, so for the later ones it has not ended.
        if end == End::Source && !link.plan().wants_source_ends() {
            break;
        }
        link.end(end, &mut Links { links, sink })?;
    }
    Ok(())
}

/// Some links and the sink after them, as the sink of the link before them.
struct Links<'a> {
    links: &'a mut [Link],
    sink: &'a mut dyn Sink,
}

impl Sink for Links<'_> {
    fn push(&mut self, bytes: &mut [u8]) -> Result<(), Error> {
        match self.links.split_first_mut() {
            Some((first, links)) => first.push(bytes, &mut Links { links, sink: self.sink }),
            None => self.sink.push(bytes),
        }
    }

    fn set_origin(&mut self, origin: Origin) {
        if let Some(first) = self.links.first_mut() {
            first.locator().set_origin(origin);
        }
    }
}
