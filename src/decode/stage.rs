//! Choosing the decoder for each source, by its byte order mark (BOM) or its named encoding.

use std::{borrow::Cow, sync::Arc};

use bytecount::num_chars;

use super::{
    code_page::{PageDecoder, PageTables},
    declaration::{DeclarationRule, Redeclarer},
    east_asian::EastAsianDecoder,
    invalid::OnInvalid,
    mixed::{self, MixedLinesDecoder},
    tag,
    unicode::{Cesu8Decoder, StrayTable, Unchecked, Utf8Decoder, Wide, WideDecoder},
};
use crate::{
    encoding::{Bom, Encoding, Scheme},
    probe::{
        self,
        guess::{Reach, Reading, Stray},
    },
    stream::{
        Chunk, Cost, DataErrorKind, Error, Fence, Filter, Origin, Output, Plan, Problem,
        Properties, Stage,
    },
    unicode::symbol,
};

/// The most that any decoder makes of one byte: a tag, or three bytes of UTF-8.
pub(crate) const MAX_GROWTH: usize = if tag::LEN > 3 { tag::LEN } else { 3 };

/// How the sources of a stream are read.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Decoding {
    /// The encoding of a source with no BOM.
    pub(crate) encoding: Encoding,
    pub(crate) bom_rule: BomRule,
    pub(crate) invalid: OnInvalid,
    pub(crate) stray: Option<Stray>,
    pub(crate) allows_packed: bool,
    pub(crate) declarations: DeclarationRule,
}

/// What a BOM at the start of a source does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BomRule {
    /// The BOM chooses the encoding, and is dropped.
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
        declarations: DeclarationRule::Keep,
    };
    /// How a table file is read, as an editor has saved it. The reader of tables checks the UTF-8.
    pub(crate) const SAVED_TABLE: Decoding =
        Decoding { invalid: OnInvalid::Keep, allows_packed: true, ..Decoding::STRICT };
    /// How a worksheet or a key file is read. Its reader reports a replaced character as it would
    /// any other.
    pub(crate) const SAVED_FILE: Decoding =
        Decoding { invalid: OnInvalid::KeepOrReplace, ..Decoding::SAVED_TABLE };
    /// How a codec reads a stream of UTF-8.
    pub(crate) const UTF8: Decoding =
        Decoding { bom_rule: BomRule::DropUtf8, ..Decoding::SAVED_TABLE };
    /// How a codec reads if it changes only some ASCII, and passes all else.
    pub(crate) const ASCII_COMPATIBLE: Decoding =
        Decoding { bom_rule: BomRule::KeepUtf8, ..Decoding::SAVED_TABLE };

    pub(crate) fn reading(self) -> Reading {
        Reading { encoding: self.encoding, stray: self.stray }
    }

    pub(crate) fn with_reading(self, Reading { encoding, stray }: Reading) -> Decoding {
        Decoding { encoding, stray, ..self }
    }

    pub(crate) fn compile(self) -> Filter {
        Filter::new(DecodingPlan::new(self))
    }

    /// The filter that decodes, and then runs `next`. The two act as one stage: the offset of a
    /// fault that `next` finds counts the bytes of the source.
    pub(crate) fn before(self, next: Filter) -> Filter {
        Filter::new(DecodingPlan { is_part_of_next_stage: true, ..DecodingPlan::new(self) })
            .then(next)
    }

    fn decoder_for(self, encoding: Encoding) -> Decoder {
        let keeps_all = matches!(self.invalid, OnInvalid::Keep | OnInvalid::KeepOrReplace);
        match (encoding.scheme(), self.stray.map(|stray| (stray, stray.page.scheme()))) {
            (Scheme::Utf8, Some((stray, Scheme::CodePage(page)))) => match stray.reach {
                Reach::Byte => Decoder::Utf8(Arc::new(StrayTable::new(Some(page), self.invalid))),
                Reach::Line => {
                    Decoder::MixedLines(Arc::new(PageTables::new(stray.page, page, self.invalid)))
                }
            },
            (Scheme::Utf8, _) if keeps_all => Decoder::Unchecked,
            (Scheme::Utf8, _) => Decoder::Utf8(Arc::new(StrayTable::new(None, self.invalid))),
            (Scheme::Cesu8, _) => Decoder::Cesu8(Arc::new(StrayTable::new(None, self.invalid))),
            (Scheme::Utf16(order), _) => Decoder::Wide(Wide::Utf16(order)),
            (Scheme::Utf32(order), _) => Decoder::Wide(Wide::Utf32(order)),
            (Scheme::CodePage(page), _) => {
                Decoder::CodePage(Arc::new(PageTables::new(encoding, page, self.invalid)))
            }
            (Scheme::EastAsian(encoding), _) => Decoder::EastAsian(encoding),
        }
    }
}

