//! Encoding valid UTF-8, and writing a BOM before it.

use std::sync::Arc;

use encoding_rs::{Encoder, EncoderResult, ISO_2022_JP};

use super::{
    repertoire::{BIG5_PAIRS, Repertoire},
    table::{Bom, Encoding, Scheme},
};
use crate::{
    engine::{
        chars::{CharMap, CharPlan},
        context::QuantityPlan,
        strings::{self, Dictionary},
    },
    kernels::{self, ByteOrder},
    stream::{
        Chunk, Cost, Cuts, DataErrorKind, Error, Fence, Filter, Output, Plan, Problem, Properties,
        Stage,
    },
    unicode::{
        ascii,
        display::Quoted,
        symbol::{self, Symbol},
        utf8,
    },
};

/// The filter from valid UTF-8 to `encoding`, unless that is UTF-8 too. Text that has been
/// read as CESU-8 is written back as UTF-8.
pub(crate) fn encoder(encoding: Encoding, unmappable: Unmappable) -> Option<Filter> {
    let by_table = |repertoire: Repertoire| {
        let quantities = quantities(&repertoire, unmappable);
        let table = Filter::new(CharPlan::new(EncodingMap { encoding, repertoire, unmappable }));
        table.after((encoding == Encoding::BIG5).then(big5_pairs)).after(quantities)
    };
    Some(match encoding.scheme() {
        Scheme::Utf8 | Scheme::Cesu8 => return None,
        Scheme::Utf16(order) => Filter::new(Utf16Encoder(order)),
        Scheme::Utf32(order) => Filter::new(Utf32Encoder(order)),
        Scheme::EastAsian(_) if encoding == Encoding::ISO_2022_JP => {
            by_table(Repertoire::of(encoding)?).then(Filter::new(Iso2022JpPlan))
        }
        Scheme::CodePage(_) | Scheme::EastAsian(_) => by_table(Repertoire::of(encoding)?),
    })
}

/// The filter that does to UTF-8 what the encoder would do to the characters that `encoding` lacks.
/// There is none if it lacks none, or if those are faults.
pub(crate) fn substituter(encoding: Encoding, unmappable: Unmappable) -> Option<Filter> {
    let repertoire = Repertoire::of(encoding).filter(|_| unmappable != Unmappable::Error)?;
    let quantities = quantities(&repertoire, unmappable);
    let map = SubstituteMap(EncodingMap { encoding, repertoire, unmappable });
    Some(Filter::new(CharPlan::new(map)).after(quantities))
}

fn quantities(repertoire: &Repertoire, unmappable: Unmappable) -> Option<Filter> {
    let plan = || QuantityPlan::new(|character| !repertoire.contains(character));
    (unmappable == Unmappable::Ascii).then(|| Filter::new(plan()))
}

/// Writes the codes that stand for two characters. Those are stray bytes and ASCII, which the table
/// then leaves as they are.
fn big5_pairs() -> Filter {
    let mut pairs = Dictionary::default();
    for (text, code) in BIG5_PAIRS {
        pairs.insert(text.as_bytes(), code);
    }
    strings::compile(&pairs)
}

/// An encoding as a map for the character engine. `encoding_rs` searches its tables for each
/// character, and the engine asks it only once for each.
struct EncodingMap {
    encoding: Encoding,
    repertoire: Repertoire,
    unmappable: Unmappable,
}

impl CharMap for EncodingMap {
    fn write(&self, symbol: Symbol, out: &mut Vec<u8>) -> Result<(), Problem> {
        let Some(character) = char::from_u32(symbol) else {
            // The only stray bytes are codes that an earlier stage has written.
            symbol::push(symbol, out);
            return Ok(());
        };
        if self.repertoire.write(character, out).is_none() {
            for letter in self.unmappable.substitute(character, self.encoding)?.chars() {
                // Two pages lack a sign of ASCII.
                let written =
                    self.repertoire.write(letter, out).or_else(|| self.repertoire.write('?', out));
                written.expect("every encoding has a question mark");
            }
        }
        Ok(())
    }

