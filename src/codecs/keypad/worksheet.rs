//! The keypad worksheet: a title, a key, and then one message a line.

use std::sync::Arc;

use super::{key_reader::KeyReader, messages::Messages};
use crate::{
    codecs::title::Title,
    kernels::Repeat,
    stream::{Chunk, Cost, Error, Fence, LineEnds, Output, Plan, Stage},
};

pub(super) struct WorksheetPlan;

impl Plan for WorksheetPlan {
    fn start(self: Arc<Self>) -> Box<dyn Stage> {
        Box::new(Section::Title(Title::default()))
    }

    fn max_growth(&self) -> usize {
        Repeat::MAX_LEN
    }

    fn cost(&self) -> Cost {
        Cost::Medium
    }

    fn wants_whole_characters(&self) -> bool {
        true
    }

    fn wants_whole_line_ends(&self) -> bool {
        true
    }

    fn line_ends(&self) -> LineEnds {
        LineEnds::LfOrCr
    }

    /// These hold in the messages. The stage does not fork before those.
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
