//! Knowing UTF-16 and UTF-32 that have no byte order mark.
//!
//! A sample is read in each of the four encodings. Nearly all of its code units must be characters
//! that a text has, which rules out binary data and padding with NULs. Almost any two bytes are a
//! character in UTF-16, so there the units must also be unlike pairs of bytes of a narrow text.

use icu_properties::props::{EnumeratedProperty, GeneralCategory};

use crate::{encoding::Encoding, kernels::ByteOrder};

/// At most one unit in so many may be no character of a text.
const UNITS_PER_IMPLAUSIBLE: usize = 50;

/// In a sample of fewer units than this, bytes that are left over speak against an encoding. A
/// longer sample may just have been cut there.
const MIN_UNITS_TO_BE_CUT: usize = 8;

/// The scripts with no telling high byte need so many units to be known.
const MIN_UNITS_OF_OTHER_SCRIPTS: usize = 4;

/// `sample` has a control byte.
pub(super) fn encoding_by_look(sample: &[u8]) -> Option<Encoding> {
    let utf32 = [
        (Encoding::UTF_32LE, u32::from_le_bytes as fn(_) -> _),
        (Encoding::UTF_32BE, u32::from_be_bytes),
    ];
    for (encoding, number) in utf32 {
        if let Some(units) = code_units(sample, number)
            && is_plausible(units.len(), units.iter().copied().map(char::from_u32))
        {
            return Some(encoding);
        }
    }
    // Of two that are equally strong, `max_by_key` takes the last.
    let utf16 = [(Encoding::UTF_16BE, ByteOrder::Big), (Encoding::UTF_16LE, ByteOrder::Little)];
    let candidates =
        utf16.map(|(encoding, order)| Some((encoding, utf16_strength(sample, order)?)));
    let (encoding, _) = candidates.into_iter().flatten().max_by_key(|&(_, strength)| strength)?;
    Some(encoding)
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
    let looks_wide = is_alphabetic(&units)
        || units.len() >= MIN_UNITS_OF_OTHER_SCRIPTS
            && (is_indic(&units) || is_east_asian(&units) && !is_mostly_utf8(sample));
    looks_wide.then(|| count(&units, |unit| has_telling_high_byte(unit) || is_kana(unit)))
}

fn count(units: &[u16], test: impl Fn(u16) -> bool) -> usize {
    units.iter().filter(|&&unit| test(unit)).count()
}

/// A narrow text has a control byte here and there, but not at every second place.
fn is_alphabetic(units: &[u16]) -> bool {
    let runs = units.chunk_by(|&a, &b| has_telling_high_byte(a) && has_telling_high_byte(b));
    let in_runs: usize = runs.map(<[u16]>::len).filter(|&len| len > 1).sum();
    in_runs * 3 >= units.len() && in_runs > 2 * count(units, is_two_ascii_characters)
}

/// The high bytes of these scripts are tab, LF and CR, which count only beside a wide blank.
fn is_indic(units: &[u16]) -> bool {
    count(units, is_blank) > 0 && count(units, |unit| unit < 0x1F00) * 4 >= units.len() * 3
}

/// The bytes of an ideograph are often two letters of ASCII, or one character of a narrow encoding.
/// So some units must be such as narrow text does not give, even with a NUL after each line.
fn is_east_asian(units: &[u16]) -> bool {
    let is_sign = |unit| is_blank(unit) || is_kana(unit) || has_control_besides_nul(unit);
    count(units, is_sign) >= 2
        && count(units, is_in_east_asian_text) * 10 >= units.len() * 9
        && count(units, is_two_ascii_characters) * 3 <= units.len() * 2
}

fn is_blank(unit: u16) -> bool {
    matches!(unit, 0x0A | 0x20)
}

/// The high byte is NUL for ASCII and Latin-1, and a control byte for most other alphabets. Some of
/// those bytes tell nothing, since narrow texts have them as blanks, line ends or Hive's
/// delimiters.
fn has_telling_high_byte(unit: u16) -> bool {
    matches!(unit >> 8, 0x00 | 0x03..=0x07 | 0x0B | 0x0E..=0x19)
}

fn has_control_besides_nul(unit: u16) -> bool {
    unit.to_le_bytes().iter().any(|byte| matches!(byte, 0x01..=0x08 | 0x0B | 0x0C | 0x0E..=0x19))
}

/// Kana are such pairs too, but a narrow text does not have a `0` at every second place.
fn is_two_ascii_characters(unit: u16) -> bool {
    let is_plain = |byte: &u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
    unit.to_le_bytes().iter().all(is_plain) && !is_kana(unit)
}

/// Latin-1, punctuation, kana, the usual ideographs, Hangul, and the wide forms.
fn is_in_east_asian_text(unit: u16) -> bool {
    matches!(unit >> 8, 0x00 | 0x20 | 0x30 | 0x4E..=0x9F | 0xAC..=0xD7 | 0xFF)
}

fn is_kana(unit: u16) -> bool {
    matches!(unit, 0x3041..=0x30FF)
}

fn is_mostly_utf8(sample: &[u8]) -> bool {
    let strays: usize = sample.utf8_chunks().map(|chunk| chunk.invalid().len()).sum();
    strays * 4 <= sample.iter().filter(|byte| !byte.is_ascii()).count()
}
