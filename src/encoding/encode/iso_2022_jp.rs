//! Encoding ISO-2022-JP, whose escape sequences switch between ASCII and Japanese.
//!
//! An earlier stage deals with the characters that it lacks. The encoder would switch to ASCII for
//! each, and if nothing took its place, two escape sequences in a row would make the text invalid.

use std::sync::Arc;

use encoding_rs::{Encoder, EncoderResult, ISO_2022_JP};

use crate::stream::{Chunk, Cost, Error, Output, Plan, Stage};

const ROOM: usize = 4 * 1024;

pub(super) struct Iso2022JpPlan;

impl Plan for Iso2022JpPlan {
    fn start(self: Arc<Self>) -> Box<dyn Stage> {
        Box::new(Iso2022JpStage(ISO_2022_JP.new_encoder()))
    }

    /// An escape sequence of three bytes may come before any character.
    fn max_growth(&self) -> usize {
        4
    }

    fn cost(&self) -> Cost {
        Cost::Heavy
    }

    fn wants_whole_characters(&self) -> bool {
        true
    }
}

struct Iso2022JpStage(Encoder);

impl Stage for Iso2022JpStage {
    /// At the end of the stream, the encoder switches back to ASCII.
    fn transform(&mut self, chunk: Chunk<'_>, out: &mut Output<'_>) -> Result<usize, Error> {
        let mut text = str::from_utf8(chunk.bytes).expect("the text has been decoded");
        loop {
            let (result, read, written) = self.0.encode_from_utf8_without_replacement(
                text,
                out.room(ROOM)?,
                chunk.end.is_some(),
            );
            out.commit(written);
            match result {
                EncoderResult::InputEmpty => return Ok(chunk.bytes.len()),
                EncoderResult::OutputFull => text = &text[read..],
                EncoderResult::Unmappable(_) => unreachable!("an earlier stage has replaced it"),
            }
        }
    }

    fn reset(&mut self) {
        self.0 = ISO_2022_JP.new_encoder();
    }
}
