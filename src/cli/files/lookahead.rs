//! An open input, and looking at its start before a filter reads it. A live pipe is not held up for
//! that.

use std::{
    fs::{File, Metadata},
    io::{self, Read, Seek, SeekFrom},
    sync::{Arc, atomic::AtomicU64},
    time::Duration,
};

use super::{
    converted::Utf8Watch,
    descriptor::Descriptor,
    guard::{Applies, Cause},
};
use crate::{
    cli::{
        driver::{Pipe, Source},
        packed::{packer::Packer, unpack::Unpacked},
        sys::{self, FileKind},
    },
    encoding::Encoding,
    probe::{
        self, SAMPLE_LEN,
        guess::{Guess, Guesser},
    },
    stream::io::CHUNK,
};

/// A file is searched so far for its first byte beyond ASCII. If that comes later, the file is
/// watched as a pipe is, so that it need not be read twice.
const MAX_HELD_LEN: usize = 1024 * 1024;

/// The rest of a line that a pipe has cut is awaited so long, to be judged with its start.
const PATIENCE: Duration = Duration::from_millis(20);

/// `BZ` may be the start of bzip2, or all that a live stream has to say. The rest is awaited so
/// long.
const PATIENCE_FOR_SIGNATURE: Duration = Duration::from_secs(1);

/// An open input. As a reader, it first gives the bytes that have been looked at.
pub(crate) struct Lookahead {
    bytes: Bytes,
    kind: FileKind,
    /// The offset of a regular file when it was opened.
    start: u64,
    /// What has been read ahead, and how much of that has been given out.
    held: Vec<u8>,
    given_len: usize,
    /// Whether bytes have been read that are not held.
    has_passed_held: bool,
    /// A terminal would wait again after its end.
    has_ended: bool,
    /// While there is one, a read fails once it shows that the input is UTF-8.
    window: Option<Utf8Watch>,
}

enum Bytes {
    Plain(Descriptor),
    Unpacked(Unpacked<Descriptor>),
}

impl Bytes {
    fn pipe(&mut self) -> &mut dyn Pipe {
        match self {
            Bytes::Plain(descriptor) => descriptor,
            Bytes::Unpacked(unpacked) => unpacked,
        }
    }
}

impl Lookahead {
    pub(super) fn new(mut file: File) -> io::Result<Lookahead> {
        let kind = sys::kind_of(&file)?;
        // Some files in `/proc` cannot seek. They are not read again either.
        let start = kind.regular().and_then(|_| file.stream_position().ok()).unwrap_or(0);
        Ok(Lookahead::of(Bytes::Plain(Descriptor::new(file)), kind, start))
    }

    fn of(bytes: Bytes, kind: FileKind, start: u64) -> Lookahead {
        Lookahead {
            bytes,
            kind,
            start,
            held: Vec::new(),
            given_len: 0,
            has_passed_held: false,
            has_ended: false,
            window: None,
        }
    }

    /// If the input is packed, it gives its text from now on.
    pub(super) fn unpack(mut self, may_use_thread: bool) -> io::Result<Lookahead> {
        self.sample(|_| false)?;
        while probe::may_become_packed(&self.held)
            && !self.has_ended
            && (!self.held.iter().all(u8::is_ascii_graphic)
                || self.has_more(PATIENCE_FOR_SIGNATURE))
        {
            self.read_ahead(SAMPLE_LEN)?;
        }
        match (Packer::by_content(&self.held), self.bytes) {
            (Some(packer), Bytes::Plain(descriptor)) => {
                let unpacked = Unpacked::new(packer, self.held, descriptor, may_use_thread)?;
                Ok(Lookahead::of(Bytes::Unpacked(unpacked), self.kind, self.start))
            }
            (_, bytes) => Ok(Lookahead { bytes, ..self }),
        }
    }

    /// The packer that it unpacks.
    pub(crate) fn packer(&self) -> Option<Packer> {
        match &self.bytes {
            Bytes::Plain(_) => None,
            Bytes::Unpacked(unpacked) => Some(unpacked.packer),
        }
    }

