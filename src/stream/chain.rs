//! Stages joined so that each writes to the next.
//!
//! After a fault, a chain does what a shell's pipe does: the later stages get the output before
//! the fault, and then the end of their input.

use std::ops::Range;

use super::{
    error::{DataError, Error},
    position::{Locator, Origin},
    stage::{Chunk, Cuts, End, Fence, Output, OutputBuffer, Properties, Sink, Stage},
};
use crate::{
    kernels::{Backend, ByteSet},
    unicode::utf8,
};

/// The state of a whole filter on one stream. After an error, it must be reset before it is used.
pub(crate) struct Chain {
    links: Vec<Link>,
    /// The link whose fault was reported.
    faulty_link: Option<usize>,
}

impl Chain {
    pub(super) fn new(links: impl Iterator<Item = Link>) -> Chain {
        Chain { links: links.collect(), faulty_link: None }
    }

    pub(crate) fn reset(&mut self) {
        self.links.iter_mut().for_each(Link::reset);
        self.faulty_link = None;
    }

    pub(super) fn last_link(&mut self) -> &mut Link {
        self.links.last_mut().expect("a filter has a plan")
    }

    /// Notes that the next bytes are the first of the source with this index.
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "the library reads one source"))]
    pub(crate) fn start_source(&mut self, source: usize) {
        // What an earlier link holds has yet to reach the later ones. It is taken to keep its
        // length.
        let mut held = 0;
        for link in &mut self.links {
            held += link.carry.held.len();
            link.locator.start_source(source, held);
        }
    }

    pub(crate) fn push(&mut self, bytes: &mut [u8], sink: &mut dyn Sink) -> Result<(), Error> {
        let result = LaterLinks { links: &mut self.links, sink }.push(bytes);
        result.map_err(|error| self.stop(error, sink))
    }

    pub(crate) fn end(&mut self, end: End, sink: &mut dyn Sink) -> Result<(), Error> {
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
        self.links.iter().rposition(|link| link.has_failed).expect("only links find bad data")
    }

    /// A chain for another thread, if the stream can be shared. The last byte must have been a
    /// fence.
    pub(super) fn fork(&self) -> Option<Chain> {
        let links = self.links.iter().map(Link::fork).collect::<Option<_>>()?;
        Some(Chain { links, faulty_link: None })
    }

    pub(super) fn guesses_fences(&self) -> bool {
        self.links.iter().any(|link| link.properties.guesses_fences)
    }

    /// Whether the last byte, which must have been a fence, has held as one for every stage.
    pub(super) fn is_at_fence(&self) -> bool {
        self.links.iter().all(|link| link.carry.held.is_empty() && link.stage.is_at_fence())
    }

    /// The opinion of the first stage that has one.
    pub(super) fn likely_body(&self, part: &[u8]) -> Option<Range<usize>> {
        self.links.iter().find_map(|link| link.stage.likely_body(part))
    }

    /// Goes from just after one fence to just after another, whatever lies between them.
    pub(super) fn resume_after(&mut self, fence: u8, fences: &ChainFences) {
        assert!(
            self.links.iter().all(|link| link.carry.held.is_empty()),
            "nothing is held at a fence"
        );
        for (link, byte) in self.links.iter_mut().zip(fences.last_inputs(fence)) {
            link.stage.resume_after(byte);
        }
    }

    /// Moves past the bytes that `fork` has consumed since this was last called.
    pub(super) fn skip_part(&mut self, fork: &mut Chain) {
        for (link, forked) in self.links.iter_mut().zip(&mut fork.links) {
            if link.stage.needs_positions() {
                link.locator.skip(forked.locator.restart());
            }
        }
    }

    /// Gives a fault that `fork` has found in the next part its position in the whole stream.
    pub(super) fn place_fault(&mut self, fork: &Chain, mut fault: DataError) -> DataError {
        let link = fork.faulty_link.expect("the fork has found a fault");
        fault.position = self.links[link].locator.position_at(fault.position);
        fault
    }
}

/// Ends the links in order, so that each has had all its input.
fn end_each(mut links: &mut [Link], end: End, sink: &mut dyn Sink) -> Result<(), Error> {
    while let Some(link) = links.split_off_first_mut() {
        // This link may hold bytes of the source still, so for the later ones it has not ended.
        if end == End::Source && !link.properties.wants_source_ends {
            break;
        }
        link.end(end, &mut LaterLinks { links, sink })?;
    }
    Ok(())
}