    /// GB 18030 has four bytes for some characters of two.
    fn max_growth(&self) -> usize {
        if self.unmappable == Unmappable::Ascii { ascii::MAX_GROWTH } else { 2 }
    }

    fn can_fail(&self) -> bool {
        self.unmappable == Unmappable::Error
    }
}

struct SubstituteMap(EncodingMap);

impl CharMap for SubstituteMap {
    fn write(&self, symbol: Symbol, out: &mut Vec<u8>) -> Result<(), Problem> {
        let EncodingMap { encoding, ref repertoire, unmappable } = self.0;
        let is_part_of_pair = |accent: char| {
            encoding == Encoding::BIG5 && BIG5_PAIRS.iter().any(|(text, _)| text.ends_with(accent))
        };
        let is_lacking = |&character: &char| {
            !character.is_ascii() && !repertoire.contains(character) && !is_part_of_pair(character)
        };
        match char::from_u32(symbol).filter(is_lacking) {
            Some(character) => out.extend(unmappable.substitute(character, encoding)?.bytes()),
            None => symbol::push(symbol, out),
        }
        Ok(())
    }

    fn max_growth(&self) -> usize {
        self.0.max_growth()
    }
}

impl Unmappable {
    /// The ASCII that stands for `character`.
    fn substitute(self, character: char, encoding: Encoding) -> Result<&'static str, Problem> {
        match self {
            Unmappable::Drop => Ok(""),
            Unmappable::Ascii if !character.is_ascii() => Ok(ascii::spell(character)),
            // ISO-2022-JP lacks the three controls of ASCII that would change its state.
            Unmappable::Ascii | Unmappable::Replace => Ok("?"),
            Unmappable::Error => {
                let code = u32::from(character);
                let text = character.to_string();
                let message = format!("{encoding} has no U+{code:04X} {}", Quoted(text.as_bytes()));
                Err(Problem::new(DataErrorKind::Unmappable, message))
            }
        }
    }
}

const ISO_2022_JP_ROOM: usize = 4 * 1024;

/// Encodes ISO-2022-JP, whose escape sequences switch between ASCII and Japanese.
///
/// An earlier stage deals with the characters that it lacks. The encoder would switch to ASCII for
/// each, and if nothing took its place, two escape sequences in a row would make the text invalid.
struct Iso2022JpPlan;

impl Plan for Iso2022JpPlan {
    fn start(self: Arc<Self>) -> Box<dyn Stage> {
        Box::new(Iso2022JpStage(ISO_2022_JP.new_encoder()))
    }

