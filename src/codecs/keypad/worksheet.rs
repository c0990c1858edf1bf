//! The keypad worksheet: a key, and then one message a line.

use memchr::{memchr, memchr2};

use super::{
    Key, Options,
    encode::{LINE_END, SKIPPED, Typist, UNKNOWN, letter_code},
    key::ALPHABET,
};
use crate::{
    DataErrorKind, Error,
    codecs::{BLOCK, key::Permutation, separator_len, title::Title},
    error::{Position, Problem},
    kernels::{self, ByteMap, ByteSet},
    stream::{Chunk, Output, Transform},
    text::blank_len,
};

const LETTER: &str = "a letter of the message";

pub(super) struct Worksheet {
    stage: Stage,
}

enum Stage {
    Title(Title),
    Key(KeyReader),
    Messages(Box<Messages>),
}

impl Worksheet {
    pub(super) fn new() -> Worksheet {
        Worksheet { stage: Stage::Title(Title::default()) }
    }
}

impl Transform for Worksheet {
    fn step(&mut self, chunk: Chunk<'_>, out: &mut Output<'_>) -> Result<usize, Error> {
        let (mut at, len) = (0, chunk.bytes.len());
        if let Stage::Title(title) = &mut self.stage {
            match title.skip(chunk.bytes) {
                Some(start) => {
                    (at, self.stage) = (start, Stage::Key(KeyReader::new(&chunk, start)))
                }
                None if chunk.last => {
                    return Err(chunk.unexpected(len, "a key of eight or nine digits"));
                }
                None => return Ok(len),
            }
        }
        if let Stage::Key(reader) = &mut self.stage {
            let Some((key, start)) = reader.read(&chunk, at)? else { return Ok(len) };
            (at, self.stage) = (start, Stage::Messages(Box::new(Messages::new(&key))));
        }
        if let Stage::Messages(messages) = &mut self.stage {
            messages.write(&chunk, at, out)?;
        }
        Ok(len)
    }

    fn can_fail(&self) -> bool {
        true
    }
}

struct KeyReader {
    key: Permutation,
    start: Position,
    /// Whether a line has ended with a whole key.
    had_whole_line: bool,
    /// A `1` that came after that, on the line being read. It is the ninth digit of a key that is
    /// written over several lines, unless a letter follows: then it is a fault in the message.
    late_one: Option<Position>,
}

impl KeyReader {
    fn new(chunk: &Chunk<'_>, at: usize) -> KeyReader {
        let (key, start) = (Permutation::new(&ALPHABET), chunk.position(at));
        KeyReader { key, start, had_whole_line: false, late_one: None }
    }

    /// The key and the offset of the first message, once that has started.
    fn read(&mut self, chunk: &Chunk<'_>, mut at: usize) -> Result<Option<(Key, usize)>, Error> {
        while let Some(&byte) = chunk.bytes.get(at).filter(|byte| !byte.is_ascii_alphabetic()) {
            let rest = &chunk.bytes[at..];
            if let Some(len) = separator_len(rest) {
                if matches!(byte, b'\n' | b'\r') {
                    (self.had_whole_line, self.late_one) = (self.key.is_complete(), None);
                }
                at += len;
                continue;
            }
            match self.key.push(rest) {
                Ok(()) if self.had_whole_line => self.late_one = Some(chunk.position(at)),
                Ok(()) => {}
                Err(_) if self.had_whole_line => return Err(chunk.unexpected(at, LETTER)),
                Err(problem) => return Err(chunk.fault(at, problem)),
            }
            at += 1;
        }
        if at == chunk.bytes.len() && !chunk.last {
            return Ok(None);
        }
        self.key.check_complete().map_err(|problem| problem.at(self.start))?;
        match self.late_one {
            _ if at == chunk.bytes.len() => Err(chunk.unexpected(at, "a message after the key")),
            Some(one) => Err(Problem::unexpected(b"1", LETTER).at(one).into()),
            None => Ok(Some((Key::from_complete(&self.key), at))),
        }
    }
}

