//! The keypad worksheet: a title, a key, and then one message a line. A message has letters alone,
//! with blanks around them.

use std::sync::Arc;

use memchr::{memchr, memchr2};

use super::{
    encode::{LINE_END, PressWriter, SKIPPED, UNKNOWN, letter_code},
    key::{ALPHABET, Key, Options},
};
use crate::{
    codecs::{
        BLOCK, block_at,
        permutation::Permutation,
        worksheet::{Title, blank_len, separator_len},
    },
    kernels::{self, Backend, ByteMap, ByteSet, Repeat},
    stream::{
        Chunk, Cost, Cuts, DataErrorKind, Error, Fence, LineRule, Output, Plan, Position, Problem,
        Properties, Stage,
    },
};

pub(super) struct WorksheetPlan;

impl Plan for WorksheetPlan {
    fn start(self: Arc<Self>) -> Box<dyn Stage> {
        Box::new(Section::Title(Title::default()))
    }

    fn properties(&self) -> Properties {
        Properties {
            cuts: Cuts::BetweenCharsButNotInCrlf,
            line_rule: LineRule::LfOrCr,
            ..Properties::new(Repeat::MAX_LEN, Cost::Medium)
        }
    }

    /// These fences are valid only in the messages, so the stage does not fork before it has
    /// reached them.
    fn fence(&self, byte: u8) -> Option<Fence> {
        (byte == b'\n' || byte.is_ascii_alphabetic()).then_some(Fence::OutputEndUnknown)
    }
}

/// The part of the worksheet that is being read.
enum Section {
    Title(Title),
    Key(KeyReader),
    Messages(Box<Messages>),
}

impl Stage for Section {
    fn transform(&mut self, chunk: Chunk<'_>, out: &mut Output<'_>) -> Result<usize, Error> {
        let len = chunk.bytes.len();
        let mut at = 0;
        if let Section::Title(title) = self {
            let Some(key_start) = title.skip(chunk.bytes) else {
                if chunk.may_continue() {
                    return Ok(len);
                }
                let expected = if title.has_text() {
                    "a key of eight or nine digits; a line that starts with a letter is a title, \
                     and the message comes after the key"
                } else {
                    "a key of eight or nine digits"
                };
                return Err(chunk.unexpected(len, expected));
            };
            at = key_start;
            *self = Section::Key(KeyReader::new(chunk.position(at), *title));
        }
        if let Section::Key(reader) = self {
            let Some((key, message_start)) = reader.read(&chunk, at)? else { return Ok(len) };
            at = message_start;
            *self = Section::Messages(Box::new(Messages::new(&key)));
        }
        if let Section::Messages(messages) = self {
            messages.write(&chunk, at, out)?;
        }
        Ok(len)
    }

    fn reset(&mut self) {
        *self = Section::Title(Title::default());
    }

    fn needs_positions(&self) -> bool {
        true
    }

    fn fork(&self) -> Option<Box<dyn Stage>> {
        let Section::Messages(messages) = self else { return None };
        Some(Box::new(Section::Messages(messages.clone())))
    }

    fn resume_after(&mut self, fence: u8) {
        if let Section::Messages(messages) = self {
            messages.resume_after(fence);
        }
    }
}

struct KeyReader {
    key: Permutation,
    start: Position,
    title: Title,
    /// Whether a line has ended with a whole key.
    was_complete_at_line_end: bool,
    /// A `1` that came after that, on the line being read. It is the ninth digit of a key that is
    /// written over several lines, unless a letter follows: then it is a fault in the message.
    late_one: Option<Position>,
}

impl KeyReader {
    fn new(start: Position, title: Title) -> KeyReader {
        let key = Permutation::new(&ALPHABET);
        KeyReader { key, start, title, was_complete_at_line_end: false, late_one: None }
    }

    /// Reads from `at`. Gives the key and the offset of the first message, once that has started.
    fn read(&mut self, chunk: &Chunk<'_>, mut at: usize) -> Result<Option<(Key, usize)>, Error> {
        while at < chunk.bytes.len() && !chunk.bytes[at].is_ascii_alphabetic() {
            at += self.read_one(chunk, at)?;
        }
        let has_message = at < chunk.bytes.len();
        if !has_message && chunk.may_continue() {
            return Ok(None);
        }
        self.key.check_complete().map_err(|problem| problem.at(self.start))?;
        if !has_message {
            let expected = if self.title.has_text() {
                "a message after the key; the text above the key is a title, \
                 so if that is the message, put it below the key"
            } else {
                "a message after the key"
            };
            return Err(chunk.unexpected(at, expected));
        }
        if let Some(position) = self.late_one {
            return Err(Problem::unexpected(b"1", EXPECTED_LETTER).at(position).into());
        }
        Ok(Some((Key::from_complete(&self.key), at)))
    }

    /// Reads the separator or digit at `at`, and returns its length.
    fn read_one(&mut self, chunk: &Chunk<'_>, at: usize) -> Result<usize, Error> {
        let rest = &chunk.bytes[at..];
        if matches!(rest[0], b'\n' | b'\r') {
            self.was_complete_at_line_end = self.key.is_complete();
            self.late_one = None;
        }
        if let Some(len) = separator_len(rest) {
            return Ok(len);
        }
        if self.was_complete_at_line_end {
            // Only a 1 can still join the key. Anything else was meant for the message.
            self.key.push(rest).map_err(|_| chunk.unexpected(at, EXPECTED_LETTER))?;
            self.late_one = Some(chunk.position(at));
        } else {
            self.key.push(rest).map_err(|problem| chunk.fault(at, problem))?;
        }
        Ok(1)
    }
}