    /// `None` unless it is a regular file.
    pub(crate) fn metadata(&self) -> Option<&Metadata> {
        self.kind.regular()
    }

    /// Reads the sample. After its first read, it waits for more only while `needs_more` says so.
    pub(crate) fn sample(&mut self, needs_more: impl Fn(&[u8]) -> bool) -> io::Result<&[u8]> {
        while self.held.len() < SAMPLE_LEN
            && !self.has_ended
            && (self.held.is_empty() || needs_more(&self.held) || self.has_more(Duration::ZERO))
        {
            self.read_ahead(SAMPLE_LEN - self.held.len())?;
        }
        Ok(&self.held[..self.held.len().min(SAMPLE_LEN)])
    }

    /// Reads ahead until `decide` gives an answer. It gets the bytes so far, and whether they are
    /// all, in which case it must answer.
    pub(crate) fn read_until<T>(
        &mut self,
        decide: impl Fn(&[u8], bool) -> Option<T>,
    ) -> io::Result<T> {
        loop {
            if let Some(answer) = decide(&self.held, self.has_ended) {
                return Ok(answer);
            }
            self.read_ahead(self.held.len().max(SAMPLE_LEN))?;
        }
    }

    /// Stops the input if it proves to be UTF-8, and not in the `named` encoding. That is known
    /// now, or else in the read that gives its first byte beyond ASCII.
    pub(crate) fn refuse_utf8(&mut self, named: Encoding) -> io::Result<()> {
        self.window = Utf8Watch::against(named);
        let Some(window) = &mut self.window else { return Ok(()) };
        window.add(&self.held);
        while self.kind.regular().is_some()
            && self.window.as_ref().is_some_and(|window| !window.has_begun())
            && self.held.len() < MAX_HELD_LEN
            && !self.has_ended
        {
            self.read_ahead(self.held.len().max(SAMPLE_LEN))?;
        }
        self.judge_window()
    }

    /// Guesses a regular file from its start, and goes back there. Any other input gives `None`,
    /// and stays as it is.
    pub(crate) fn guess_whole_file(&mut self, guesser: &Guesser) -> io::Result<Option<Guess>> {
        if !self.can_be_read_again() {
            return Ok(None);
        }
        let guess = guesser.guess_reader(&mut *self)?;
        self.rewind()?;
        Ok(Some(guess))
    }

    /// Goes back to the first byte of a regular file.
    pub(crate) fn rewind(&mut self) -> io::Result<()> {
        self.given_len = 0;
        if !self.has_passed_held {
            return Ok(());
        }
        (self.held, self.has_passed_held, self.has_ended) = (Vec::new(), false, false);
        let seek = |it: &mut Descriptor| it.file.seek(SeekFrom::Start(self.start)).map(drop);
        match &mut self.bytes {
            Bytes::Plain(descriptor) => seek(descriptor),
            Bytes::Unpacked(unpacked) => unpacked.restart(seek),
        }
    }

    /// All of the text, if it is held.
    pub(crate) fn whole_text(&self) -> Option<&[u8]> {
        (self.has_ended && !self.has_passed_held).then_some(&self.held)
    }

    /// Leaves a regular file at its end. The shell shares the offset of standard input.
    pub(crate) fn skip_rest(self) -> io::Result<()> {
        let seek = |it: &mut Descriptor| it.file.seek(SeekFrom::End(0)).map(drop);
        match self.bytes {
            Bytes::Plain(mut descriptor) => seek(&mut descriptor),
            Bytes::Unpacked(mut unpacked) => unpacked.restart(seek),
        }
    }

    /// Reads all of a short regular file, so that it costs little to read it again.
    pub(crate) fn hold_if_short(&mut self) -> io::Result<()> {
        let Some(len) = self.metadata().map(Metadata::len).filter(|&len| len < CHUNK as u64) else {
            return Ok(());
        };
        while !self.has_ended && self.held.len() < CHUNK {
            // Its text is longer than it if it is packed, or has grown.
            let rest_len = (len as usize + 1).saturating_sub(self.held.len());
            self.read_ahead(if rest_len > 0 { rest_len } else { self.held.len() })?;
        }
        Ok(())
    }