struct Messages {
    typist: Typist,
    code: ByteMap,
    line_end: ByteSet,
    gap: Gap,
    codes: [u8; BLOCK],
}

/// What the blanks at the end of the input so far are.
#[derive(Clone, Copy)]
enum Gap {
    /// There are none, or they start their line.
    None,
    /// They follow a letter, from this offset of the chunk.
    Here(usize),
    /// They follow a letter, from an earlier chunk.
    Earlier(Position),
}

impl Messages {
    fn new(key: &Key) -> Messages {
        Messages {
            typist: Typist::new(&Options::new()),
            code: ByteMap::new(|byte| match byte {
                b'\n' | b'\r' => LINE_END,
                _ => letter_code(key, byte).unwrap_or(UNKNOWN),
            }),
            line_end: ByteSet::new(|code| code == LINE_END),
            gap: Gap::None,
            codes: [0; BLOCK],
        }
    }

    fn write(
        &mut self,
        chunk: &Chunk<'_>,
        mut at: usize,
        out: &mut Output<'_>,
    ) -> Result<(), Error> {
        let backend = chunk.backend;
        while at < chunk.bytes.len() {
            let block = &chunk.bytes[at..chunk.bytes.len().min(at + BLOCK)];
            self.codes[..block.len()].copy_from_slice(block);
            self.code.apply(backend, &mut self.codes[..block.len()]);
            let (valid, verdict) = self.check(chunk, at, block.len());
            let codes = &mut self.codes[..valid.min(block.len())];
            let mut len = codes.len();
            if memchr2(SKIPPED, LINE_END, codes).is_some() {
                // Squeezing line ends removes blank lines, and the second half of each CRLF.
                len = self.typist.drop_untyped(backend, codes);
                let before = Some(self.typist.last);
                len = kernels::squeeze(backend, &self.line_end, before, &mut codes[..len]);
            }
            self.typist.write(backend, &codes[..len], out)?;
            verdict?;
            at += valid;
        }
        if let Gap::Here(offset) = self.gap {
            self.gap = Gap::Earlier(chunk.position(offset));
        }
        if chunk.last && self.typist.last != LINE_END { out.put(b"\n") } else { Ok(()) }
    }

    /// Marks the blanks among the `len` codes for the bytes from `start`. Returns how many bytes
    /// are valid, which is more than `len` if a blank straddles the end, and the fault after them.
    fn check(&mut self, chunk: &Chunk<'_>, start: usize, len: usize) -> (usize, Result<(), Error>) {
        let codes = &mut self.codes[..len];
        let mut at = 0;
        while at < len {
            if codes[at] != UNKNOWN {
                let gap = match std::mem::replace(&mut self.gap, Gap::None) {
                    Gap::Here(offset) if codes[at] != LINE_END => Some(chunk.position(offset)),
                    Gap::Earlier(position) if codes[at] != LINE_END => Some(position),
                    _ => None,
                };
                if let Some(gap) = gap {
                    let message = "found a space in a message, expected only letters; \
                                   `xlat keypad encode` types spaces too";
                    return (at, Err(Problem::new(DataErrorKind::Syntax, message).at(gap).into()));
                }
                at += memchr(UNKNOWN, &codes[at..]).unwrap_or(len - at);
                continue;
            }
            let Some(blank) = blank_len(&chunk.bytes[start + at..]) else {
                return (at, Err(chunk.unexpected(start + at, LETTER)));
            };
            let before = codes[..at].last().copied().unwrap_or(self.typist.last);
            if matches!(self.gap, Gap::None) && !matches!(before, LINE_END | SKIPPED) {
                self.gap = Gap::Here(start + at);
            }
            codes[at..len.min(at + blank)].fill(SKIPPED);
            at += blank;
        }
        (at, Ok(()))
    }
}