/// The `start` of a source in a form in which the bytes of ASCII are its characters, and no parts
/// of others. `named` is its encoding if it has no BOM.
pub(crate) fn readable_as_ascii(start: &[u8], named: Encoding) -> Cow<'_, [u8]> {
    let encoding = probe::bom(start, named).map_or(named, Bom::encoding);
    if encoding.is_utf8() || encoding.is_single_byte() && encoding.reads_ascii() {
        return start.into();
    }
    let decoding = Decoding { encoding, invalid: OnInvalid::Drop, ..Decoding::SAVED_TABLE };
    decoding.compile().apply(start).expect("no byte is a fault").into()
}

/// A [`Scheme`] with its tables.
enum Decoder {
    Unchecked,
    Utf8(Arc<StrayTable>),
    Cesu8(Arc<StrayTable>),
    MixedLines(Arc<PageTables>),
    Wide(Wide),
    CodePage(Arc<PageTables>),
    EastAsian(&'static encoding_rs::Encoding),
}

impl Decoder {
    fn start(&self, invalid: OnInvalid) -> Box<dyn Stage> {
        match *self {
            Decoder::Unchecked => Box::new(Unchecked),
            Decoder::Utf8(ref strays) => Box::new(Utf8Decoder::new(Arc::clone(strays))),
            Decoder::Cesu8(ref strays) => {
                Box::new(Cesu8Decoder(Utf8Decoder::new(Arc::clone(strays))))
            }
            Decoder::MixedLines(ref tables) => {
                Box::new(MixedLinesDecoder::new(PageDecoder::new(Arc::clone(tables))))
            }
            Decoder::Wide(wide) => Box::new(WideDecoder { wide, invalid }),
            Decoder::CodePage(ref tables) => Box::new(PageDecoder::new(Arc::clone(tables))),
            Decoder::EastAsian(encoding) => Box::new(EastAsianDecoder::new(encoding, invalid)),
        }
    }
}

/// The remedy of unpacking an input that is compressed.
pub(crate) enum Unpack {}

/// The remedy of converting UTF-16 or UTF-32 to UTF-8 first.
pub(crate) enum ConvertFromWide {}

struct DecodingPlan {
    decoding: Decoding,
    /// The decoder for a source that has no BOM.
    without_bom: Decoder,
    /// If so, the next stage counts the offsets of its faults in the bytes of the source, and a
    /// source that is refused here does not look to it like an empty one.
    is_part_of_next_stage: bool,
}

impl DecodingPlan {
    fn new(decoding: Decoding) -> DecodingPlan {
        let without_bom = decoding.decoder_for(decoding.encoding);
        DecodingPlan { decoding, without_bom, is_part_of_next_stage: false }
    }

    /// Whether more bytes could change what [`DecodingPlan::bom_to_drop`] says of `start`.
    fn needs_more_than(&self, start: &[u8]) -> bool {
        (self.decoding.bom_rule != BomRule::Ignore && probe::may_become_bom(start))
            || (!self.decoding.allows_packed && probe::may_become_packed(start))
    }

    /// The error says why a source with this `start` is not read.
    fn bom_to_drop(&self, start: &[u8]) -> Result<Option<Bom>, Problem> {
        let Decoding { encoding, bom_rule, allows_packed, .. } = self.decoding;
        let refusal = |message: String| Problem::new(DataErrorKind::Encoding, message);
        if !allows_packed && let Some(format) = probe::packed_format(start) {
            return Err(refusal(format!("this is {format} data, not text")).with_remedy::<Unpack>());
        }
        match (probe::bom(start, encoding), bom_rule) {
            (None, _) | (_, BomRule::Ignore) | (Some(Bom::Utf8), BomRule::KeepUtf8) => Ok(None),
            (bom, BomRule::Obey) | (bom @ Some(Bom::Utf8), BomRule::DropUtf8) => Ok(bom),
            (Some(wide), BomRule::DropUtf8 | BomRule::KeepUtf8) => {
                let bits = 8 * wide.encoding().unit_len();
                let message =
                    format!("found a UTF-{bits} byte order mark, expected ASCII or UTF-8");
                Err(refusal(message).with_remedy::<ConvertFromWide>())
            }
        }
    }

    /// Whether `bom` chooses another decoder than a source with no BOM has.
    fn is_overridden_by(&self, bom: Bom) -> bool {
        bom.is_wide() || !self.decoding.encoding.is_utf8()
    }
}

impl Plan for DecodingPlan {
    fn start(self: Arc<Self>) -> Box<dyn Stage> {
        let decoder = self.without_bom.start(self.decoding.invalid);
        Box::new(DecodingStage::new(self, decoder))
    }

    fn properties(&self) -> Properties {
        // One byte becomes at most a character of three, or a tag.
        let max_growth = match self.without_bom {
            Decoder::Unchecked if self.decoding.bom_rule == BomRule::KeepUtf8 => 1,
            // Under a BOM, two bytes of UTF-16 become at most three.
            Decoder::Unchecked => 2,
            _ => MAX_GROWTH,
        };
        let cost = match self.without_bom {
            Decoder::Unchecked | Decoder::Utf8(_) | Decoder::Wide(Wide::Utf16(_)) => Cost::Light,
            Decoder::Cesu8(_)
            | Decoder::MixedLines(_)
            | Decoder::Wide(Wide::Utf32(_))
            | Decoder::CodePage(_)
            | Decoder::EastAsian(_) => Cost::Medium,
        };
        Properties {
            max_held: match self.without_bom {
                Decoder::MixedLines(_) => mixed::MAX_HELD,
                _ => probe::MAX_PACKED_SIGNATURE_LEN - 1,
            },
            wants_source_ends: true,
            counts_own_lines: true,
            fault_stops_next_stage: self.is_part_of_next_stage,
            ..Properties::new(max_growth, cost)
        }
    }