/// Some links and the sink after them, as the sink of the link before them.
struct LaterLinks<'a> {
    links: &'a mut [Link],
    sink: &'a mut dyn Sink,
}

impl Sink for LaterLinks<'_> {
    fn push(&mut self, bytes: &mut [u8]) -> Result<(), Error> {
        match self.links.split_first_mut() {
            Some((first, links)) => first.push(bytes, &mut LaterLinks { links, sink: self.sink }),
            None => self.sink.push(bytes),
        }
    }

    fn set_origin(&mut self, origin: Origin) {
        if let Some(first) = self.links.first_mut() {
            first.locator.set_origin(origin);
        }
    }
}

/// One stage of a chain, with its buffers and its position. Between calls a link keeps back no
/// output, but only the input that its stage has not consumed.
pub(super) struct Link {
    pub(super) stage: Box<dyn Stage>,
    pub(super) properties: Properties,
    pub(super) locator: Locator,
    pub(super) output_buffer: OutputBuffer,
    backend: Backend,
    carry: Carry,
    /// Whether this stage, or a later one, has failed.
    has_failed: bool,
}

impl Link {
    pub(super) fn new(stage: Box<dyn Stage>, properties: Properties, backend: Backend) -> Link {
        Link {
            stage,
            properties,
            locator: Locator::new(properties.line_rule),
            output_buffer: OutputBuffer::default(),
            backend,
            carry: Carry::new(properties.max_held + utf8::MAX_CUT_LEN),
            has_failed: false,
        }
    }

    /// A link for another thread, which counts lines from where it starts.
    fn fork(&self) -> Option<Link> {
        if self.stage.needs_positions() && self.locator.is_between_sources() {
            return None;
        }
        let link = Link::new(self.stage.fork()?, self.properties, self.backend);
        Some(Link { locator: self.locator.fork(), ..link })
    }

    fn reset(&mut self) {
        self.stage.reset();
        self.locator = Locator::new(self.properties.line_rule);
        self.carry.held.clear();
        self.has_failed = false;
    }

    /// How many links, from this one on, get no more input and no end after a fault of this one.
    pub(super) fn links_stopped_by_fault(&self) -> usize {
        1 + usize::from(self.properties.fault_stops_next_stage)
    }

    pub(super) fn push(&mut self, bytes: &mut [u8], sink: &mut dyn Sink) -> Result<(), Error> {
        self.feed(bytes, None, sink)
    }

    pub(super) fn end(&mut self, end: End, sink: &mut dyn Sink) -> Result<(), Error> {
        self.feed(&mut [], Some(end), sink)
    }

    /// Gives the stage the held bytes and then `bytes`, in chunks that are cut as it asks.
    fn feed(
        &mut self,
        bytes: &mut [u8],
        end: Option<End>,
        sink: &mut dyn Sink,
    ) -> Result<(), Error> {
        let Link { stage, properties, locator, backend, .. } = self;
        let mut out = Output::new(&mut self.output_buffer, sink);
        let transform = |bytes: &mut [u8]| {
            let len = if end.is_some() { bytes.len() } else { last_cut(bytes, properties.cuts) };
            let chunk = Chunk { bytes: &mut bytes[..len], end, backend: *backend, locator };
            let consumed = stage.transform(chunk, &mut out)?;
            if consumed > 0 && stage.needs_positions() && !properties.counts_own_lines {
                locator.advance(&bytes[..consumed]);
            }
            Ok(consumed)
        };
        let result = match end {
            None => self.carry.push(bytes, transform),
            Some(_) => self.carry.empty_into(transform),
        };
        // The output before a fault goes on. If a later stage fails on it, that fault is earlier.
        let result = out.drain().and(result);
        self.has_failed = result.is_err();
        result
    }
}

/// The length of the longest chunk that `cuts` allow at the start of `bytes`.
fn last_cut(bytes: &[u8], cuts: Cuts) -> usize {
    match cuts {
        Cuts::Anywhere => bytes.len(),
        Cuts::BetweenCharsButNotInCrlf if bytes.ends_with(b"\r") => bytes.len() - 1,
        _ => bytes.len() - utf8::cut_char_len(bytes),
    }
}