    fn properties(&self) -> Properties {
        // An escape sequence of three bytes may come before any character.
        let max_growth = 4;
        Properties { cuts: Cuts::BetweenChars, ..Properties::new(max_growth, Cost::Heavy) }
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
                out.room(ISO_2022_JP_ROOM)?,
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

const BLOCK: usize = 8 * 1024;

/// This encoder has no tables and no state, so it is both plan and stage.
#[derive(Clone, Copy)]
struct Utf16Encoder(ByteOrder);

impl Plan for Utf16Encoder {
    fn start(self: Arc<Self>) -> Box<dyn Stage> {
        Box::new(*self)
    }

    fn properties(&self) -> Properties {
        Properties { cuts: Cuts::BetweenChars, ..Properties::new(2, Cost::Light) }
    }

    fn fence(&self, byte: u8) -> Option<Fence> {
        byte.is_ascii().then(|| Fence::giving(&self.0.arrange([byte, 0])))
    }
}

impl Stage for Utf16Encoder {
    fn transform(&mut self, chunk: Chunk<'_>, out: &mut Output<'_>) -> Result<usize, Error> {
        for block in utf8::blocks(chunk.bytes, BLOCK) {
            let room = out.room(2 * block.len())?;
            let written = kernels::utf8_to_utf16(chunk.backend, self.0, block, room);
            out.commit(written);
        }
        Ok(chunk.bytes.len())
    }

    fn reset(&mut self) {}

    fn fork(&self) -> Option<Box<dyn Stage>> {
        Some(Box::new(*self))
    }
}

/// This encoder is both plan and stage too.
#[derive(Clone, Copy)]
struct Utf32Encoder(ByteOrder);

impl Utf32Encoder {
    fn unit(self, character: char) -> [u8; 4] {
        match self.0 {
            ByteOrder::Little => u32::from(character).to_le_bytes(),
            ByteOrder::Big => u32::from(character).to_be_bytes(),
        }
    }
}

impl Plan for Utf32Encoder {
    fn start(self: Arc<Self>) -> Box<dyn Stage> {
        Box::new(*self)
    }

    fn properties(&self) -> Properties {
        Properties { cuts: Cuts::BetweenChars, ..Properties::new(4, Cost::Medium) }
    }

    fn fence(&self, byte: u8) -> Option<Fence> {
        byte.is_ascii().then(|| Fence::giving(&self.unit(byte.into())))
    }
}

impl Stage for Utf32Encoder {
    fn transform(&mut self, chunk: Chunk<'_>, out: &mut Output<'_>) -> Result<usize, Error> {
        for block in utf8::blocks(chunk.bytes, BLOCK) {
            let text = str::from_utf8(block).expect("the text has been decoded");
            let (units, _) = out.room(4 * block.len())?.as_chunks_mut();
            let mut written = 0;
            for (unit, character) in units.iter_mut().zip(text.chars()) {
                *unit = self.unit(character);
                written += unit.len();
            }
            out.commit(written);
        }
        Ok(chunk.bytes.len())
    }

    fn reset(&mut self) {}

    fn fork(&self) -> Option<Box<dyn Stage>> {
        Some(Box::new(*self))
    }
}

/// `filter`, with `bom` before its output, even if that is empty.
pub(crate) fn with_bom(filter: Filter, bom: Bom) -> Filter {
    filter.then(Filter::new(BomPlan(bom)))
}

struct BomPlan(Bom);

impl Plan for BomPlan {
    fn start(self: Arc<Self>) -> Box<dyn Stage> {
        Box::new(BomStage { bom: self.0, is_written: false })
    }

    fn properties(&self) -> Properties {
        Properties::new(1, Cost::Light)
    }

    fn fence(&self, byte: u8) -> Option<Fence> {
        Some(Fence::OutputEndsWith(byte))
    }
}

#[derive(Clone)]
struct BomStage {
    bom: Bom,
    is_written: bool,
}

impl Stage for BomStage {
    fn transform(&mut self, chunk: Chunk<'_>, out: &mut Output<'_>) -> Result<usize, Error> {
        if !self.is_written {
            out.put(self.bom.bytes())?;
            self.is_written = true;
        }
        out.forward(chunk.bytes)?;
        Ok(chunk.bytes.len())
    }

    fn reset(&mut self) {
        self.is_written = false;
    }

    fn fork(&self) -> Option<Box<dyn Stage>> {
        self.is_written.then(|| Box::new(self.clone()) as _)
    }
}

/// What becomes of a character that the output's encoding lacks.
///
/// ```
/// use xlat::text::{Text, Unmappable};
///
/// let filter = Text::new().encode_to("latin1".parse()?).unmappable(Unmappable::Ascii).compile()?;
/// assert_eq!(filter.apply("Łódź".as_bytes())?, b"L\xF3dz");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Unmappable {
    /// The filter stops, and says where it is.
    #[default]
    Error,
    /// It is left out.
    Drop,
    /// A `?` stands for it.
    Replace,
    /// It is spelled as [`Step::Ascii`](crate::text::Step::Ascii) does.
    Ascii,
}
