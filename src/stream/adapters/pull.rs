//! A chain that runs only until it has some output.
//!
//! A stage cannot stop in the middle of a chunk, and stages in a row multiply their growth. So each
//! stage here writes to a queue, and is fed only when that is empty, and only so much that the
//! queue stays small.

use crate::stream::{
    chunk::End,
    driver::{CHUNK, ReadBuffer, Source},
    error::{DataError, Error},
    link::Link,
    pipeline::Pipeline,
    position::Origin,
    sink::Sink,
};

/// About the most that one feeding writes. The bytes that the stage held may add to it.
const QUEUE_LEN: usize = 4 * CHUNK;

/// It gives the output and the error that a [`Chain`](crate::stream::chain::Chain) does.
pub(super) struct PullChain {
    buffer: ReadBuffer,
    links: Vec<QueuedLink>,
    output: Queue,
    /// The links before this one have ended or stopped.
    first_live: usize,
    input: Input,
    /// It is reported after the last output.
    fault: Option<DataError>,
}

/// What becomes of the first live link when its queue is empty.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Input {
    /// It gets more from the source.
    Open,
    /// It is ended.
    Closed,
    /// It is ended, and an earlier link has been ended because of a fault. Any further fault may
    /// only follow from that one.
    CutShort,
}

impl PullChain {
    pub(super) fn new(pipeline: &Pipeline) -> PullChain {
        debug_assert!(!pipeline.has_first_pass());
        let links = pipeline.links().map(|link| QueuedLink { queue: Queue::default(), link });
        PullChain {
            buffer: ReadBuffer::new(CHUNK),
            links: links.collect(),
            output: Queue::default(),
            first_live: 0,
            input: Input::Open,
            fault: None,
        }
    }

    pub(super) fn output(&self) -> &[u8] {
        &self.output.bytes[self.output.taken..]
    }

    pub(super) fn consume(&mut self, len: usize) {
        self.output.take(len);
    }

    /// Works until there is output, or the stream has ended. If `source` fails, nothing is lost.
    pub(super) fn fill(&mut self, source: &mut dyn Source) -> Result<(), Error> {
        while self.output.is_empty() {
            let mut live = self.first_live..self.links.len();
            if live.is_empty() {
                return self.fault.clone().map_or(Ok(()), |fault| Err(fault.into()));
            }
            match live.rfind(|&index| !self.links[index].queue.is_empty()) {
                Some(index) => self.feed(index)?,
                None if self.input == Input::Open => self.read(source)?,
                None => self.end_first_live()?,
            }
        }
        Ok(())
    }

    fn read(&mut self, source: &mut dyn Source) -> Result<(), Error> {
        match self.buffer.read_from(source)? {
            Some(bytes) => self.links[0].queue.push(bytes)?,
            None => self.input = Input::Closed,
        }
        Ok(())
    }

    fn feed(&mut self, index: usize) -> Result<(), Error> {
        let (QueuedLink { queue, link }, sink) = self.link_and_sink(index);
        let len = (QUEUE_LEN / link.plan().max_growth()).clamp(1, CHUNK);
        let result = link.push(queue.take(len), sink);
        self.note_fault(index, result)
    }

    fn end_first_live(&mut self) -> Result<(), Error> {
        let index = self.first_live;
        self.first_live += 1;
        if self.fault.is_some() {
            self.input = Input::CutShort;
        }
        let (QueuedLink { link, .. }, sink) = self.link_and_sink(index);
        let result = link.end(End::Stream, sink);
        self.note_fault(index, result)
    }

    fn link_and_sink(&mut self, index: usize) -> (&mut QueuedLink, &mut dyn Sink) {
        let (link, later_links) = self.links[index..].split_first_mut().expect("it is a link");
        match later_links.first_mut() {
            Some(next) => (link, next),
            None => (link, &mut self.output),
        }
    }

    /// If the link at `index` has found a fault, stops it and all before it.
    fn note_fault(&mut self, index: usize, result: Result<(), Error>) -> Result<(), Error> {
        let Err(Error::Data(fault)) = result else { return result };
        self.first_live = index + self.links[index].link.links_stopped_by_fault();
        if self.input != Input::CutShort {
            // If there is a fault already, this one lies in the output before it, and so is earlier.
            self.fault = Some(fault);
            self.input = Input::Closed;
        }
        Ok(())
    }
}

/// A link, and the input that it has yet to get.
struct QueuedLink {
    queue: Queue,
    link: Link,
}

impl Sink for QueuedLink {
    fn push(&mut self, bytes: &mut [u8]) -> Result<(), Error> {
        self.queue.push(bytes)
    }

    fn set_origin(&mut self, origin: Origin) {
        self.link.locator().set_origin(origin);
    }
}

#[derive(Default)]
struct Queue {
    bytes: Vec<u8>,
    taken: usize,
}

impl Queue {
    fn is_empty(&self) -> bool {
        self.taken == self.bytes.len()
    }

    /// Removes up to `max_len` bytes from the front.
    fn take(&mut self, max_len: usize) -> &mut [u8] {
        let rest = &mut self.bytes[self.taken..];
        let len = rest.len().min(max_len);
        self.taken += len;
        &mut rest[..len]
    }
}

impl Sink for Queue {
    fn push(&mut self, bytes: &mut [u8]) -> Result<(), Error> {
        if self.is_empty() {
            self.bytes.clear();
            self.taken = 0;
        }
        self.bytes.extend_from_slice(bytes);
        Ok(())
    }
}
