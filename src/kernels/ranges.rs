//! Replacing UTF-16 code units by short strings, with tables for a few ranges of them.
//!
//! The kernel pays only with AVX-512, where one instruction looks up a table of this size. The other
//! vector back ends look up lane by lane, so that any machine can test the kernel and its callers.

use fearless_simd::prelude::*;

use super::{
    backend::{Backend, vectorized},
    to_utf8::{CodeUnits, Utf16Units},
    vector::{Advance, Mask, Vector, has_vbmi, lanes, load, pack, pack_four, splat},
};

/// It fills up a result that is shorter than the others.
const NO_BYTE: u8 = 0;

/// As the first byte of a result, it says that the table has none.
const NO_RESULT: u8 = 1;

/// For each unit of a range, one byte of its result.
type ResultBytes = [u8; UnitRange::LEN];

/// The longest results that the kernel writes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ResultLen {
    /// One look-up for each range.
    #[default]
    One,
    /// Four times as many.
    Four,
}

impl ResultLen {
    /// Whether the kernel can write `result`.
    pub fn fits(self, result: &[u8]) -> bool {
        let max_len = if self == ResultLen::One { 1 } else { 4 };
        result.len() <= max_len && !result.contains(&NO_BYTE) && !result.starts_with(&[NO_RESULT])
    }
}

/// The results of the 128 code units that differ only in their low seven bits. Unicode gives most
/// alphabets one such range, whether their characters have two bytes in UTF-8 or three.
#[derive(Clone, Debug)]
pub struct UnitRange {
    number: u8,
    for_one: ResultBytes,
    for_four: [ResultBytes; 4],
}

impl UnitRange {
    /// The units of a range.
    pub const LEN: usize = 128;

    /// Ranges have the numbers below this. No alphabet lies in the later units.
    pub const COUNT: usize = 254;

    /// The number of the range of `unit`, if it has one.
    pub fn number_of(unit: u16) -> Option<u8> {
        let number = usize::from(unit) / UnitRange::LEN;
        (number < UnitRange::COUNT).then_some(number as u8)
    }

    /// It leaves out the results that do not [fit](ResultLen::fits).
    pub fn new<T: AsRef<[u8]>>(
        number: u8,
        mut result_of: impl FnMut(u16) -> Option<T>,
    ) -> UnitRange {
        assert!(usize::from(number) < UnitRange::COUNT);
        let mut for_one = [NO_RESULT; UnitRange::LEN];
        let mut for_four = [[NO_RESULT; UnitRange::LEN]; 4];
        for index in 0..UnitRange::LEN {
            let unit = (usize::from(number) * UnitRange::LEN + index) as u16;
            let Some(result) = result_of(unit) else { continue };
            let result = result.as_ref();
            let byte_at = |place: usize| result.get(place).copied().unwrap_or(NO_BYTE);
            if ResultLen::One.fits(result) {
                for_one[index] = byte_at(0);
            }
            if ResultLen::Four.fits(result) {
                for (place, table) in for_four.iter_mut().enumerate() {
                    table[index] = byte_at(place);
                }
            }
        }
        UnitRange { number, for_one, for_four }
    }

    /// Its first unit, divided by its length.
    pub fn number(&self) -> u8 {
        self.number
    }
}

/// Whether [`replace_in_ranges`] is worth running on `backend`.
pub fn are_ranges_fast(backend: Backend) -> bool {
    #[inline(always)]
    fn is_wide<S: Simd>(_: S) -> bool {
        has_vbmi::<S>()
    }
    vectorized!(backend, |simd| is_wide(simd))
}

/// Writes the results of `units`, up to the first that `ranges` have none for, or to the end of the
/// last whole vector. `read` counts units. `out` needs four bytes for each.
pub fn replace_in_ranges(
    backend: Backend,
    ranges: &[UnitRange],
    len: ResultLen,
    units: Utf16Units<'_>,
    out: &mut [u8],
) -> Advance {
    debug_assert!(out.len() >= 4 * units.count());
    match len {
        ResultLen::One => vectorized!(backend, |simd| replace::<_, 1>(simd, ranges, units, out)),
        ResultLen::Four => vectorized!(backend, |simd| replace::<_, 4>(simd, ranges, units, out)),
    }
}

/// The bytes of the results are looked up place by place, woven together, and packed. For `щи`
/// the four places give `si`, `h.`, `c.` and `h.`, which is `shchi...` and then `shchi`.
#[inline(always)]
fn replace<S: Simd, const LEN: usize>(
    simd: S,
    ranges: &[UnitRange],
    units: Utf16Units<'_>,
    out: &mut [u8],
) -> Advance {
    let mut done = Advance::default();
    while done.read + lanes::<S>() <= units.count() {
        let mut places = look_up::<S, LEN>(simd, ranges, units.load(simd, done.read));
        let lacking = places[0].simd_eq(NO_RESULT).to_bitmask();
        let out = &mut out[done.written..][..LEN * lanes::<S>()];
        if lacking != 0 {
            let before_first = Mask::<S>::from_bitmask(simd, !lacking & (lacking - 1));
            for place in &mut places {
                *place = before_first.select(*place, splat(simd, NO_BYTE));
            }
            done.written += write(simd, &places, out);
            done.read += lacking.trailing_zeros() as usize;
            break;
        }
        done.written += write(simd, &places, out);
        done.read += lanes::<S>();
    }
    done
}

/// For each place in a result, the bytes of all lanes.
#[inline(always)]
fn look_up<S: Simd, const LEN: usize>(
    simd: S,
    ranges: &[UnitRange],
    [low, high]: [Vector<S>; 2],
) -> [Vector<S>; LEN] {
    // The units that are in no range come to 254 or 255.
    let numbers = high.saturating_add(high) | low >> 7;
    let indices = low & 0x7F;
    let mut places = [splat(simd, NO_RESULT); LEN];
    for range in ranges {
        let is_in_range = numbers.simd_eq(range.number);
        let tables = if LEN == 1 { std::slice::from_ref(&range.for_one) } else { &range.for_four };
        for (place, table) in places.iter_mut().zip(tables) {
            let bytes = if has_vbmi::<S>() {
                load(simd, table).concat_swizzle_dyn(load(simd, &table[64..]), indices)
            } else {
                Vector::<S>::from_fn(simd, |lane| table[usize::from(indices.as_slice()[lane])])
            };
            *place = is_in_range.select(bytes, *place);
        }
    }
    places
}

#[inline(always)]
fn write<S: Simd>(simd: S, places: &[Vector<S>], out: &mut [u8]) -> usize {
    let &[first, second, third, fourth] = places else {
        return pack(simd, places[0], !places[0].simd_eq(NO_BYTE), out);
    };
    pack_four(simd, [first, second, third, fourth], NO_BYTE, out)
}
