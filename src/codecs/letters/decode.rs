//! Lines of ciphertext to text. Each line has a key, and then pairs of digits.

use std::sync::Arc;

use super::key::{KEY_LEN, Key};
use crate::{
    codecs::{BLOCK, block_at, worksheet::blank_len},
    kernels::DecimalTable,
    stream::{
        Chunk, Cost, Cuts, DataErrorKind, Error, Fence, Output, Plan, Problem, Properties, Stage,
    },
    unicode::display::Quoted,
};

pub(super) struct DecodePlan;

impl Plan for DecodePlan {
    fn start(self: Arc<Self>) -> Box<dyn Stage> {
        // Any key will do until the first is read.
        let key = Key::from_seed(0);
        Box::new(DecodeStage { letters: key.plain_letters(), key, place: Place::BeforeKey })
    }

    fn properties(&self) -> Properties {
        Properties {
            // A key is held until the byte after it shows that it has ended.
            max_held: KEY_LEN,
            cuts: Cuts::BetweenCharsButNotInCrlf,
            wants_source_ends: true,
            ..Properties::new(1, Cost::Light)
        }
    }

    fn fence(&self, byte: u8) -> Option<Fence> {
        (byte == b'\n').then_some(Fence::OutputEndsWith(b'\n'))
    }
}

#[derive(Clone)]
struct DecodeStage {
    /// The latest key. Most files have only one, which then is checked only once.
    key: Key,
    letters: DecimalTable,
    place: Place,
}

/// A part of a line.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    BeforeKey,
    InDigits,
    JustAfterDigits,
    InTrailingBlanks,
}

impl Stage for DecodeStage {
    fn transform(&mut self, chunk: Chunk<'_>, out: &mut Output<'_>) -> Result<usize, Error> {
        let mut at = 0;
        loop {
            if self.place == Place::InDigits {
                match decode_pairs(&self.letters, &chunk, at, out)? {
                    PairsEnd::ChunkEnd(end) => return Ok(end),
                    PairsEnd::DigitsEnd(end) => at = end,
                }
                self.place = Place::JustAfterDigits;
            }
            if at == chunk.bytes.len() {
                if chunk.end.is_some() {
                    self.end_line(out)?;
                }
                return Ok(at);
            }
            let Some(len) = self.read_token(&chunk, at, out)? else { return Ok(at) };
            at += len;
        }
    }

    fn reset(&mut self) {
        self.place = Place::BeforeKey;
    }

    fn needs_positions(&self) -> bool {
        true
    }

    fn fork(&self) -> Option<Box<dyn Stage>> {
        Some(Box::new(self.clone()))
    }
}

impl DecodeStage {
    /// Reads the line end, blank or key at `at`, and returns its length. It is `None` for a key
    /// that may go on in the next chunk.
    fn read_token(
        &mut self,
        chunk: &Chunk<'_>,
        at: usize,
        out: &mut Output<'_>,
    ) -> Result<Option<usize>, Error> {
        let rest = &chunk.bytes[at..];
        if let Some(len) = line_end_len(rest) {
            self.end_line(out)?;
            return Ok(Some(len));
        }
        if let Some(len) = blank_len(rest) {
            if self.place != Place::BeforeKey {
                self.place = Place::InTrailingBlanks;
            }
            return Ok(Some(len));
        }
        match self.place {
            Place::BeforeKey => self.read_key(chunk, at),
            Place::InDigits | Place::JustAfterDigits => Err(chunk.unexpected(at, EXPECTED_DIGIT)),
            Place::InTrailingBlanks => Err(chunk.unexpected(at, "a line end after the ciphertext")),
        }
    }

    fn read_key(&mut self, chunk: &Chunk<'_>, at: usize) -> Result<Option<usize>, Error> {
        if !self.has_same_key(&chunk.bytes[at..]) {
            let Some(key) = Key::read(chunk, at)? else { return Ok(None) };
            self.letters = key.plain_letters();
            self.key = key;
        }
        self.place = Place::InDigits;
        Ok(Some(KEY_LEN))
    }

    /// Whether `text` starts with the latest key, and is seen to have no more letters after it.
    fn has_same_key(&self, text: &[u8]) -> bool {
        let Some((key, [next, ..])) = text.split_first_chunk() else { return false };
        *key == self.key.0 && !next.is_ascii_alphabetic()
    }

    /// A blank line gives no output.
    fn end_line(&mut self, out: &mut Output<'_>) -> Result<(), Error> {
        if self.place != Place::BeforeKey {
            out.put(b"\n")?;
        }
        self.place = Place::BeforeKey;
        Ok(())
    }
}

fn line_end_len(text: &[u8]) -> Option<usize> {
    match text {
        [b'\n', ..] => Some(1),
        [b'\r', b'\n', ..] => Some(2),
        _ => None,
    }
}

/// What must come after a pair.
pub(super) const EXPECTED_DIGIT: &str = "a digit or the end of the ciphertext";

/// Where decoding has stopped.
pub(super) enum PairsEnd {
    /// At the end of the chunk, or at half a pair just before it. More digits may come.
    ChunkEnd(usize),
    /// After the ciphertext's last digit.
    DigitsEnd(usize),
}

/// Decodes the pairs of `chunk` from the offset `at`.
pub(super) fn decode_pairs(
    letters: &DecimalTable,
    chunk: &Chunk<'_>,
    mut at: usize,
    out: &mut Output<'_>,
) -> Result<PairsEnd, Error> {
    loop {
        let block = block_at(chunk.bytes, at);
        let pairs = letters.decode(chunk.backend, block, out.room(BLOCK / 2)?);
        out.commit(pairs);
        at += 2 * pairs;
        if pairs < BLOCK / 2 {
            break;
        }
    }
    let rest = &chunk.bytes[at..];
    let digits = rest.iter().take(2).take_while(|byte| byte.is_ascii_digit()).count();
    if digits < 2 && digits == rest.len() && chunk.may_continue() {
        return Ok(PairsEnd::ChunkEnd(at));
    }
    let shown = Quoted(&rest[..digits]);
    let message = match digits {
        0 => return Ok(PairsEnd::DigitsEnd(at)),
        1 => format!("found half a pair, {shown}, expected two digits"),
        _ => format!("found the pair {shown}, expected 00 to 51"),
    };
    Err(chunk.fault(at, Problem::new(DataErrorKind::Token, message)))
}
