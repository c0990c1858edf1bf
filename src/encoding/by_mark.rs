//! Reading a source by its byte order mark alone, for the codecs, keys and tables.

use std::sync::Arc;

use super::{decode::Utf16Decoder, mark::Mark, policy::OnInvalid};
use crate::{
    stream::{
        Chunk, Cost, DataErrorKind, DataRemedy, Error, Fence, Filter, Origin, Output, Plan,
        Problem, Stage,
    },
    unicode::utf8,
};

/// What becomes of a source that starts with a mark. Any other passes as it is, valid UTF-8 or not.
#[derive(Clone, Copy)]
pub(crate) struct Decoder {
    utf8_mark: Utf8Mark,
    utf16: Utf16,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Utf8Mark {
    Keep,
    Drop,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Utf16 {
    Refuse,
    Decode(OnInvalid),
}

impl Decoder {
    /// For a filter that changes some ASCII, and passes all else.
    pub(crate) const ASCII_COMPATIBLE: Decoder =
        Decoder { utf8_mark: Utf8Mark::Keep, utf16: Utf16::Refuse };
    /// For a filter that reads a stream of UTF-8.
    pub(crate) const UTF8: Decoder = Decoder { utf8_mark: Utf8Mark::Drop, utf16: Utf16::Refuse };
    /// For a worksheet or a key, as an editor or a shell has saved it.
    pub(crate) const SAVED_FILE: Decoder =
        Decoder { utf8_mark: Utf8Mark::Drop, utf16: Utf16::Decode(OnInvalid::Replace) };
    /// As `SAVED_FILE`, where any character may stand, so that a replaced one would go unnoticed.
    pub(crate) const SAVED_FILE_STRICTLY: Decoder =
        Decoder { utf8_mark: Utf8Mark::Drop, utf16: Utf16::Decode(OnInvalid::Error) };

    /// The filter that decodes, and then runs `plan`.
    pub(crate) fn before(self, plan: impl Plan + 'static) -> Filter {
        Filter::new(self).then(Filter::new(plan))
    }
}

impl Plan for Decoder {
    fn start(self: Arc<Self>) -> Box<dyn Stage> {
        Box::new(DecoderStage { plan: *self, source: Source::Undecided })
    }

    /// Two bytes of UTF-16 become at most three.
    fn max_growth(&self) -> usize {
        2
    }

    fn cost(&self) -> Cost {
        Cost::Light
    }

    fn max_held(&self) -> usize {
        Utf16Decoder::MAX_HELD.max(Mark::MAX_LEN - 1)
    }

    fn wants_source_ends(&self) -> bool {
        true
    }

    fn only_permutes_bytes(&self) -> bool {
        self.utf8_mark == Utf8Mark::Keep && self.utf16 == Utf16::Refuse
    }

    /// A source that is refused must not look like an empty one.
    fn fault_ends_next_stage(&self) -> bool {
        false
    }

    /// This holds for a source that passes as it is. The stage does not fork in any other.
    fn fence(&self, byte: u8) -> Option<Fence> {
        Some(Fence::OutputEndsWith(byte))
    }
}

struct DecoderStage {
    plan: Decoder,
    source: Source,
}

/// What the current source has turned out to be.
enum Source {
    Undecided,
    PassedAsItIs,
    Utf16(Utf16Decoder),
}

impl DecoderStage {
    /// Looks for a mark at the start of `chunk`, and returns how many bytes to drop.
    fn decide(&mut self, chunk: &Chunk<'_>, out: &mut Output<'_>) -> Result<usize, Error> {
        self.source = Source::PassedAsItIs;
        let Some(mark) = Mark::starting(chunk.bytes) else { return Ok(0) };
        let mut origin = Origin { skipped: mark.bytes().len() as u64, source_len: <[u8]>::len };
        if let Some(order) = mark.utf16_order() {
            let Utf16::Decode(invalid) = self.plan.utf16 else {
                let message = "found a UTF-16 byte order mark, expected ASCII or UTF-8";
                let problem = Problem::new(DataErrorKind::Encoding, message);
                return Err(chunk.fault(0, problem.with_remedy(DataRemedy::ConvertFromUtf16)));
            };
            self.source = Source::Utf16(Utf16Decoder { order, invalid });
            origin.source_len = len_in_utf16;
        } else if self.plan.utf8_mark == Utf8Mark::Keep {
            return Ok(0);
        }
        out.set_origin(origin);
        Ok(mark.bytes().len())
    }
}

impl Stage for DecoderStage {
    fn transform(&mut self, chunk: Chunk<'_>, out: &mut Output<'_>) -> Result<usize, Error> {
        let mut start = 0;
        if let Source::Undecided = self.source {
            if chunk.may_continue() && Mark::is_unfinished(chunk.bytes) {
                return Ok(0);
            }
            start = self.decide(&chunk, out)?;
        }
        let has_end = chunk.end.is_some();
        let chunk = chunk.skip(start);
        let consumed = if let Source::Utf16(decoder) = &mut self.source {
            decoder.transform(chunk, out)?
        } else {
            out.forward(chunk.bytes)?;
            chunk.bytes.len()
        };
        if has_end {
            self.reset();
        }
        Ok(start + consumed)
    }

    fn reset(&mut self) {
        self.source = Source::Undecided;
    }

    fn fork(&self) -> Option<Box<dyn Stage>> {
        let Source::PassedAsItIs = self.source else { return None };
        Some(Box::new(DecoderStage { plan: self.plan, source: Source::PassedAsItIs }))
    }
}

/// The bytes that a piece of UTF-8 takes in UTF-16. A character counts where it starts.
fn len_in_utf16(text: &[u8]) -> usize {
    let characters = text.iter().filter(|&&byte| !utf8::is_continuation(byte)).count();
    let surrogate_pairs = text.iter().filter(|&&byte| byte >= 0xF0).count();
    2 * (characters + surrogate_pairs)
}