const EXPECTED_LETTER: &str = "a letter of the message";

#[derive(Clone)]
struct Messages {
    writer: PressWriter,
    code_of_byte: ByteMap,
    line_end: ByteSet,
    /// Where the latest blanks start, if they follow a letter. Only a line end may come next.
    trailing_blanks: Option<BlanksStart>,
    codes: [u8; BLOCK],
}

/// Working out a position counts lines, so that waits until the chunk ends.
#[derive(Clone, Copy)]
enum BlanksStart {
    InThisChunk(usize),
    InEarlierChunk(Position),
}

impl BlanksStart {
    fn position(self, chunk: &Chunk<'_>) -> Position {
        match self {
            BlanksStart::InThisChunk(offset) => chunk.position(offset),
            BlanksStart::InEarlierChunk(position) => position,
        }
    }
}

/// What the check of a block has found.
struct Checked {
    /// The length of the valid prefix. It is more than the block's length if a blank straddles the
    /// end.
    valid_len: usize,
    /// What stands after the valid bytes.
    fault: Option<Error>,
}

impl Messages {
    fn new(key: &Key) -> Messages {
        Messages {
            writer: PressWriter::new(&Options::new()),
            code_of_byte: ByteMap::new(|byte| match byte {
                b'\n' | b'\r' => LINE_END,
                _ => letter_code(key, byte).unwrap_or(UNKNOWN),
            }),
            line_end: ByteSet::new(|code| code == LINE_END),
            trailing_blanks: None,
            codes: [0; BLOCK],
        }
    }

    /// `fence` is a letter or an LF, so no blanks are open.
    fn resume_after(&mut self, fence: u8) {
        self.writer.resume_after(self.code_of_byte.get(fence));
    }

    /// Writes the presses for `chunk`, from the offset `at`.
    fn write(
        &mut self,
        chunk: &Chunk<'_>,
        mut at: usize,
        out: &mut Output<'_>,
    ) -> Result<(), Error> {
        while at < chunk.bytes.len() {
            let block = block_at(chunk.bytes, at);
            let codes = &mut self.codes[..block.len()];
            self.code_of_byte.apply_into(chunk.backend, block, codes);
            let Checked { valid_len, fault } = self.check(chunk, at, block.len());
            self.write_codes(chunk.backend, valid_len.min(block.len()), out)?;
            if let Some(fault) = fault {
                return Err(fault);
            }
            at += valid_len;
        }
        if let Some(start) = &mut self.trailing_blanks {
            *start = BlanksStart::InEarlierChunk(start.position(chunk));
        }
        if chunk.end.is_some() && self.writer.last_code() != LINE_END {
            out.put(b"\n")?;
        }
        Ok(())
    }

    /// Writes the first `len` codes.
    fn write_codes(
        &mut self,
        backend: Backend,
        mut len: usize,
        out: &mut Output<'_>,
    ) -> Result<(), Error> {
        if memchr2(SKIPPED, LINE_END, &self.codes[..len]).is_some() {
            len = self.writer.drop_untyped(backend, &mut self.codes[..len]);
            // Squeezing line ends removes blank lines, and the second half of each CRLF.
            let before = Some(self.writer.last_code());
            len = kernels::squeeze(backend, &self.line_end, before, &mut self.codes[..len]);
        }
        self.writer.write(backend, &self.codes[..len], out)
    }

    /// Checks the `len` codes of the block at `start`, and gives its blanks the code [`SKIPPED`].
    fn check(&mut self, chunk: &Chunk<'_>, start: usize, len: usize) -> Checked {
        let codes = &mut self.codes[..len];
        let mut at = 0;
        while at < len {
            if codes[at] != UNKNOWN {
                if let Some(blanks) = self.trailing_blanks.take()
                    && codes[at] != LINE_END
                {
                    let fault = space_in_message(blanks.position(chunk));
                    return Checked { valid_len: at, fault: Some(fault) };
                }
                at += memchr(UNKNOWN, &codes[at..]).unwrap_or(len - at);
                continue;
            }
            let Some(blank_len) = blank_len(&chunk.bytes[start + at..]) else {
                let fault = chunk.unexpected(start + at, EXPECTED_LETTER);
                return Checked { valid_len: at, fault: Some(fault) };
            };
            let code_before = codes[..at].last().copied().unwrap_or(self.writer.last_code());
            let follows_letter = !matches!(code_before, LINE_END | SKIPPED);
            if follows_letter && self.trailing_blanks.is_none() {
                self.trailing_blanks = Some(BlanksStart::InThisChunk(start + at));
            }
            codes[at..len.min(at + blank_len)].fill(SKIPPED);
            at += blank_len;
        }
        Checked { valid_len: at, fault: None }
    }
}

/// The remedy of using the encoder, which types spaces, in place of a worksheet.
pub(crate) enum UseEncoder {}

fn space_in_message(position: Position) -> Error {
    let message = "found a space in a message, expected only letters";
    let problem = Problem::new(DataErrorKind::Syntax, message);
    problem.with_remedy::<UseEncoder>().at(position).into()
}
