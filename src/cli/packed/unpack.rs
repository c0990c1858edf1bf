//! The text of a packed input. Once that has proved long, a thread unpacks ahead of the filter.

use std::{
    io::{self, Read},
    mem,
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicU64, Ordering},
        mpsc::{self, Receiver, SyncSender},
    },
    thread::JoinHandle,
    time::Duration,
};

use super::{decoder::Decoder, packer::Packer};
use crate::{
    cli::{driver::Pipe, sys},
    stream::io::CHUNK,
};

/// For less text than this, a thread costs more than it saves.
const LEN_BEFORE_THREAD: u64 = 256 * 1024;

/// So many chunks go round between the thread and its reader.
const CHUNKS_AHEAD: usize = 4;

/// After a fault in the text, so much more of it is unpacked in search of a wrong checksum.
const MAX_CHECKED_LEN: usize = 256 * 1024 * 1024;

/// That search ends if a pipe gives nothing for so long.
const PATIENCE: Duration = Duration::from_millis(100);

pub(crate) struct Unpacked<R> {
    pub(crate) packer: Packer,
    /// The thread holds the lock for as long as it runs.
    decoder: Arc<Mutex<Decoder<R>>>,
    may_use_thread: bool,
    thread: Option<ReadAhead>,
    /// The text that has been given without a thread.
    text_len: u64,
    /// The packed bytes whose text has been given.
    packed_len: Arc<AtomicU64>,
}

impl<R: Pipe + 'static> Unpacked<R> {
    /// `start` has been read from `input` already.
    pub(crate) fn new(
        packer: Packer,
        start: Vec<u8>,
        input: R,
        may_use_thread: bool,
    ) -> io::Result<Unpacked<R>> {
        let decoder = Arc::new(Mutex::new(Decoder::new(packer, start, input)?));
        let packed_len = Arc::default();
        Ok(Unpacked { packer, decoder, may_use_thread, thread: None, text_len: 0, packed_len })
    }

    /// Starts afresh where `seek` has moved the input, which must be one that never waits.
    pub(crate) fn restart(
        &mut self,
        seek: impl FnOnce(&mut R) -> io::Result<()>,
    ) -> io::Result<()> {
        if let Some(thread) = self.thread.take() {
            thread.end();
        }
        self.text_len = 0;
        self.packed_len.store(0, Ordering::Relaxed);
        let mut decoder = lock(&self.decoder);
        seek(&mut decoder.input)?;
        decoder.reset()
    }
}

fn lock<R>(decoder: &Mutex<Decoder<R>>) -> MutexGuard<'_, Decoder<R>> {
    decoder.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<R: Pipe + 'static> Read for Unpacked<R> {
    fn read(&mut self, room: &mut [u8]) -> io::Result<usize> {
        if let Some(thread) = &mut self.thread {
            let len = thread.read(room)?;
            self.packed_len.store(thread.current.packed_len, Ordering::Relaxed);
            return Ok(len);
        }
        let mut decoder = lock(&self.decoder);
        let len = decoder.read(room)?;
        self.packed_len.store(decoder.packed_len, Ordering::Relaxed);
        self.text_len += len as u64;
        if len > 0 && self.may_use_thread && self.text_len >= LEN_BEFORE_THREAD {
            self.thread = ReadAhead::start(Arc::clone(&self.decoder)).ok();
            self.may_use_thread = self.thread.is_some();
        }
        Ok(len)
    }
}

impl<R: Pipe + 'static> Pipe for Unpacked<R> {
    /// Without a thread, it cannot tell whether the input that has come is enough for more text.
    fn is_ready_within(&mut self, time: Duration) -> bool {
        if let Some(thread) = &mut self.thread {
            return thread.is_ready_within(time);
        }
        let mut decoder = lock(&self.decoder);
        decoder.has_work() || decoder.input.is_ready_within(time)
    }

    fn packed_len(&self) -> Option<Arc<AtomicU64>> {
        Some(Arc::clone(&self.packed_len))
    }

    fn check_ahead(&mut self) -> io::Result<()> {
        let (mut room, mut checked_len) = (vec![0; CHUNK], 0);
        while checked_len < MAX_CHECKED_LEN && self.is_ready_within(PATIENCE) {
            match self.read(&mut room)? {
                0 => break,
                len => checked_len += len,
            }
        }
        Ok(())
    }
}

/// A thread that fills chunks with text. If this is dropped, the thread ends after its next chunk.
struct ReadAhead {
    thread: JoinHandle<()>,
    filled: Receiver<TextChunk>,
    emptied: SyncSender<Vec<u8>>,
    current: TextChunk,
    given_len: usize,
    has_ended: bool,
}

/// The outcome of one read.
struct TextChunk {
    buffer: Vec<u8>,
    len: usize,
    error: Option<io::Error>,
    /// The decoder's count after that read.
    packed_len: u64,
}

impl ReadAhead {
    fn start<R: Pipe + 'static>(decoder: Arc<Mutex<Decoder<R>>>) -> io::Result<ReadAhead> {
        let (emptied, to_fill) = mpsc::sync_channel(CHUNKS_AHEAD);
        let (hand_on, filled) = mpsc::sync_channel(CHUNKS_AHEAD);
        let thread = sys::spawn(move || {
            let mut decoder = lock(&decoder);
            let fresh = (1..CHUNKS_AHEAD).map(|_| vec![0; CHUNK]);
            for mut buffer in fresh.chain(to_fill) {
                let read = decoder.read(&mut buffer);
                let is_last = matches!(read, Ok(0));
                let len = *read.as_ref().unwrap_or(&0);
                let chunk =
                    TextChunk { buffer, len, error: read.err(), packed_len: decoder.packed_len };
                if hand_on.send(chunk).is_err() || is_last {
                    break;
                }
            }
        })?;
        let current = TextChunk { buffer: vec![0; CHUNK], len: 0, error: None, packed_len: 0 };
        Ok(ReadAhead { thread, filled, emptied, current, given_len: 0, has_ended: false })
    }

    /// Takes the next chunk, if the current one has nothing more to give.
    fn is_ready_within(&mut self, time: Duration) -> bool {
        if self.given_len < self.current.len || self.current.error.is_some() || self.has_ended {
            return true;
        }
        let Ok(next) = self.filled.recv_timeout(time) else { return false };
        self.has_ended = next.len == 0 && next.error.is_none();
        self.given_len = 0;
        // After the last chunk, no thread is left to take it.
        let _ = self.emptied.send(mem::replace(&mut self.current, next).buffer);
        true
    }

    fn read(&mut self, room: &mut [u8]) -> io::Result<usize> {
        assert!(self.is_ready_within(Duration::MAX), "the thread runs until the text ends");
        if let Some(error) = self.current.error.take() {
            return Err(error);
        }
        let len = (&self.current.buffer[self.given_len..self.current.len]).read(room)?;
        self.given_len += len;
        Ok(len)
    }

    /// Waits until the thread has let go of the decoder.
    fn end(self) {
        drop((self.filled, self.emptied));
        let _ = self.thread.join();
    }
}
