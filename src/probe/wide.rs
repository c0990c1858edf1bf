//! Knowing UTF-16 and UTF-32 that have no byte order mark.
//!
//! A sample is read in each of the four encodings. Nearly all of its code units must be characters
//! that a text has, which rules out binary data and padding with NULs. Almost any two bytes are a
//! character in UTF-16, so there the units must also be unlike pairs of bytes of a narrow text.

use icu_properties::props::{EnumeratedProperty, GeneralCategory};

use crate::{
    encoding::{Bom, Encoding},
    kernels::ByteOrder,
};

/// At most one unit in so many may be no character of a text.
const UNITS_PER_IMPLAUSIBLE: usize = 50;

/// With fewer units, bytes that are left over speak against an encoding. With more, the sample may
/// just have been cut there.
const MIN_UNITS_TO_BE_CUT: usize = 8;

/// `sample` has a control byte.
pub(super) fn encoding_by_look(sample: &[u8]) -> Option<Encoding> {
    let utf32 =
        [(Bom::Utf32Le, u32::from_le_bytes as fn(_) -> _), (Bom::Utf32Be, u32::from_be_bytes)];
    for (bom, number) in utf32 {
        if let Some(units) = code_units(sample, number)
            && is_plausible(units.len(), units.iter().copied().map(char::from_u32))
        {
            return Some(Encoding::of_bom(bom));
        }
    }
    // Of two that are equally strong, `max_by_key` takes the last.
    let utf16 = [(Bom::Utf16Be, ByteOrder::Big), (Bom::Utf16Le, ByteOrder::Little)];
    let candidates = utf16.map(|(bom, order)| Some((bom, utf16_strength(sample, order)?)));
    let (bom, _) = candidates.into_iter().flatten().max_by_key(|&(_, strength)| strength)?;
    Some(Encoding::of_bom(bom))
}

/// The units of `sample` without the NULs that end it, if they are at least two.
fn code_units<const LEN: usize, Unit>(
    sample: &[u8],
    number: impl Fn([u8; LEN]) -> Unit,
) -> Option<Vec<Unit>> {
    let (units, rest) = sample.as_chunks::<LEN>();
    let len = units.iter().rposition(|&unit| unit != [0; LEN])? + 1;
    let min_len = if rest.is_empty() { 2 } else { MIN_UNITS_TO_BE_CUT };
    (len >= min_len).then(|| units[..len].iter().copied().map(number).collect())
}

/// A `None` among the `characters` is a unit that is not valid.
fn is_plausible(unit_count: usize, characters: impl Iterator<Item = Option<char>>) -> bool {
    let is_in_texts = |character: char| match GeneralCategory::for_char(character) {
        // These are blanks, line ends, the end of a DOS file, ESC and ASCII's delimiters.
        GeneralCategory::Control => matches!(character, '\t'..='\r' | '\x1A'..='\x1F' | '\u{85}'),
        GeneralCategory::Unassigned | GeneralCategory::PrivateUse => false,
        _ => true,
    };
    let mut implausible = characters.filter(|character| !character.is_some_and(is_in_texts));
    implausible.nth(unit_count / UNITS_PER_IMPLAUSIBLE).is_none()
}

/// If `sample` looks like UTF-16 in this `order`, the number of units that show it best.
fn utf16_strength(sample: &[u8], order: ByteOrder) -> Option<usize> {
    let units = code_units(sample, |unit| u16::from_le_bytes(order.arrange(unit)))?;
    if !is_plausible(units.len(), char::decode_utf16(units.iter().copied()).map(Result::ok)) {
        return None;
    }
    let count = |test: fn(u16) -> bool| units.iter().filter(|&&unit| test(unit)).count();
    let runs = units.chunk_by(|&a, &b| has_telling_high_byte(a) && has_telling_high_byte(b));
    let in_runs: usize = runs.map(<[u16]>::len).filter(|&len| len > 1).sum();
    let looks_wide = in_runs * 3 >= units.len()
        || units.len() >= 4 && {
            let has_blank = count(|unit| unit == 0x20 || unit == 0x0A) > 0;
            let is_indic = has_blank && count(|unit| unit < 0x1F00) * 4 >= units.len() * 3;
            let is_east_asian = (has_blank || count(has_control_byte) >= 2)
                && count(is_two_ascii_bytes) * 2 <= units.len()
                && !is_mostly_utf8(sample);
            is_indic || is_east_asian
        };
    looks_wide.then(|| count(|unit| has_telling_high_byte(unit) || is_kana(unit)))
}

/// The high byte is NUL for ASCII and Latin-1, and a control byte for most other alphabets. Some of
/// those bytes tell nothing, since narrow texts have them as blanks, line ends or Hive's delimiters.
fn has_telling_high_byte(unit: u16) -> bool {
    matches!(unit >> 8, 0x00 | 0x03..=0x07 | 0x0B | 0x0E..=0x19)
}

fn has_control_byte(unit: u16) -> bool {
    unit.to_le_bytes().iter().any(|byte| matches!(byte, 0x00..=0x08 | 0x0E..=0x19))
}

/// Kana are such pairs too, but a narrow text does not have a `0` at every second place.
fn is_two_ascii_bytes(unit: u16) -> bool {
    unit.to_le_bytes().iter().all(u8::is_ascii) && !is_kana(unit)
}

fn is_kana(unit: u16) -> bool {
    matches!(unit, 0x3041..=0x30FF)
}

fn is_mostly_utf8(sample: &[u8]) -> bool {
    let strays: usize = sample.utf8_chunks().map(|chunk| chunk.invalid().len()).sum();
    strays * 4 <= sample.iter().filter(|byte| !byte.is_ascii()).count()
}
