//! The letters worksheet: a ciphertext, white space, a key, and a message.

use std::sync::Arc;

use super::{
    decode::{EXPECTED_DIGIT, PairsEnd, decode_pairs},
    encode::{EncodePlan, Scope},
    key::{KEY_LEN, Key},
};
use crate::{
    codecs::worksheet::white_space_len,
    kernels::DecimalTable,
    stream::{Chunk, Cost, Cuts, Error, Fence, LineRule, Output, Plan, Properties, Stage},
};

pub(super) struct WorksheetPlan;

impl Plan for WorksheetPlan {
    fn start(self: Arc<Self>) -> Box<dyn Stage> {
        Box::new(Section::FirstKey)
    }

    fn properties(&self) -> Properties {
        Properties {
            // A key is held until the byte after it shows that it has ended.
            max_held: KEY_LEN,
            cuts: Cuts::BetweenCharsButNotInCrlf,
            line_rule: LineRule::LfOrCr,
            ..Properties::new(2, Cost::Light)
        }
    }

    /// These fences are valid only in the message, so the stage does not fork before it has reached
    /// that.
    fn fence(&self, byte: u8) -> Option<Fence> {
        (byte.is_ascii() && byte != b'\r').then_some(Fence::OutputEndUnknown)
    }
}

/// The part of the worksheet that is being read.
enum Section {
    FirstKey,
    Digits(DecimalTable),
    SecondKey,
    /// The message, which this encoder for the second key reads.
    Message(Box<dyn Stage>),
}

impl Stage for Section {
    fn transform(&mut self, chunk: Chunk<'_>, out: &mut Output<'_>) -> Result<usize, Error> {
        let mut at = 0;
        loop {
            match self {
                Section::FirstKey => {
                    at = skip_white_space(chunk.bytes, at);
                    let Some(key) = Key::read(&chunk, at)? else { return Ok(at) };
                    at += KEY_LEN;
                    *self = Section::Digits(key.plain_letters());
                }
                Section::Digits(letters) => {
                    match decode_pairs(letters, &chunk, at, out)? {
                        PairsEnd::ChunkEnd(end) => return Ok(end),
                        PairsEnd::DigitsEnd(end) => at = end,
                    }
                    if at < chunk.bytes.len() && white_space_len(&chunk.bytes[at..]).is_none() {
                        return Err(chunk.unexpected(at, EXPECTED_DIGIT));
                    }
                    out.put(b"\n")?;
                    *self = Section::SecondKey;
                }
                Section::SecondKey => {
                    at = skip_white_space(chunk.bytes, at);
                    let key = Key::read(&chunk, at).map_err(with_order_of_parts)?;
                    let Some(key) = key else { return Ok(at) };
                    at += KEY_LEN;
                    let encoder = Arc::new(EncodePlan::new(key, Scope::Stream));
                    *self = Section::Message(encoder.start());
                }
                Section::Message(encoder) => {
                    return Ok(at + encoder.transform(chunk.skip(at), out)?);
                }
            }
        }
    }

    fn reset(&mut self) {
        *self = Section::FirstKey;
    }

    /// A message may hold anything.
    fn needs_positions(&self) -> bool {
        !matches!(self, Section::Message(_))
    }

    fn fork(&self) -> Option<Box<dyn Stage>> {
        let Section::Message(encoder) = self else { return None };
        Some(Box::new(Section::Message(encoder.fork()?)))
    }
}

/// A message that stands above its key is read as that key.
fn with_order_of_parts(error: Error) -> Error {
    match error {
        Error::Data(fault) => fault.with_note("the second key comes before its message").into(),
        error => error,
    }
}

fn skip_white_space(bytes: &[u8], mut at: usize) -> usize {
    while let Some(len) = white_space_len(&bytes[at..]) {
        at += len;
    }
    at
}
