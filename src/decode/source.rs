//! Choosing the decoder for each source, by its byte order mark (BOM) or its named encoding.

use std::sync::Arc;

use super::{
    east_asian::EastAsianDecoder,
    page::{PageDecoder, PageTables},
    utf8::{StrayTable, Unchecked, Utf8Decoder},
    wide::{Utf16Decoder, Utf32Decoder},
};
use crate::{
    encoding::{Bom, Encoding, OnInvalid, Scheme, tag},
    kernels::ByteOrder,
    probe,
    stream::{
        Chunk, Cost, DataErrorKind, DataRemedy, Error, Fence, Filter, Origin, Output, Plan,
        Problem, Stage,
    },
    unicode::{symbol, utf8},
};

/// How the sources of a stream are read.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Decoding {
    /// The encoding of a source with no BOM.
    pub(crate) encoding: Encoding,
    pub(crate) bom_rule: BomRule,
    pub(crate) invalid: OnInvalid,
    /// A single-byte encoding for the stray bytes of UTF-8.
    pub(crate) stray: Option<Encoding>,
    pub(crate) allows_packed: bool,
}

/// What a BOM at the start of a source does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BomRule {
    /// It chooses the encoding, and is dropped.
    Obey,
    /// The BOM of UTF-8 is dropped, and any other is a fault.
    DropUtf8,
    /// The BOM of UTF-8 stays, and any other is a fault.
    KeepUtf8,
    /// Its bytes are read like any others.
    Ignore,
}

impl Decoding {
    /// The default of `text`.
    pub(crate) const STRICT: Decoding = Decoding {
        encoding: Encoding::UTF_8,
        bom_rule: BomRule::Obey,
        invalid: OnInvalid::Error,
        stray: None,
        allows_packed: false,
    };
    /// For a table as an editor has saved it. Its reader checks the UTF-8.
    pub(crate) const SAVED_TABLE: Decoding =
        Decoding { invalid: OnInvalid::Keep, allows_packed: true, ..Decoding::STRICT };
    /// For a worksheet or a key, whose reader names a replaced character as it would any other.
    pub(crate) const SAVED_FILE: Decoding =
        Decoding { invalid: OnInvalid::KeepOrReplace, ..Decoding::SAVED_TABLE };
    /// For a codec that reads a stream of UTF-8.
    pub(crate) const UTF8: Decoding =
        Decoding { bom_rule: BomRule::DropUtf8, ..Decoding::SAVED_TABLE };
    /// For a codec that changes some ASCII, and passes all else.
    pub(crate) const ASCII_COMPATIBLE: Decoding =
        Decoding { bom_rule: BomRule::KeepUtf8, ..Decoding::SAVED_TABLE };

    pub(crate) fn compile(self) -> Filter {
        Filter::new(SourcePlan::new(self))
    }

    /// The filter that decodes, and then runs `codec`. The two act as one stage.
    pub(crate) fn before(self, codec: impl Plan + 'static) -> Filter {
        let decoder = SourcePlan { is_part_of_next_stage: true, ..SourcePlan::new(self) };
        Filter::new(decoder).then(Filter::new(codec))
    }

    fn method(self, encoding: Encoding) -> Method {
        let keeps_all = matches!(self.invalid, OnInvalid::Keep | OnInvalid::KeepOrReplace);
        match (encoding.scheme(), self.stray.map(Encoding::scheme)) {
            (Scheme::Utf8, Some(Scheme::Page(page))) => {
                Method::Utf8(Arc::new(StrayTable::new(Some(page), self.invalid)))
            }
            (Scheme::Utf8, _) if keeps_all => Method::Unchecked,
            (Scheme::Utf8, _) => Method::Utf8(Arc::new(StrayTable::new(None, self.invalid))),
            (Scheme::Utf16(order), _) => Method::Utf16(order),
            (Scheme::Utf32(order), _) => Method::Utf32(order),
            (Scheme::Page(page), _) => {
                Method::Page(Arc::new(PageTables::new(encoding, page, self.invalid)))
            }
            (Scheme::EastAsian(encoding), _) => Method::EastAsian(encoding),
        }
    }
}

