//! The operands that name what to read, and looking at the start of an input before a filter reads
//! it. A live pipe is not held up for that.

use std::{
    fs::{File, Metadata},
    io::{self, IsTerminal, Read, Seek, SeekFrom},
    path::{Path, PathBuf},
    time::Duration,
};

use super::{
    converted::Utf8Watch,
    descriptor::{Descriptor, links_from},
    guard::{Applies, Cause},
};
use crate::{
    cli::{
        driver::{Pipe, Source},
        report,
        sys::{self, FileId, FileKind},
    },
    encoding::Encoding,
    probe::{
        SAMPLE_LEN,
        guess::{Guess, Guesser},
    },
};

pub(crate) enum Input {
    Stdin,
    Path(PathBuf),
    /// A name such as `/dev/fd/3`, where xlat was not started with a descriptor 3. That number may
    /// come to be one of xlat's own files, and even its output.
    ClosedDescriptor(PathBuf),
}

impl Input {
    /// There is always at least one.
    pub(crate) fn list(operands: Vec<PathBuf>) -> Vec<Input> {
        if operands.is_empty() {
            return vec![Input::Stdin];
        }
        operands.into_iter().map(Input::new).collect()
    }

    fn new(operand: PathBuf) -> Input {
        if operand.as_os_str() == "-" {
            Input::Stdin
        } else if links_from(&operand).any(|path| sys::names_closed_descriptor(&path)) {
            Input::ClosedDescriptor(operand)
        } else {
            Input::Path(operand)
        }
    }

    /// `None` for standard input.
    pub(crate) fn path(&self) -> Option<&Path> {
        match self {
            Input::Stdin => None,
            Input::Path(path) | Input::ClosedDescriptor(path) => Some(path),
        }
    }

    pub(crate) fn name(&self) -> String {
        self.path().map_or_else(|| "<stdin>".to_owned(), report::file_name)
    }

    fn kind(&self) -> io::Result<FileKind> {
        match self {
            Input::Stdin => sys::kind_of(&sys::duplicate(&io::stdin())?),
            Input::Path(path) => sys::kind_at(path),
            Input::ClosedDescriptor(_) => Err(closed_descriptor()),
        }
    }

    /// Whether this is the regular file that `other` describes.
    pub(crate) fn is_same_file(&self, other: &Metadata) -> bool {
        sys::file_id(other).is_some_and(|other_id| self.file_id() == Some(other_id))
    }

    /// `None` unless it is a regular file.
    fn file_id(&self) -> Option<FileId> {
        sys::file_id(self.kind().ok()?.regular()?)
    }

    pub(crate) fn is_terminal(&self) -> bool {
        matches!(self, Input::Stdin) && io::stdin().is_terminal()
    }

    /// The bytes that are left to read, if that is known. One that is missing has none.
    pub(crate) fn remaining(&self) -> Option<u64> {
        let Ok(kind) = self.kind() else { return Some(0) };
        let len = kind.regular()?.len();
        let offset = match self {
            Input::Stdin => sys::duplicate(&io::stdin()).ok()?.stream_position().ok()?,
            _ => 0,
        };
        Some(len.saturating_sub(offset))
    }

    pub(crate) fn open(&self) -> io::Result<Lookahead> {
        let file = match self {
            Input::Stdin => sys::duplicate(&io::stdin())?,
            Input::Path(path) => File::open(path)?,
            Input::ClosedDescriptor(_) => return Err(closed_descriptor()),
        };
        Lookahead::new(file)
    }
}

fn closed_descriptor() -> io::Error {
    io::Error::new(
        io::ErrorKind::NotFound,
        "Bad file descriptor: it was not open when xlat started",
    )
}

/// A file is searched so far for its first byte beyond ASCII. If that comes later, the file is
/// watched as a pipe is, so that it need not be read twice.
const MAX_HELD_LEN: usize = 1024 * 1024;