    /// These fences are valid unless a BOM overrides the encoding, and then the stage does not
    /// fork.
    fn fence(&self, byte: u8) -> Option<Fence> {
        let as_it_is = Fence::OutputEndsWith(byte);
        match &self.without_bom {
            Decoder::Unchecked => Some(as_it_is),
            Decoder::Utf8(_) | Decoder::Cesu8(_) => byte.is_ascii().then_some(as_it_is),
            Decoder::MixedLines(_) => matches!(byte, b'\n' | b'\r').then_some(as_it_is),
            Decoder::Wide(_) => None,
            Decoder::CodePage(tables) => {
                Some(Fence::giving(symbol::encode(tables.character(byte)?.into()).as_bytes()))
            }
            Decoder::EastAsian(encoding) => {
                EastAsianDecoder::is_fence(encoding, byte).then_some(as_it_is)
            }
        }
    }
}

struct DecodingStage {
    plan: Arc<DecodingPlan>,
    decoder: Box<dyn Stage>,
    /// The overriding BOM that `decoder` is for.
    decoder_bom: Option<Bom>,
    is_at_start: bool,
    redeclarer: Redeclarer,
}

impl DecodingStage {
    fn new(plan: Arc<DecodingPlan>, decoder: Box<dyn Stage>) -> DecodingStage {
        let redeclarer = Redeclarer::default();
        DecodingStage { plan, decoder, decoder_bom: None, is_at_start: true, redeclarer }
    }

    /// Gets the decoder ready for the source that `chunk` starts, and returns how many bytes to
    /// drop.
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
            let with_bom = overriding.map(|bom| plan.decoding.decoder_for(bom.encoding()));
            self.decoder =
                with_bom.as_ref().unwrap_or(&plan.without_bom).start(plan.decoding.invalid);
            self.decoder_bom = overriding;
        }
        let encoding = bom.map_or(plan.decoding.encoding, Bom::encoding);
        let reading = Reading { encoding, ..plan.decoding.reading() };
        self.redeclarer.start_source(plan.decoding.declarations.to_declare(reading));
        let bom_len = bom.map_or(0, |bom| bom.bytes().len());
        if plan.is_part_of_next_stage && !chunk.bytes.is_empty() {
            out.set_origin(origin(encoding, bom_len));
        }
        chunk.locator.advance_decoded(bom_len, b"");
        Ok(bom_len)
    }
}

impl Stage for DecodingStage {
    fn transform(&mut self, mut chunk: Chunk<'_>, out: &mut Output<'_>) -> Result<usize, Error> {
        let mut bom_len = 0;
        if self.is_at_start {
            if chunk.may_continue() && self.plan.needs_more_than(chunk.bytes) {
                return Ok(0);
            }
            bom_len = self.start_source(&mut chunk, out)?;
        }
        self.is_at_start = chunk.end.is_some();
        Ok(bom_len + self.redeclarer.run(&mut *self.decoder, chunk.skip(bom_len), out)?)
    }

    fn reset(&mut self) {
        self.is_at_start = true;
    }

    fn needs_positions(&self) -> bool {
        self.decoder.needs_positions()
    }

    fn fork(&self) -> Option<Box<dyn Stage>> {
        if self.is_at_start || self.decoder_bom.is_some() || !self.redeclarer.is_done() {
            return None;
        }
        let fork = DecodingStage::new(Arc::clone(&self.plan), self.decoder.fork()?);
        Some(Box::new(DecodingStage { is_at_start: false, ..fork }))
    }
}

/// How the decoded text relates to a source in `encoding`, of which `skipped` bytes are its BOM.
fn origin(encoding: Encoding, skipped: usize) -> Origin {
    /// The characters of four bytes, which are two units of UTF-16. Sums of a byte are vectorised.
    fn surrogate_pairs(text: &[u8]) -> usize {
        let of_block = |block: &[u8]| block.iter().map(|&byte| u8::from(byte >= 0xF0)).sum::<u8>();
        text.chunks(128).map(of_block).map(usize::from).sum()
    }
    let source_len: fn(&[u8]) -> usize = match encoding.scheme() {
        // In an East Asian encoding, the text does not tell how long a character was.
        Scheme::Utf8 | Scheme::Cesu8 | Scheme::EastAsian(_) => <[u8]>::len,
        Scheme::Utf16(_) => |text| 2 * (num_chars(text) + surrogate_pairs(text)),
        Scheme::Utf32(_) => |text| 4 * num_chars(text),
        Scheme::CodePage(_) => num_chars,
    };
    Origin { skipped: skipped as u64, source_len }
}