/// A [`Scheme`] with its tables.
enum Method {
    Unchecked,
    Utf8(Arc<StrayTable>),
    Utf16(ByteOrder),
    Utf32(ByteOrder),
    Page(Arc<PageTables>),
    EastAsian(&'static encoding_rs::Encoding),
}

impl Method {
    fn decoder(&self, invalid: OnInvalid) -> Box<dyn Stage> {
        match *self {
            Method::Unchecked => Box::new(Unchecked),
            Method::Utf8(ref strays) => Box::new(Utf8Decoder::new(Arc::clone(strays))),
            Method::Utf16(order) => Box::new(Utf16Decoder { order, invalid }),
            Method::Utf32(order) => Box::new(Utf32Decoder { order, invalid }),
            Method::Page(ref tables) => Box::new(PageDecoder::new(Arc::clone(tables))),
            Method::EastAsian(encoding) => Box::new(EastAsianDecoder::new(encoding, invalid)),
        }
    }
}

struct SourcePlan {
    decoding: Decoding,
    /// For a source with no BOM.
    unmarked: Method,
    /// If so, the next stage counts the offsets of its faults in the bytes of the source, and a
    /// source that is refused here does not look to it like an empty one.
    is_part_of_next_stage: bool,
}

impl SourcePlan {
    fn new(decoding: Decoding) -> SourcePlan {
        let unmarked = decoding.method(decoding.encoding);
        SourcePlan { decoding, unmarked, is_part_of_next_stage: false }
    }

    /// Whether more bytes could change what [`SourcePlan::bom_to_drop`] says of `start`.
    fn needs_more_than(&self, start: &[u8]) -> bool {
        (self.decoding.bom_rule != BomRule::Ignore && probe::may_become_bom(start))
            || (!self.decoding.allows_packed && probe::may_become_packed(start))
    }

    /// The error says why a source with this `start` is not read.
    fn bom_to_drop(&self, start: &[u8]) -> Result<Option<Bom>, Problem> {
        let Decoding { encoding, bom_rule, allows_packed, .. } = self.decoding;
        let refuse = |message: String, remedy| {
            Err(Problem::new(DataErrorKind::Encoding, message).with_remedy(remedy))
        };
        if !allows_packed && let Some(format) = probe::packed_format(start) {
            return refuse(format!("this is {format} data, not text"), DataRemedy::Unpack);
        }
        match (probe::bom(start, encoding), bom_rule) {
            (None, _) | (_, BomRule::Ignore) | (Some(Bom::Utf8), BomRule::KeepUtf8) => Ok(None),
            (bom, BomRule::Obey) | (bom @ Some(Bom::Utf8), BomRule::DropUtf8) => Ok(bom),
            (Some(wide), BomRule::DropUtf8 | BomRule::KeepUtf8) => {
                let bits = 8 * Encoding::of_bom(wide).unit_len();
                let message =
                    format!("found a UTF-{bits} byte order mark, expected ASCII or UTF-8");
                refuse(message, DataRemedy::ConvertFromWide)
            }
        }
    }

    /// Whether `bom` chooses another decoder than a source with no BOM has.
    fn is_overridden_by(&self, bom: Bom) -> bool {
        bom.is_wide() || self.decoding.encoding != Encoding::UTF_8
    }
}

impl Plan for SourcePlan {
    fn start(self: Arc<Self>) -> Box<dyn Stage> {
        let decoder = self.unmarked.decoder(self.decoding.invalid);
        Box::new(SourceStage { plan: self, decoder, decoder_bom: None, is_at_start: true })
    }

    /// One byte becomes at most a character of three, or a tag.
    fn max_growth(&self) -> usize {
        match self.unmarked {
            // Under a BOM, two bytes of UTF-16 become at most three.
            Method::Unchecked => 2,
            _ => tag::LEN.max(3),
        }
    }

    fn cost(&self) -> Cost {
        match self.unmarked {
            Method::Unchecked | Method::Utf8(_) | Method::Utf16(_) => Cost::Light,
            Method::Utf32(_) | Method::Page(_) => Cost::Medium,
            Method::EastAsian(_) => Cost::Heavy,
        }
    }