/// Keeps the bytes that a stage has not consumed, such as a cut character or the start of a key.
struct Carry {
    held: Vec<u8>,
    max_held: usize,
}

impl Carry {
    fn new(max_held: usize) -> Carry {
        Carry { held: Vec::with_capacity(2 * max_held), max_held }
    }

    /// Gives `consume` the held bytes followed by `bytes`, and holds what it leaves.
    ///
    /// Only a few of `bytes` are copied to join the held ones, and the rest are consumed where they
    /// are. With `ab` held, a limit of 2 and `cdefg` to come, `consume` first gets `abcd`. If it
    /// leaves the `d`, it then gets `defg`.
    fn push(
        &mut self,
        mut bytes: &mut [u8],
        mut consume: impl FnMut(&mut [u8]) -> Result<usize, Error>,
    ) -> Result<(), Error> {
        if !self.held.is_empty() {
            let copied = bytes.len().min(self.max_held);
            self.held.extend_from_slice(&bytes[..copied]);
            let consumed = consume(&mut self.held)?;
            let left = self.held.len() - consumed;
            debug_assert!(left <= self.max_held);
            if copied == bytes.len() {
                self.held.drain(..consumed);
                return Ok(());
            }
            self.held.clear();
            bytes = &mut bytes[copied - left..];
        }
        let consumed = consume(bytes)?;
        debug_assert!(bytes.len() - consumed <= self.max_held);
        self.held.extend_from_slice(&bytes[consumed..]);
        Ok(())
    }

    /// Gives `consume` the held bytes, all of which it must take.
    fn empty_into(
        &mut self,
        consume: impl FnOnce(&mut [u8]) -> Result<usize, Error>,
    ) -> Result<(), Error> {
        let consumed = consume(&mut self.held)?;
        debug_assert_eq!(consumed, self.held.len());
        self.held.clear();
        Ok(())
    }
}

/// Makes `end` the last `max_len` bytes of a stream that has gone on with `bytes`.
pub(crate) fn keep_last(end: &mut Vec<u8>, bytes: &[u8], max_len: usize) {
    end.extend_from_slice(&bytes[bytes.len().saturating_sub(max_len)..]);
    end.drain(..end.len().saturating_sub(max_len));
}

/// For each byte, whether it is a fence of one stage.
type StageFences = [Option<Fence>; 256];

/// The input bytes after which no stage of a chain holds anything.
pub(super) struct ChainFences {
    set: ByteSet,
    backend: Backend,
    stages: Vec<StageFences>,
}

impl ChainFences {
    /// A fence of a stage is the chain's too if the output then ends in a fence of the later
    /// stages. Before `keypad decode`, `tr . '\n'` adds the full stop to the fences.
    pub(super) fn new(stages: Vec<StageFences>, backend: Backend) -> ChainFences {
        let mut of_later_stages = [true; 256];
        for stage in stages.iter().rev() {
            let is_any_byte_a_fence = !of_later_stages.contains(&false);
            of_later_stages = stage.map(|fence| match fence {
                Some(Fence::OutputEndsWith(last)) => of_later_stages[usize::from(last)],
                Some(Fence::OutputEndUnknown) => is_any_byte_a_fence,
                None => false,
            });
        }
        ChainFences {
            set: ByteSet::new(|byte| of_later_stages[usize::from(byte)]),
            backend,
            stages,
        }
    }

    pub(super) fn contains(&self, byte: u8) -> bool {
        self.set.contains(byte)
    }

    /// The offset just after the first fence in `bytes`.
    pub(super) fn after_first(&self, bytes: &[u8]) -> Option<usize> {
        Some(self.set.skip(self.backend, bytes) + 1).filter(|&end| end <= bytes.len())
    }

    /// The offset just after the last fence in `bytes`.
    pub(super) fn after_last(&self, bytes: &[u8]) -> Option<usize> {
        bytes.iter().rposition(|&byte| self.contains(byte)).map(|fence| fence + 1)
    }

    /// The last byte that each stage gets when the chain gets `fence`, as far as that is known.
    fn last_inputs(&self, fence: u8) -> impl Iterator<Item = u8> {
        let outputs = self.stages.iter().scan(fence, |byte, stage| {
            let Fence::OutputEndsWith(last) = stage[usize::from(*byte)]? else { return None };
            *byte = last;
            Some(last)
        });
        std::iter::once(fence).chain(outputs)
    }
}
