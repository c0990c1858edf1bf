//! Replacing characters by vector tables: those of two bytes where they stand, and any in a few
//! ranges of UTF-16 by short strings.

use std::array::from_fn;

use fearless_simd::prelude::*;

use super::{
    backend::{Backend, vectorized},
    offsets::{Offsets, push_set_bits},
    set::{ByteSet, Classifier, classifying},
    to_utf8::{CodeUnits, Utf16Units},
    vector::{
        Advance, MASK_LEN, Mask, NibbleTable, Shuffle, Vector, has_vbmi, lanes, load, pack,
        pack_four, preceding, splat, store,
    },
};

/// Results for some of the 64 characters of two bytes that share a first byte. Two rows hold most
/// of an alphabet.
#[derive(Clone, Copy, Debug, Default)]
pub struct TwoByteRow {
    lead: u8,
    /// A character's entry is 1 more than its code point XORed with that of its result, or 0
    /// if it has no result. Each table of 16 is stored XORed with the next.
    tables: [NibbleTable; 4],
}

impl TwoByteRow {
    /// Whether `result` can be that of `character`: both have two bytes, and they lie in the same
    /// 256 code points, as a letter's two cases nearly always do.
    pub fn can_replace(character: char, result: char) -> bool {
        let difference = u32::from(character) ^ u32::from(result);
        character.len_utf8() == 2 && result.len_utf8() == 2 && difference < 0xFF
    }

    /// The row that starts with `first`, from the results of its characters in order.
    pub fn new(first: char, results: [Option<char>; 64]) -> TwoByteRow {
        debug_assert!(first.len_utf8() == 2 && u32::from(first) % 64 == 0);
        let mut entries = [0; 64 + 16];
        for ((entry, character), result) in entries.iter_mut().zip(first..).zip(results) {
            let Some(result) = result else { continue };
            debug_assert!(TwoByteRow::can_replace(character, result));
            *entry = (character as u8 ^ result as u8) + 1;
        }
        let stored = |index: usize| entries[index] ^ entries[index + 16];
        TwoByteRow {
            lead: 0xC0 | (u32::from(first) >> 6) as u8,
            tables: from_fn(|quarter| from_fn(|column| stored(16 * quarter + column))),
        }
    }

    /// The first byte of its characters.
    pub fn lead(&self) -> u8 {
        self.lead
    }
}

/// Copies `block` to `out`, and replaces the characters that `rows` have results for, up to the
/// last whole vector. Returns the offsets of the other members of `starts`, in order.
///
/// Choosing the rows for each vector, from the bytes in it, measures slower.
pub fn replace_two_bytes<'a>(
    backend: Backend,
    rows: &[TwoByteRow; 2],
    starts: &ByteSet,
    block: &[u8],
    out: &mut [u8],
    offsets: &'a mut Offsets,
) -> &'a [u16] {
    debug_assert!(block.len() <= Offsets::BLOCK && out.len() == block.len());
    let list = offsets.slots();
    let Replaced { len, carried, mut left } = classifying!(backend, starts, |simd, classifier| {
        replace_in_vectors(simd, classifier, rows, block, out, list)
    });
    out[len..].copy_from_slice(&block[len..]);
    if let Some(second) = out.get_mut(len) {
        *second ^= carried;
    }
    for (at, &byte) in (len..).zip(&block[len..]) {
        list[left] = at as u16;
        left += usize::from(starts.contains(byte));
    }
    &list[..left]
}

#[derive(Default)]
struct Replaced {
    len: usize,
    /// What to XOR into the byte after `len`, which may be the second of a character.
    carried: u8,
    left: usize,
}

/// `я` is U+044F and `Я` is U+042F, so they differ by 0x60. The top two bits of that are XORed into
/// the first byte and the others into the second, which turns D1 8F into D0 AF.
#[inline(always)]
fn replace_in_vectors<S: Simd>(
    simd: S,
    classifier: impl Classifier<S>,
    rows: &[TwoByteRow; 2],
    block: &[u8],
    out: &mut [u8],
    list: &mut [u16],
) -> Replaced {
    let rows = [LoadedRow::new(simd, &rows[0]), LoadedRow::new(simd, &rows[1])];
    let mut done = Replaced::default();
    let mut earlier_difference = splat(simd, 0);
    // The start and the bits of each group with something left. A branch on that is unpredictable.
    let mut groups_left = [(0, 0); Offsets::BLOCK / MASK_LEN];
    let mut group_count = 0;
    for out in out.as_chunks_mut::<MASK_LEN>().0 {
        let Some(group) = block.get(done.len..=done.len + MASK_LEN) else { break };
        let mut left = 0;
        for at in (0..MASK_LEN).step_by(lanes::<S>()) {
            let first = load(simd, &group[at..]);
            let second = load(simd, &group[at + 1..]);
            let entries =
                rows[0].look_up(simd, first, second) | rows[1].look_up(simd, first, second);
            let difference = entries.saturating_sub(1);
            let of_byte_before = preceding::<S>(earlier_difference, difference);
            store::<S>(first ^ difference >> 6 ^ of_byte_before & 0x3F, &mut out[at..]);
            left |= (entries.simd_eq(0) & classifier.members(first)).to_bitmask() << at;
            earlier_difference = difference;
        }
        groups_left[group_count] = (done.len, left);
        group_count += usize::from(left != 0);
        done.len += MASK_LEN;
    }
    for &(start, left) in &groups_left[..group_count] {
        done.left += push_set_bits(simd, left, start, &mut list[done.left..]);
    }
    done.carried = earlier_difference.as_slice()[lanes::<S>() - 1] & 0x3F;
    done
}

/// A [`TwoByteRow`] held in registers.
struct LoadedRow<S: Simd> {
    lead: Vector<S>,
    tables: [Shuffle<S>; 4],
}

impl<S: Simd> LoadedRow<S> {
    #[inline(always)]
    fn new(simd: S, row: &TwoByteRow) -> LoadedRow<S> {
        let mut tables = [Shuffle::new(simd, &row.tables[0]); 4];
        for (loaded, table) in tables.iter_mut().zip(&row.tables) {
            *loaded = Shuffle::new(simd, table);
        }
        LoadedRow { lead: splat(simd, row.lead), tables }
    }

    /// The entries in the lanes where a character of this row starts, and elsewhere 0.
    ///
    /// The second bytes are moved to 0x40..=0x7F. Adding 16 then pushes one quarter after another
    /// over 127, where a shuffle gives 0, so a byte collects from the last table down to its own.
    #[inline(always)]
    fn look_up(&self, simd: S, first: Vector<S>, second: Vector<S>) -> Vector<S> {
        // As signed bytes, all but the continuation bytes are 0xC0 or more.
        let mut index = second.cast_signed().min(0xC0_u8 as i8).cast_unsigned() - 0x40;
        let mut entries = self.tables[3].get(index);
        for table in self.tables[..3].iter().rev() {
            index += 16;
            entries ^= table.get(index);
        }
        first.simd_eq(self.lead).select(entries, splat(simd, 0))
    }
}

/// The byte that pads a result which is shorter than the others.
const NO_BYTE: u8 = 0;

/// The first byte of an entry that has no result.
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

    /// The tables of the range with this `number`. They leave out the results that do not
    /// [fit](ResultLen::fits).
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

/// Whether [`replace_in_ranges`] is worth running on `backend`. That takes AVX-512, where one
/// instruction looks up a whole range. The other vector back ends look up lane by lane, so that any
/// machine can test the kernel and its callers.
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