    /// A file in `/proc` may not give the same bytes again, and is known by its length of 0.
    pub(crate) fn can_be_read_again(&self) -> bool {
        self.kind.regular().is_some_and(|metadata| metadata.len() > 0)
    }

    pub(crate) fn into_source(mut self) -> Source<'static> {
        let is_whole_file = self.window.is_none() && self.unread_file();
        match (self.bytes, &self.kind) {
            (Bytes::Plain(descriptor), _) if is_whole_file => Source::File(descriptor.file),
            (bytes, FileKind::Other) => Source::Stream(Box::new(Lookahead { bytes, ..self })),
            (bytes, _) => Source::Pipe(Box::new(Lookahead { bytes, ..self })),
        }
    }

    /// A regular file from its first byte. This can be asked for several times.
    pub(crate) fn source_from_start(&mut self) -> io::Result<Source<'_>> {
        self.rewind()?;
        if !self.has_ended
            && self.unread_file()
            && let Bytes::Plain(descriptor) = &self.bytes
        {
            self.has_passed_held = true;
            return descriptor.file.try_clone().map(Source::File);
        }
        Ok(Source::Pipe(Box::new(self)))
    }

    /// Moves the descriptor back to the first byte, if this is a regular file that is not packed,
    /// and that will give the same bytes again.
    fn unread_file(&mut self) -> bool {
        let can_be_read_again = self.can_be_read_again();
        let (Bytes::Plain(descriptor), FileKind::Regular(_)) = (&mut self.bytes, &self.kind) else {
            return false;
        };
        self.held.is_empty()
            || can_be_read_again && descriptor.file.seek(SeekFrom::Start(self.start)).is_ok()
    }

    /// Whether a read would return within `time`.
    fn has_more(&mut self, time: Duration) -> bool {
        self.kind.regular().is_some() || self.bytes.pipe().is_ready_within(time)
    }

    /// Reads once.
    fn read_ahead(&mut self, max_len: usize) -> io::Result<()> {
        let start = self.held.len();
        self.held.resize(start + max_len, 0);
        let result = self.bytes.pipe().read(&mut self.held[start..]);
        self.held.truncate(start + *result.as_ref().unwrap_or(&0));
        match result {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            result => self.has_ended = result? == 0,
        }
        if let Some(window) = &mut self.window {
            window.add(&self.held[start..]);
        }
        Ok(())
    }

    /// Fills a window that has begun with what the input has ready, and fails if it is UTF-8.
    fn judge_window(&mut self) -> io::Result<()> {
        while let Some(window) = &self.window
            && window.has_begun()
            && !window.is_full()
            && !self.has_ended
            && let patience = if window.is_in_mid_line() { PATIENCE } else { Duration::ZERO }
            && self.has_more(patience)
        {
            self.read_ahead(SAMPLE_LEN)?;
        }
        if let Some(window) = self.window.as_ref().filter(|window| window.is_utf8()) {
            return Err(io::Error::other(
                Cause::ConvertedAlready(window.named).stops(Applies::Always),
            ));
        }
        self.window.take_if(|window| window.is_full() || self.has_ended);
        Ok(())
    }
}

impl Read for Lookahead {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.given_len < self.held.len() || self.has_ended {
            let len = (&self.held[self.given_len..]).read(buffer)?;
            self.given_len += len;
            return Ok(len);
        }
        self.has_passed_held = true;
        let len = self.bytes.pipe().read(buffer)?;
        if let Some(window) = &mut self.window {
            window.add(&buffer[..len]);
            self.has_ended = len == 0;
            self.judge_window()?;
        }
        Ok(len)
    }
}

impl Pipe for Lookahead {
    fn is_ready_within(&mut self, time: Duration) -> bool {
        self.given_len < self.held.len() || self.has_ended || self.has_more(time)
    }

    fn packed_len(&self) -> Option<Arc<AtomicU64>> {
        match &self.bytes {
            Bytes::Plain(_) => None,
            Bytes::Unpacked(unpacked) => unpacked.packed_len(),
        }
    }

    fn check_ahead(&mut self) -> io::Result<()> {
        self.bytes.pipe().check_ahead()
    }
}
