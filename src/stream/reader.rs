//! A filter as a [`Read`].
//!
//! A stage cannot stop in the middle of a chunk, and stages in a row multiply their growth. So a
//! reader gives each stage a queue to write to. It feeds a stage only when that queue is empty, and
//! only so much that the queue stays small.

use std::{
    fmt,
    io::{self, BufRead, Read},
};

use super::{
    chain::Link,
    copy::SpooledFirstPass,
    error::{DataError, Error},
    filter::Filter,
    io::{CHUNK, Poison, ReadBuffer, ReadSome, Spool},
    position::Origin,
    stage::{End, Sink},
};

/// Reads the transformed bytes of another reader. [`Filter::reader`] makes one.
///
/// It reads from that one only when it has no output left, so a live stream never lags. A digits
/// worksheet is the exception: the first read takes in all of it.
///
/// # Errors
///
/// An error of the inner reader comes back as it is, and the read may be tried again. Bad data is
/// [`io::ErrorKind::InvalidData`], with an [`Error`] inside. It comes after the output of the
/// complete tokens before the fault, and every later read gives it again.
///
/// ```
/// use std::io::{ErrorKind, Read};
///
/// let mut reader = xlat::keypad::worksheet().reader(&b"23456789 hi!"[..]);
/// let mut output = Vec::new();
/// let error = reader.read_to_end(&mut output).unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::InvalidData);
/// assert_eq!(output, b"44#444");
/// ```
pub struct Reader<R> {
    inner: R,
    state: ReaderState,
}

enum ReaderState {
    FirstPass {
        first_pass: Box<SpooledFirstPass>,
        buffer: ReadBuffer,
    },
    /// After a first pass, the spool stands in for the inner reader.
    Streaming {
        chain: Box<PullChain>,
        spool: Option<Spool>,
    },
    Failed(Poison),
}

impl Filter {
    /// A reader of the transformed bytes of `reader`, in constant memory.
    ///
    /// ```
    /// use std::io::BufRead;
    ///
    /// let filter = xlat::tr::Tr::translate(",", r"\n").compile()?;
    /// let lines: Vec<String> = filter.reader(&b"one,two"[..]).lines().collect::<Result<_, _>>()?;
    /// assert_eq!(lines, ["one", "two"]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn reader<R: Read>(&self, reader: R) -> Reader<R> {
        let state = match SpooledFirstPass::of(self) {
            Some(first_pass) => ReaderState::FirstPass {
                first_pass: Box::new(first_pass),
                buffer: ReadBuffer::new(CHUNK),
            },
            None => ReaderState::Streaming { chain: Box::new(PullChain::new(self)), spool: None },
        };
        Reader { inner: reader, state }
    }
}

impl<R: Read> Reader<R> {
    /// The inner reader.
    ///
    /// ```
    /// let reader = xlat::tr::Tr::delete("b").compile()?.reader(std::io::Cursor::new("abc"));
    /// assert_eq!(reader.get_ref().position(), 0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn get_ref(&self) -> &R {
        &self.inner
    }

    /// The inner reader. The filter does not see what is read from it directly, and may have read
    /// ahead of its own output.
    ///
    /// ```
    /// let mut reader = xlat::tr::Tr::delete("b").compile()?.reader(std::io::Cursor::new("abc"));
    /// reader.get_mut().set_position(1);
    /// assert_eq!(std::io::read_to_string(reader)?, "c");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn get_mut(&mut self) -> &mut R {
        &mut self.inner
    }

    /// Gives the inner reader back. What has been read from it, and not from this one, is lost.
    ///
    /// ```
    /// use std::io::{self, Cursor};
    ///
    /// let mut reader = xlat::tr::Tr::delete("b").compile()?.reader(Cursor::new("abc"));
    /// assert_eq!(io::read_to_string(&mut reader)?, "ac");
    /// assert_eq!(reader.into_inner().position(), 3);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn into_inner(self) -> R {
        self.inner
    }

    /// Works until there is output, or the stream has ended.
    fn fill(&mut self) -> Result<(), Error> {
        if let ReaderState::FirstPass { first_pass, buffer } = &mut self.state {
            while let Some(bytes) = buffer.read_from(&mut self.inner)? {
                first_pass.push(bytes)?;
            }
            self.finish_first_pass()?;
        }
        match &mut self.state {
            ReaderState::Streaming { chain, spool: Some(spool) } => chain.fill(spool),
            ReaderState::Streaming { chain, spool: None } => chain.fill(&mut self.inner),
            ReaderState::FirstPass { .. } | ReaderState::Failed(_) => Ok(()),
        }
    }

    fn finish_first_pass(&mut self) -> Result<(), Error> {
        let state = std::mem::replace(&mut self.state, ReaderState::Failed(Poison::Other));
        let ReaderState::FirstPass { first_pass, mut buffer } = state else {
            unreachable!("there is no first pass")
        };
        let (filter, spool) = first_pass.finish(&mut buffer)?;
        self.state =
            ReaderState::Streaming { chain: Box::new(PullChain::new(&filter)), spool: Some(spool) };
        Ok(())
    }
}

