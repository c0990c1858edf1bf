//! Encoding ISO-2022-JP, whose escape sequences switch between ASCII and Japanese.

use std::sync::Arc;

use encoding_rs::{Encoder, EncoderResult, ISO_2022_JP};

use crate::{
    encoding::{name::Encoding, policy::Unmappable},
    stream::{Chunk, Error, Output, Plan, Stage},
    unicode::ascii,
};

const ROOM: usize = 4 * 1024;

#[derive(Clone, Copy)]
pub(super) struct Iso2022JpPlan {
    pub(super) encoding: Encoding,
    pub(super) unmappable: Unmappable,
}

impl Plan for Iso2022JpPlan {
    fn start(self: Arc<Self>) -> Box<dyn Stage> {
        Box::new(Iso2022JpStage { plan: *self, encoder: ISO_2022_JP.new_encoder() })
    }

    /// An escape sequence of three bytes may come before any character.
    fn max_growth(&self) -> usize {
        3 + ascii::MAX_GROWTH
    }

    fn wants_whole_characters(&self) -> bool {
        true
    }
}

struct Iso2022JpStage {
    plan: Iso2022JpPlan,
    encoder: Encoder,
}

impl Iso2022JpStage {
    /// Writes `text` up to a character that the encoding lacks, and gives that one's offset.
    fn write(&mut self, text: &str, out: &mut Output<'_>) -> Result<Option<usize>, Error> {
        let mut at = 0;
        loop {
            let (result, read, written) = self.encoder.encode_from_utf8_without_replacement(
                &text[at..],
                out.room(ROOM)?,
                false,
            );
            out.commit(written);
            at += read;
            match result {
                EncoderResult::InputEmpty => return Ok(None),
                EncoderResult::OutputFull => {}
                EncoderResult::Unmappable(_) => return Ok(Some(text.floor_char_boundary(at - 1))),
            }
        }
    }

    /// Switches back to ASCII, in which a text must end.
    fn finish(&mut self, out: &mut Output<'_>) -> Result<(), Error> {
        let (_, _, written) =
            self.encoder.encode_from_utf8_without_replacement("", out.room(ROOM)?, true);
        out.commit(written);
        Ok(())
    }
}

impl Stage for Iso2022JpStage {
    fn transform(&mut self, chunk: Chunk<'_>, out: &mut Output<'_>) -> Result<usize, Error> {
        let text = simdutf8::basic::from_utf8(chunk.bytes).expect("the text has been decoded");
        let mut at = 0;
        while let Some(distance) = self.write(&text[at..], out)? {
            at += distance;
            let character = text[at..].chars().next().expect("it has been read");
            match self.plan.unmappable.substitute(character, self.plan.encoding) {
                Ok(substitute) => self.write(substitute, out)?,
                Err(problem) => {
                    self.finish(out)?;
                    return Err(chunk.fault(at, problem));
                }
            };
            at += character.len_utf8();
        }
        if chunk.end.is_some() {
            self.finish(out)?;
        }
        Ok(text.len())
    }

    fn reset(&mut self) {
        self.encoder = ISO_2022_JP.new_encoder();
    }

    fn needs_positions(&self) -> bool {
        self.plan.unmappable == Unmappable::Error
    }
}