    fn max_held(&self) -> usize {
        probe::MAX_PACKED_SIGNATURE_LEN - 1
    }

    fn wants_source_ends(&self) -> bool {
        true
    }

    fn counts_own_lines(&self) -> bool {
        true
    }

    fn fault_ends_next_stage(&self) -> bool {
        !self.is_part_of_next_stage
    }

    fn only_permutes_bytes(&self) -> bool {
        matches!((&self.unmarked, self.decoding.bom_rule), (Method::Unchecked, BomRule::KeepUtf8))
    }

    /// These hold unless a BOM overrides the encoding. The stage does not fork then.
    fn fence(&self, byte: u8) -> Option<Fence> {
        let as_it_is = Fence::OutputEndsWith(byte);
        match &self.unmarked {
            Method::Unchecked => Some(as_it_is),
            Method::Utf8(_) => byte.is_ascii().then_some(as_it_is),
            Method::Utf16(_) | Method::Utf32(_) => None,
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
    /// The overriding BOM that `decoder` is for.
    decoder_bom: Option<Bom>,
    is_at_start: bool,
}

impl SourceStage {
    /// Gets the decoder ready for the source that `chunk` starts, and returns how many bytes to drop.
    fn start_source(
        &mut self,
        chunk: &mut Chunk<'_>,
        out: &mut Output<'_>,
    ) -> Result<usize, Error> {
        let plan = &*self.plan;
        let bom = plan.bom_to_drop(chunk.bytes).map_err(|problem| chunk.fault(0, problem))?;
        let overriding = bom.filter(|&bom| plan.is_overridden_by(bom));
        if overriding == self.decoder_bom {
            self.decoder.reset();
        } else {
            let marked = overriding.map(|bom| plan.decoding.method(Encoding::of_bom(bom)));
            self.decoder = marked.as_ref().unwrap_or(&plan.unmarked).decoder(plan.decoding.invalid);
            self.decoder_bom = overriding;
        }
        if let Some(bom) = bom.filter(|_| plan.is_part_of_next_stage) {
            out.set_origin(origin(bom));
        }
        let bom_len = bom.map_or(0, |bom| bom.bytes().len());
        chunk.locator.advance_decoded(bom_len, b"");
        Ok(bom_len)
    }
}

impl Stage for SourceStage {
    fn transform(&mut self, mut chunk: Chunk<'_>, out: &mut Output<'_>) -> Result<usize, Error> {
        let mut bom_len = 0;
        if self.is_at_start {
            if chunk.may_continue() && self.plan.needs_more_than(chunk.bytes) {
                return Ok(0);
            }
            bom_len = self.start_source(&mut chunk, out)?;
        }
        self.is_at_start = chunk.end.is_some();
        Ok(bom_len + self.decoder.transform(chunk.skip(bom_len), out)?)
    }

    fn reset(&mut self) {
        self.is_at_start = true;
    }

    fn needs_positions(&self) -> bool {
        self.decoder.needs_positions()
    }

    fn fork(&self) -> Option<Box<dyn Stage>> {
        if self.is_at_start || self.decoder_bom.is_some() {
            return None;
        }
        let plan = Arc::clone(&self.plan);
        let decoder = self.decoder.fork()?;
        Some(Box::new(SourceStage { plan, decoder, decoder_bom: None, is_at_start: false }))
    }
}

/// How the decoded text relates to a source that starts with `bom`.
fn origin(bom: Bom) -> Origin {
    /// A character counts in the piece where it starts.
    fn characters(text: &[u8]) -> usize {
        text.iter().filter(|&&byte| !utf8::is_continuation(byte)).count()
    }
    let source_len: fn(&[u8]) -> usize = match bom {
        Bom::Utf8 => <[u8]>::len,
        Bom::Utf16Le | Bom::Utf16Be => |text| {
            let surrogate_pairs = text.iter().filter(|&&byte| byte >= 0xF0).count();
            2 * (characters(text) + surrogate_pairs)
        },
        Bom::Utf32Le | Bom::Utf32Be => |text| 4 * characters(text),
    };
    Origin { skipped: bom.bytes().len() as u64, source_len }
}
