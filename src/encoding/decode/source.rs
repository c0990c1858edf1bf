//! Choosing the decoder for each source, by its first bytes.

use std::sync::Arc;

use super::{
    east_asian::EastAsianDecoder,
    page::{PageDecoder, PageTables},
    utf8::{StrayTable, Utf8Decoder},
    utf16::Utf16Decoder,
};
use crate::{
    encoding::{
        mark::Mark,
        name::{Encoding, Scheme},
        packed,
        policy::OnInvalid,
        start::Start,
        tag,
    },
    kernels::ByteOrder,
    stream::{
        Chunk, Cost, DataErrorKind, DataRemedy, Error, Fence, Filter, Output, Plan, Problem, Stage,
    },
    unicode::symbol,
};

/// How the sources of a stream are read.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Decoding {
    /// That of a source with no byte order mark.
    pub(crate) encoding: Encoding,
    pub(crate) invalid: OnInvalid,
    /// A single-byte encoding for the stray bytes of UTF-8.
    pub(crate) stray: Option<Encoding>,
    pub(crate) allows_packed: bool,
}

impl Decoding {
    pub(crate) fn compile(self) -> Filter {
        let stray_page = self.stray.and_then(|stray| match stray.scheme() {
            Scheme::Page(page) => Some(page),
            _ => None,
        });
        let unmarked = match self.encoding.scheme() {
            Scheme::Utf8 => Method::Utf8,
            Scheme::Utf16(order) => Method::Utf16(order),
            Scheme::Page(page) => {
                Method::Page(Arc::new(PageTables::new(self.encoding, page, self.invalid)))
            }
            Scheme::EastAsian(encoding) => Method::EastAsian(encoding),
        };
        let strays = Arc::new(StrayTable::new(stray_page, self.invalid));
        Filter::new(SourcePlan { decoding: self, unmarked, strays })
    }
}

struct SourcePlan {
    decoding: Decoding,
    /// For a source with no mark.
    unmarked: Method,
    strays: Arc<StrayTable>,
}

/// A [`Scheme`] with its tables.
enum Method {
    Utf8,
    Utf16(ByteOrder),
    Page(Arc<PageTables>),
    EastAsian(&'static encoding_rs::Encoding),
}

impl SourcePlan {
    fn decoder(&self, method: &Method) -> Box<dyn Stage> {
        let invalid = self.decoding.invalid;
        match *method {
            Method::Utf8 => Box::new(Utf8Decoder::new(Arc::clone(&self.strays))),
            Method::Utf16(order) => Box::new(Utf16Decoder { order, invalid }),
            Method::Page(ref tables) => Box::new(PageDecoder::new(Arc::clone(tables))),
            Method::EastAsian(encoding) => Box::new(EastAsianDecoder::new(encoding, invalid)),
        }
    }

    /// The mark that overrides the encoding. That of UTF-8 changes nothing for UTF-8.
    fn overriding(&self, mark: Option<Mark>) -> Option<Mark> {
        mark.filter(|&mark| mark != Mark::Utf8 || !matches!(self.unmarked, Method::Utf8))
    }

    /// Why a source with this `start` is not read. Where all that is invalid is tagged, any is.
    fn refusal(&self, start: Start) -> Option<Problem> {
        match start {
            Start::Packed(format) if !self.decoding.allows_packed => {
                let message = format!("this is {format} data, not text");
                let problem = Problem::new(DataErrorKind::Encoding, message);
                Some(problem.with_remedy(DataRemedy::Unpack))
            }
            Start::Utf32 if self.decoding.invalid != OnInvalid::Tag => {
                let message = "found the byte order mark of UTF-32, which is not supported";
                let problem = Problem::new(DataErrorKind::Encoding, message);
                Some(problem.with_remedy(DataRemedy::ConvertFromUtf32))
            }
            _ => None,
        }
    }
}

impl Plan for SourcePlan {
    fn start(self: Arc<Self>) -> Box<dyn Stage> {
        let decoder = self.decoder(&self.unmarked);
        Box::new(SourceStage { plan: self, decoder, decoder_mark: None, is_at_start: true })
    }

    /// One byte becomes at most a character of three, or a tag.
    fn max_growth(&self) -> usize {
        tag::LEN.max(3)
    }

    fn cost(&self) -> Cost {
        match self.unmarked {
            Method::Utf8 | Method::Utf16(_) => Cost::Light,
            Method::Page(_) => Cost::Medium,
            Method::EastAsian(_) => Cost::Heavy,
        }
    }

    fn max_held(&self) -> usize {
        packed::MAX_SIGNATURE_LEN - 1
    }

    fn wants_source_ends(&self) -> bool {
        true
    }

    fn counts_own_lines(&self) -> bool {
        true
    }

    /// These hold unless a mark overrides the encoding. The stage does not fork then.
    fn fence(&self, byte: u8) -> Option<Fence> {
        let as_it_is = Fence::OutputEndsWith(byte);
        match &self.unmarked {
            Method::Utf8 => byte.is_ascii().then_some(as_it_is),
            Method::Utf16(_) => None,
            Method::Page(tables) => {
                Some(Fence::giving(symbol::encode(tables.character(byte)?.into()).as_bytes()))
            }
            Method::EastAsian(encoding) => {
                EastAsianDecoder::is_fence(encoding, byte).then_some(as_it_is)
            }
        }
    }
}

struct SourceStage {
    plan: Arc<SourcePlan>,
    decoder: Box<dyn Stage>,
    /// The overriding mark that `decoder` is for.
    decoder_mark: Option<Mark>,
    is_at_start: bool,
}

impl SourceStage {
    /// Gets the decoder ready for the source that `chunk` starts, and returns its mark's length.
    fn start_source(&mut self, chunk: &mut Chunk<'_>) -> Result<usize, Error> {
        let start = Start::of(chunk.bytes, self.plan.decoding.encoding);
        if let Some(problem) = self.plan.refusal(start) {
            return Err(problem.at(chunk.locator.position()).into());
        }
        let mark = start.mark();
        let overriding = self.plan.overriding(mark);
        if overriding == self.decoder_mark {
            self.decoder.reset();
        } else {
            let marked =
                overriding.map(|mark| mark.utf16_order().map_or(Method::Utf8, Method::Utf16));
            self.decoder = self.plan.decoder(marked.as_ref().unwrap_or(&self.plan.unmarked));
            self.decoder_mark = overriding;
        }
        let mark_len = mark.map_or(0, |mark| mark.bytes().len());
        chunk.locator.advance_decoded(mark_len, b"");
        Ok(mark_len)
    }
}

impl Stage for SourceStage {
    fn transform(&mut self, mut chunk: Chunk<'_>, out: &mut Output<'_>) -> Result<usize, Error> {
        let mut mark_len = 0;
        if self.is_at_start {
            if chunk.may_continue() && Start::is_unfinished(chunk.bytes) {
                return Ok(0);
            }
            mark_len = self.start_source(&mut chunk)?;
        }
        self.is_at_start = chunk.end.is_some();
        Ok(mark_len + self.decoder.transform(chunk.skip(mark_len), out)?)
    }

    fn reset(&mut self) {
        self.is_at_start = true;
    }

    fn needs_positions(&self) -> bool {
        self.decoder.needs_positions()
    }

    fn fork(&self) -> Option<Box<dyn Stage>> {
        if self.is_at_start || self.decoder_mark.is_some() {
            return None;
        }
        let plan = Arc::clone(&self.plan);
        let decoder = self.decoder.fork()?;
        Some(Box::new(SourceStage { plan, decoder, decoder_mark: None, is_at_start: false }))
    }
}