impl<R: Read> BufRead for Reader<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if let Err(error) = self.fill() {
            if !matches!(error, Error::Read(_)) {
                self.state = ReaderState::Failed(Poison::of(&error));
            }
            return Err(error.into());
        }
        match &self.state {
            ReaderState::Streaming { chain, .. } => Ok(chain.output()),
            ReaderState::Failed(poison) => Err(poison.error()),
            ReaderState::FirstPass { .. } => unreachable!("filling finishes the first pass"),
        }
    }

    fn consume(&mut self, len: usize) {
        if let ReaderState::Streaming { chain, .. } = &mut self.state {
            chain.consume(len);
        }
    }
}

impl<R: Read> Read for Reader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if buffer.is_empty() {
            return Ok(0);
        }
        let len = self.fill_buf()?.read(buffer)?;
        self.consume(len);
        Ok(len)
    }
}

impl<R: fmt::Debug> fmt::Debug for Reader<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader").field("inner", &self.inner).finish_non_exhaustive()
    }
}

/// About the most that a stage writes each time that it is fed. The bytes that it held may add to
/// that.
const QUEUE_LEN: usize = 4 * CHUNK;

/// A chain that runs only until it has some output. Its output and its error are those of a
/// [`Chain`](super::chain::Chain).
struct PullChain {
    buffer: ReadBuffer,
    links: Vec<QueuedLink>,
    output: Queue,
    /// The links before this one have ended or stopped.
    first_live: usize,
    supply: Supply,
    /// This is reported after the last output.
    fault: Option<DataError>,
}

/// What becomes of the first live link when its queue is empty.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Supply {
    /// The link gets more from the source.
    Open,
    /// The link is ended.
    Closed,
    /// The link is ended, and an earlier link has been ended because of a fault. Any further fault
    /// may only follow from that one.
    CutShort,
}

impl PullChain {
    fn new(filter: &Filter) -> PullChain {
        debug_assert!(!filter.has_first_pass());
        let links = filter.links().map(|link| QueuedLink { queue: Queue::default(), link });
        PullChain {
            buffer: ReadBuffer::new(CHUNK),
            links: links.collect(),
            output: Queue::default(),
            first_live: 0,
            supply: Supply::Open,
            fault: None,
        }
    }

    fn output(&self) -> &[u8] {
        &self.output.bytes[self.output.taken..]
    }

    fn consume(&mut self, len: usize) {
        self.output.take(len);
    }

    /// Works until there is output, or the stream has ended. If `source` fails, nothing is lost.
    fn fill(&mut self, source: &mut dyn ReadSome) -> Result<(), Error> {
        while self.output.is_empty() {
            let mut live = self.first_live..self.links.len();
            if live.is_empty() {
                return self.fault.clone().map_or(Ok(()), |fault| Err(fault.into()));
            }
            match live.rfind(|&index| !self.links[index].queue.is_empty()) {
                Some(index) => self.feed(index)?,
                None if self.supply == Supply::Open => self.read(source)?,
                None => self.end_first_live()?,
            }
        }
        Ok(())
    }

    fn read(&mut self, source: &mut dyn ReadSome) -> Result<(), Error> {
        match self.buffer.read_from(source)? {
            Some(bytes) => self.links[0].queue.push(bytes)?,
            None => self.supply = Supply::Closed,
        }
        Ok(())
    }

    fn feed(&mut self, index: usize) -> Result<(), Error> {
        let (QueuedLink { queue, link }, sink) = self.link_and_sink(index);
        let len = (QUEUE_LEN / link.properties.max_growth).clamp(1, CHUNK);
        let result = link.push(queue.take(len), sink);
        self.note_fault(index, result)
    }

    fn end_first_live(&mut self) -> Result<(), Error> {
        let index = self.first_live;
        self.first_live += 1;
        if self.fault.is_some() {
            self.supply = Supply::CutShort;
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
        if self.supply != Supply::CutShort {
            // If there is a fault already, this one lies in the output before it, and so is
            // earlier.
            self.fault = Some(fault);
            self.supply = Supply::Closed;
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
        self.link.locator.set_origin(origin);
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
