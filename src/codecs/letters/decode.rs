//! Ciphertext to text.

use super::{Key, key::KEY_LEN};
use crate::{
    DataErrorKind, Error,
    codecs::BLOCK,
    error::Problem,
    kernels::PairTable,
    stream::{Chunk, Output, Transform},
    text::{Quoted, blank_len},
};

pub(super) const DIGIT: &str = "a digit or the end of the ciphertext";

/// Decodes the digits after one key.
pub(super) struct Pairs {
    key: Key,
    table: PairTable,
}

impl Pairs {
    pub(super) fn new(key: Key) -> Pairs {
        Pairs { table: key.decoding(), key }
    }

    /// Decodes from `*at`, and moves that on. Returns whether the digits have ended; if not, the
    /// chunk has.
    pub(super) fn decode(
        &self,
        chunk: &Chunk<'_>,
        at: &mut usize,
        out: &mut Output<'_>,
    ) -> Result<bool, Error> {
        loop {
            let block = &chunk.bytes[*at..chunk.bytes.len().min(*at + BLOCK)];
            let pairs = self.table.join(chunk.backend, block, out.room(BLOCK / 2)?);
            out.commit(pairs);
            *at += 2 * pairs;
            if pairs < BLOCK / 2 {
                break;
            }
        }
        let message = match &chunk.bytes[*at..] {
            [] | [b'0'..=b'9'] if !chunk.last => return Ok(false),
            rest @ [b'0'..=b'9', b'0'..=b'9', ..] => {
                format!("found the pair {}, expected 00 to 51", Quoted(&rest[..2]))
            }
            rest @ [b'0'..=b'9', ..] => {
                format!("found half a pair, {}, expected two digits", Quoted(&rest[..1]))
            }
            _ => return Ok(true),
        };
        Err(chunk.fault(*at, Problem::new(DataErrorKind::Token, message)))
    }
}

pub(super) struct Decoder {
    /// The latest key. Most files have only one, which then is checked only once.
    pairs: Pairs,
    place: Place,
}

/// A part of a line.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    Before,
    InDigits,
    /// Just after the last digit.
    AtEnd,
    /// In the blanks after it.
    After,
}

impl Decoder {
    pub(super) fn new() -> Decoder {
        Decoder { pairs: Pairs::new(Key::from_seed(0)), place: Place::Before }
    }

    /// Takes up the key at `at`. Returns whether the chunk holds all of it.
    fn read_key(&mut self, chunk: &Chunk<'_>, at: usize) -> Result<bool, Error> {
        if let Some((key, [next, ..])) = chunk.bytes[at..].split_first_chunk()
            && *key == self.pairs.key.0
            && !next.is_ascii_alphabetic()
        {
            return Ok(true);
        }
        let Some(key) = Key::read(chunk, at)? else { return Ok(false) };
        self.pairs = Pairs::new(key);
        Ok(true)
    }

    fn end_line(&mut self, out: &mut Output<'_>) -> Result<(), Error> {
        match std::mem::replace(&mut self.place, Place::Before) {
            Place::Before => Ok(()),
            _ => out.put(b"\n"),
        }
    }
}

impl Transform for Decoder {
    fn step(&mut self, chunk: Chunk<'_>, out: &mut Output<'_>) -> Result<usize, Error> {
        let mut at = 0;
        loop {
            if self.place == Place::InDigits {
                if !self.pairs.decode(&chunk, &mut at, out)? {
                    return Ok(at);
                }
                self.place = Place::AtEnd;
            }
            match (&chunk.bytes[at..], self.place) {
                ([], _) if chunk.last => return self.end_line(out).map(|()| at),
                ([], _) => return Ok(at),
                ([b'\n', ..], _) => self.end_line(out).map(|()| at += 1)?,
                ([b'\r', b'\n', ..], _) => at += 1,
                (rest, place) => match (blank_len(rest), place) {
                    (Some(len), Place::Before) => at += len,
                    (Some(len), _) => (at, self.place) = (at + len, Place::After),
                    (None, Place::Before) if self.read_key(&chunk, at)? => {
                        (at, self.place) = (at + KEY_LEN, Place::InDigits);
                    }
                    (None, Place::Before) => return Ok(at),
                    (None, Place::After) => {
                        return Err(chunk.unexpected(at, "a line end after the ciphertext"));
                    }
                    (None, _) => return Err(chunk.unexpected(at, DIGIT)),
                },
            }
        }
    }

    fn can_fail(&self) -> bool {
        true
    }

    fn is_fence(&self, byte: u8) -> bool {
        byte == b'\n'
    }
}
