//! From UTF-16 code units to UTF-8.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::{
    backend::{Backend, vectorized},
    from_utf8::ByteOrder,
    vector::{Advance, NO_UTF8, Vector, lanes, load, pack_four, splat, store, write_one_or_two},
};

/// Vectors that share one test for ASCII, so that the branch is predictable in most languages.
const GROUP: usize = 4;

/// Code units, wherever their bytes are kept.
pub trait CodeUnits: Copy {
    /// How many there are.
    fn count(self) -> usize;

    /// The one at `index`.
    fn get(self, index: usize) -> u16;

    /// The units in `range`.
    fn slice(self, range: Range<usize>) -> Self;

    /// The low and the high bytes of a vector of them, from `index`.
    fn load<S: Simd>(self, simd: S, index: usize) -> [Vector<S>; 2];
}

/// The code units of UTF-16 text. An odd byte at its end is not one.
#[derive(Clone, Copy, Debug)]
pub struct Utf16Units<'a> {
    /// The text.
    pub bytes: &'a [u8],
    /// Its byte order.
    pub order: ByteOrder,
}

impl CodeUnits for Utf16Units<'_> {
    #[inline(always)]
    fn count(self) -> usize {
        self.bytes.len() / 2
    }

    #[inline(always)]
    fn get(self, index: usize) -> u16 {
        u16::from_le_bytes(self.order.arrange([self.bytes[2 * index], self.bytes[2 * index + 1]]))
    }

    #[inline(always)]
    fn slice(self, range: Range<usize>) -> Self {
        Utf16Units { bytes: &self.bytes[2 * range.start..][..2 * range.len()], ..self }
    }

    #[inline(always)]
    fn load<S: Simd>(self, simd: S, index: usize) -> [Vector<S>; 2] {
        let bytes = &self.bytes[2 * index..][..2 * lanes::<S>()];
        let halves = load(simd, bytes).deinterleave(load(simd, &bytes[lanes::<S>()..]));
        self.order.arrange(halves.into())
    }
}

/// Code units as two slices of one length, as two byte tables give them for a code page.
#[derive(Clone, Copy, Debug)]
pub struct SplitUnits<'a> {
    /// The low byte of each.
    pub low: &'a [u8],
    /// The high byte of each.
    pub high: &'a [u8],
}

impl CodeUnits for SplitUnits<'_> {
    #[inline(always)]
    fn count(self) -> usize {
        self.low.len()
    }

    #[inline(always)]
    fn get(self, index: usize) -> u16 {
        u16::from_le_bytes([self.low[index], self.high[index]])
    }

    #[inline(always)]
    fn slice(self, range: Range<usize>) -> Self {
        SplitUnits { low: &self.low[range.clone()], high: &self.high[range] }
    }

    #[inline(always)]
    fn load<S: Simd>(self, simd: S, index: usize) -> [Vector<S>; 2] {
        [load(simd, &self.low[index..]), load(simd, &self.high[index..])]
    }
}

/// The room that [`units_to_utf8`] needs for `count` code units.
pub const fn utf8_room(count: usize) -> usize {
    3 * count + 64
}

/// Writes `units` as UTF-8, up to the first surrogate that has no partner. `read` counts units.
pub fn units_to_utf8(backend: Backend, units: impl CodeUnits, out: &mut [u8]) -> Advance {
    debug_assert!(out.len() >= utf8_room(units.count()));
    let done = vectorized!(backend, |simd| convert_vectors(simd, units, out));
    convert_singly(units, done, units.count(), out)
}

/// Goes on from `done`, through the characters that start before the unit `end`.
#[inline(never)]
fn convert_singly(units: impl CodeUnits, mut done: Advance, end: usize, out: &mut [u8]) -> Advance {
    while done.read < end {
        let mut code = u32::from(units.get(done.read));
        if matches!(code, 0xD800..=0xDBFF) && done.read + 1 < units.count() {
            let low @ 0xDC00..=0xDFFF = u32::from(units.get(done.read + 1)) else { break };
            code = 0x1_0000 + ((code - 0xD800) << 10) + (low - 0xDC00);
        }
        let Some(character) = char::from_u32(code) else { break };
        done.written += character.encode_utf8(&mut out[done.written..done.written + 4]).len();
        done.read += character.len_utf16();
    }
    done
}

/// Each group is written by the cheapest code that can handle its largest unit.
#[inline(always)]
fn convert_vectors<S: Simd>(simd: S, units: impl CodeUnits, out: &mut [u8]) -> Advance {
    let group_len = GROUP * lanes::<S>();
    let mut done = Advance::default();
    while done.read + group_len <= units.count() {
        let group_units = units.slice(done.read..done.read + group_len);
        let mut group = [[splat(simd, 0); 2]; GROUP];
        let mut beyond_ascii = splat(simd, 0);
        for (i, vector) in group.iter_mut().enumerate() {
            *vector = group_units.load(simd, i * lanes::<S>());
            beyond_ascii |= vector[0] & 0x80 | vector[1];
        }
        if beyond_ascii.simd_eq(0).all_true() {
            for [low, _] in group {
                store::<S>(low, &mut out[done.written..]);
                done.written += lanes::<S>();
            }
            done.read += group_len;
            continue;
        }
        for [low, high] in group {
            let rest = &mut out[done.written..];
            if high.simd_le(7).all_true() {
                done.written += write_up_to_two(simd, low, high, rest);
            } else if (high & 0xF8).simd_eq(0xD8).any_true() {
                let end = done.read + lanes::<S>();
                done = convert_singly(units, done, end, out);
                if done.read < end {
                    return done;
                }
                // A pair may have reached into the next vector.
                break;
            } else {
                done.written += write_up_to_three(simd, low, high, rest);
            }
            done.read += lanes::<S>();
        }
    }
    done
}

/// Writes units below 0x800. `я` is 04 4F, which gives C0 | 04 << 2 | 4F >> 6 and 80 | 0F: D1 8F.
#[inline(always)]
fn write_up_to_two<S: Simd>(simd: S, low: Vector<S>, high: Vector<S>, out: &mut [u8]) -> usize {
    let is_ascii = (low & 0x80 | high).simd_eq(0);
    let first = is_ascii.select(low, high << 2 | low >> 6 | 0xC0);
    let second = low & 0x3F | 0x80;
    write_one_or_two(simd, [first, second], is_ascii, out)
}

/// Writes any units but surrogates. Each gets four lanes, and those that it does not need are
/// dropped.
#[inline(always)]
fn write_up_to_three<S: Simd>(simd: S, low: Vector<S>, high: Vector<S>, out: &mut [u8]) -> usize {
    let none = splat(simd, NO_UTF8);
    let is_ascii = (low & 0x80 | high).simd_eq(0);
    let is_short = high.simd_le(7);
    let middle_bits = high << 2 & 0x3F | low >> 6;
    let first = is_short.select(none, high >> 4 | 0xE0);
    let middle = is_ascii.select(none, is_short.select(middle_bits | 0xC0, middle_bits | 0x80));
    let last = is_ascii.select(low, low & 0x3F | 0x80);
    pack_four(simd, [first, middle, last, none], NO_UTF8, out)
}
