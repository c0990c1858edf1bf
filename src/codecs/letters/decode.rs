//! Lines of ciphertext to text.

use std::sync::Arc;

use super::{
    key::{KEY_LEN, Key},
    pairs::{EXPECTED_DIGIT, Stop, decode_pairs},
};
use crate::{
    codecs::separators::blank_len,
    kernels::DecimalTable,
    stream::{Chunk, Cost, Error, Fence, Output, Plan, Stage},
};

pub(super) struct DecodePlan;

impl Plan for DecodePlan {
    fn start(self: Arc<Self>) -> Box<dyn Stage> {
        // Any key will do until the first is read.
        let key = Key::from_seed(0);
        Box::new(DecodeStage { letters: key.plain_letters(), key, place: Place::BeforeKey })
    }

    fn max_growth(&self) -> usize {
        1
    }

    fn cost(&self) -> Cost {
        Cost::Light
    }

    /// A key is held until the byte after it shows that it has ended.
    fn max_held(&self) -> usize {
        KEY_LEN
    }

    fn wants_whole_characters(&self) -> bool {
        true
    }

    fn wants_whole_line_ends(&self) -> bool {
        true
    }

    fn wants_source_ends(&self) -> bool {
        true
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
                    Stop::ChunkEnd(end) => return Ok(end),
                    Stop::DigitsEnd(end) => at = end,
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
