//! Showing the first bytes of each source to the caller, as they are read.

use std::{
    io::{self, Read},
    ops::ControlFlow,
};

/// The most bytes of a source that are its *head*.
pub(crate) const HEAD_LEN: usize = 4096;

/// Gets the index of a source and its head so far, after each read, until it breaks. So a slow
/// stream is not held up until its head is whole.
pub(crate) type HeadWatcher<'a> = &'a dyn Fn(usize, &[u8]) -> ControlFlow<()>;

/// The head of one source.
pub(super) struct Head<'a> {
    /// `None` once it has seen enough.
    watcher: Option<HeadWatcher<'a>>,
    source: usize,
    bytes: Vec<u8>,
}

impl<'a> Head<'a> {
    pub(super) fn new(watcher: Option<HeadWatcher<'a>>, source: usize) -> Head<'a> {
        Head { watcher, source, bytes: Vec::new() }
    }

    /// `reader` gives the next bytes of the source.
    pub(super) fn watch(&mut self, reader: impl Read) -> impl Read {
        Watched { reader, head: self }
    }

    fn extend(&mut self, bytes: &[u8]) {
        let Some(watcher) = self.watcher else { return };
        let room = HEAD_LEN - self.bytes.len();
        self.bytes.extend_from_slice(&bytes[..room.min(bytes.len())]);
        if watcher(self.source, &self.bytes).is_break() || self.bytes.len() == HEAD_LEN {
            self.watcher = None;
        }
    }
}

struct Watched<'h, 'a, R> {
    reader: R,
    head: &'h mut Head<'a>,
}

impl<R: Read> Read for Watched<'_, '_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.reader.read(buffer)?;
        self.head.extend(&buffer[..len]);
        Ok(len)
    }
}
