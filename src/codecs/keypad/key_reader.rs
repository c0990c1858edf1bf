//! The key at the top of a keypad worksheet.

use super::{
    key::{ALPHABET, Key},
    messages::EXPECTED_LETTER,
};
use crate::{
    codecs::{permutation::Permutation, separators::separator_len, title::Title},
    stream::{Chunk, Error, Position, Problem},
};

pub(super) struct KeyReader {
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
    pub(super) fn new(start: Position, title: Title) -> KeyReader {
        let key = Permutation::new(&ALPHABET);
        KeyReader { key, start, title, was_complete_at_line_end: false, late_one: None }
    }

    /// Reads from `at`. Gives the key and the offset of the first message, once that has started.
    pub(super) fn read(
        &mut self,
        chunk: &Chunk<'_>,
        mut at: usize,
    ) -> Result<Option<(Key, usize)>, Error> {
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