/// The rest of a line that a pipe has cut is awaited so long, to be judged with its start.
const PATIENCE: Duration = Duration::from_millis(20);

/// An open input. As a reader, it first gives the bytes that have been looked at.
pub(crate) struct Lookahead {
    descriptor: Descriptor,
    kind: FileKind,
    /// What has been read ahead, and how much of that has been given out.
    held: Vec<u8>,
    given_len: usize,
    /// A terminal would wait again after its end.
    has_ended: bool,
    /// While there is one, a read fails once it shows that the input is UTF-8.
    window: Option<Utf8Watch>,
}

impl Lookahead {
    fn new(file: File) -> io::Result<Lookahead> {
        Ok(Lookahead {
            kind: sys::kind_of(&file)?,
            descriptor: Descriptor::new(file),
            held: Vec::new(),
            given_len: 0,
            has_ended: false,
            window: None,
        })
    }

    /// Reads the sample. After its first read, it waits for more only while `needs_more` says so.
    pub(crate) fn sample(&mut self, needs_more: impl Fn(&[u8]) -> bool) -> io::Result<&[u8]> {
        while self.held.len() < SAMPLE_LEN
            && !self.has_ended
            && (self.held.is_empty() || needs_more(&self.held) || self.has_more(Duration::ZERO))
        {
            self.read_ahead(SAMPLE_LEN - self.held.len())?;
        }
        Ok(&self.held)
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

    /// Guesses a regular file from its current offset, and goes back there. Any other input gives
    /// `None`, and stays as it is.
    pub(crate) fn guess_whole_file(&mut self, guesser: &Guesser) -> io::Result<Option<Guess>> {
        if !self.can_be_read_again() || !self.unread_file() {
            return Ok(None);
        }
        (self.held, self.has_ended) = (Vec::new(), false);
        let start = self.descriptor.file.stream_position()?;
        let guess = guesser.guess_reader(&mut self.descriptor)?;
        self.descriptor.file.seek(SeekFrom::Start(start))?;
        Ok(Some(guess))
    }

    /// A file in `/proc` may not give the same bytes again, and is known by its length of 0.
    pub(crate) fn can_be_read_again(&self) -> bool {
        self.kind.regular().is_some_and(|metadata| metadata.len() > 0)
    }

    pub(crate) fn into_source(mut self) -> Source<'static> {
        if self.window.is_none() && self.unread_file() {
            return Source::File(self.descriptor.file);
        }
        match self.kind {
            FileKind::Regular(_) | FileKind::Pipe => Source::Pipe(Box::new(self)),
            FileKind::Other => Source::Stream(Box::new(self)),
        }
    }

    /// Goes back to the first byte, if this is a regular file that will give the same bytes again.
    fn unread_file(&mut self) -> bool {
        if self.kind.regular().is_none() {
            return false;
        }
        let back = SeekFrom::Current(-(self.held.len() as i64));
        self.held.is_empty() || self.can_be_read_again() && self.descriptor.file.seek(back).is_ok()
    }

    /// Whether a read would return within `time`.
    fn has_more(&self, time: Duration) -> bool {
        self.kind.regular().is_some() || self.descriptor.is_ready_within(time)
    }

    /// Reads once.
    fn read_ahead(&mut self, max_len: usize) -> io::Result<()> {
        let start = self.held.len();
        self.held.resize(start + max_len, 0);
        let result = self.descriptor.read(&mut self.held[start..]);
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
            && self.has_more(if window.is_in_mid_line() { PATIENCE } else { Duration::ZERO })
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
        let len = self.descriptor.read(buffer)?;
        if let Some(window) = &mut self.window {
            window.add(&buffer[..len]);
            self.has_ended = len == 0;
            self.judge_window()?;
        }
        Ok(len)
    }
}

impl Pipe for Lookahead {
    fn is_ready_within(&self, time: Duration) -> bool {
        self.given_len < self.held.len() || self.has_ended || self.has_more(time)
    }
}
