//! Applying a 256-entry table.
//!
//! A *row* of the table is the 16 entries of the bytes that share a high nibble.

use std::array::from_fn;

use fearless_simd::prelude::*;

use super::{
    backend::{Backend, vectorized},
    vector::{NibbleTable, Shuffle, Vector, has_vbmi, lanes, load, splat, store},
};

/// Vectors for each turn of a loop, so that loading a row serves several.
const UNROLL: usize = 4;

/// Any function from bytes to bytes, with the cheapest vector kernel for it.
#[derive(Clone, Debug)]
pub struct ByteMap {
    table: [u8; 256],
    method: MapKernel,
}

#[derive(Clone, Debug)]
enum MapKernel {
    /// Ranges move as wholes, as in most of `tr`'s tables: `base` is added to each byte, and so is
    /// the `extra` of each threshold that the byte is above.
    Shifts { base: u8, thresholds: Vec<Threshold> },
    /// Most rows are `byte & keep | fill`: unchanged, or one constant. The others are patched.
    Patches { keep: u8, fill: u8, patches: Vec<Patch> },
    /// Each row, XORed with the next one in its half of the table.
    AllRows(Box<[NibbleTable; 16]>),
}

/// Bytes are compared as signed numbers, since x86 has no other compare.
#[derive(Clone, Debug)]
struct Threshold {
    above: i8,
    extra: u8,
}

/// What to XOR into the results for the 16 bytes from `first`.
#[derive(Clone, Debug)]
struct Patch {
    first: u8,
    difference: NibbleTable,
}

impl MapKernel {
    fn cheapest_for(table: &[u8; 256]) -> MapKernel {
        let others = [
            MapKernel::patches(table, 0xFF, 0),
            MapKernel::patches(table, 0, table[255]),
            MapKernel::all_rows(table),
        ];
        let mut cheapest = MapKernel::shifts(table);
        for other in others {
            if other.cost() < cheapest.cost() {
                cheapest = other;
            }
        }
        cheapest
    }

    /// Instructions for each vector.
    fn cost(&self) -> usize {
        match self {
            MapKernel::Shifts { thresholds, .. } => 1 + 3 * thresholds.len(),
            MapKernel::Patches { patches, .. } => 2 + 4 * patches.len(),
            MapKernel::AllRows(_) => 39,
        }
    }

    fn shifts(table: &[u8; 256]) -> MapKernel {
        let shift = |byte: i8| table[usize::from(byte as u8)].wrapping_sub(byte as u8);
        let thresholds = (i8::MIN..i8::MAX)
            .map(|above| Threshold { above, extra: shift(above + 1).wrapping_sub(shift(above)) })
            .filter(|threshold| threshold.extra != 0)
            .collect();
        MapKernel::Shifts { base: shift(i8::MIN), thresholds }
    }

    fn patches(table: &[u8; 256], keep: u8, fill: u8) -> MapKernel {
        let difference = |byte: u8| table[usize::from(byte)] ^ (byte & keep | fill);
        let patches = (0..=u8::MAX)
            .step_by(16)
            .map(|first| Patch { first, difference: from_fn(|i| difference(first + i as u8)) })
            .filter(|patch| patch.difference != [0; 16])
            .collect();
        MapKernel::Patches { keep, fill, patches }
    }

    fn all_rows(table: &[u8; 256]) -> MapKernel {
        let entry = |row: usize, column: usize| {
            let is_last_of_half = row % 8 == 7;
            let next = if is_last_of_half { 0 } else { table[(row + 1) * 16 + column] };
            table[row * 16 + column] ^ next
        };
        MapKernel::AllRows(Box::new(from_fn(|row| from_fn(|column| entry(row, column)))))
    }
}

impl ByteMap {
    /// The table of `map`.
    pub fn new(map: impl Fn(u8) -> u8) -> ByteMap {
        let table: [u8; 256] = from_fn(|byte| map(byte as u8));
        ByteMap { table, method: MapKernel::cheapest_for(&table) }
    }

    /// What `byte` becomes.
    #[inline]
    pub fn get(&self, byte: u8) -> u8 {
        self.table[usize::from(byte)]
    }

    /// Whether every byte stays as it is.
    pub fn is_identity(&self) -> bool {
        matches!(&self.method, MapKernel::Shifts { base: 0, thresholds } if thresholds.is_empty())
    }

    /// Replaces each of `bytes` by its entry.
    pub fn apply(&self, backend: Backend, bytes: &mut [u8]) {
        if self.is_identity() {
            return;
        }
        let done: usize = vectorized!(backend, |simd| self.apply_vectors(simd, None, bytes));
        for byte in &mut bytes[done..] {
            *byte = self.get(*byte);
        }
    }

    /// Writes the entry of each byte of `input` to `out`, which has the same length.
    pub fn apply_into(&self, backend: Backend, input: &[u8], out: &mut [u8]) {
        assert_eq!(input.len(), out.len());
        let done: usize = vectorized!(backend, |simd| self.apply_vectors(simd, Some(input), out));
        for (&byte, out) in input[done..].iter().zip(&mut out[done..]) {
            *out = self.get(byte);
        }
    }

    #[inline(always)]
    fn apply_vectors<S: Simd>(
        &self,
        simd: S,
        separate: SeparateInput<'_>,
        bytes: &mut [u8],
    ) -> usize {
        let stride = if has_vbmi::<S>() { lanes::<S>() } else { UNROLL * lanes::<S>() };
        let done = bytes.len() - bytes.len() % stride;
        let bytes = &mut bytes[..done];
        if has_vbmi::<S>() {
            permute(simd, &self.table, separate, bytes);
            return done;
        }
        match &self.method {
            MapKernel::Shifts { base, thresholds } => {
                shift(simd, *base, thresholds, separate, bytes)
            }
            MapKernel::Patches { keep, fill, patches } => {
                patch(simd, *keep, *fill, patches, separate, bytes)
            }
            MapKernel::AllRows(rows) => shuffle_all_rows(simd, rows, separate, bytes),
        }
        done
    }
}

/// The input, unless that is in the bytes that are written.
type SeparateInput<'a> = Option<&'a [u8]>;

/// The input for `piece`, which has this `index` among pieces of its length.
#[inline(always)]
fn input_for<'a>(separate: SeparateInput<'a>, index: usize, piece: &'a [u8]) -> &'a [u8] {
    separate.map_or(piece, |separate| &separate[index * piece.len()..])
}

/// One permute looks up 128 entries, and the byte's top bit chooses between two permutes.
#[inline(always)]
fn permute<S: Simd>(simd: S, table: &[u8; 256], separate: SeparateInput<'_>, bytes: &mut [u8]) {
    let from_0 = load(simd, table);
    let from_64 = load(simd, &table[64..]);
    let from_128 = load(simd, &table[128..]);
    let from_192 = load(simd, &table[192..]);
    for (index, vector) in bytes.chunks_exact_mut(lanes::<S>()).enumerate() {
        let input = load(simd, input_for(separate, index, vector));
        let index = input & 0x7F;
        let low = from_0.concat_swizzle_dyn(from_64, index);
        let high = from_128.concat_swizzle_dyn(from_192, index);
        store::<S>(input.simd_ge(0x80).select(high, low), vector);
    }
}

/// One compare for each threshold. `a-z` to `A-Z` has two: bytes above 96 get -32, and those above
/// 122 get 32 as well.
#[inline(always)]
fn shift<S: Simd>(
    simd: S,
    base: u8,
    thresholds: &[Threshold],
    separate: SeparateInput<'_>,
    bytes: &mut [u8],
) {
    let base = splat(simd, base);
    let zero = splat(simd, 0);
    for (index, group) in bytes.chunks_exact_mut(UNROLL * lanes::<S>()).enumerate() {
        let input = load_group(simd, input_for(separate, index, group));
        let mut output = input;
        for output in &mut output {
            *output += base;
        }
        for threshold in thresholds {
            let extra = splat(simd, threshold.extra);
            for i in 0..UNROLL {
                output[i] += input[i].cast_signed().simd_gt(threshold.above).select(extra, zero);
            }
        }
        store_group::<S>(output, group);
    }
}

/// One shuffle for each changed row. For the row at 0x60, `a` gives (0x61 ^ 0x60) + 0x70 = 0x71,
/// which reads entry 1; a byte of any other row comes to 0x80 or more, which reads as 0.
#[inline(always)]
fn patch<S: Simd>(
    simd: S,
    keep: u8,
    fill: u8,
    patches: &[Patch],
    separate: SeparateInput<'_>,
    bytes: &mut [u8],
) {
    let keep = splat(simd, keep);
    let fill = splat(simd, fill);
    for (index, group) in bytes.chunks_exact_mut(UNROLL * lanes::<S>()).enumerate() {
        let input = load_group(simd, input_for(separate, index, group));
        let mut output = input;
        for output in &mut output {
            *output = *output & keep | fill;
        }
        for patch in patches {
            let first = splat(simd, patch.first);
            let difference = Shuffle::new(simd, &patch.difference);
            for i in 0..UNROLL {
                output[i] ^= difference.get((input[i] ^ first).saturating_add(0x70));
            }
        }
        store_group::<S>(output, group);
    }
}

/// All 16 rows with no compare. Adding 16 after each shuffle pushes one more row over 127, where
/// shuffles give 0. So a byte of row 5 collects from rows 7, 6 and 5, and r7 ^ (r7 ^ r6) ^ (r6 ^
/// r5) is r5. The two halves of the table share the indices, and the top bit chooses at the end.
/// Several vectors for each turn, or quarters in place of halves, measure no faster.
#[inline(always)]
fn shuffle_all_rows<S: Simd>(
    simd: S,
    rows: &[NibbleTable; 16],
    separate: SeparateInput<'_>,
    bytes: &mut [u8],
) {
    let mut shuffles = [Shuffle::new(simd, &rows[0]); 16];
    for (shuffle, row) in shuffles.iter_mut().zip(rows) {
        *shuffle = Shuffle::new(simd, row);
    }
    for (index, vector) in bytes.chunks_exact_mut(lanes::<S>()).enumerate() {
        let input = load(simd, input_for(separate, index, vector));
        let mut index = input & 0x7F;
        let mut low = splat(simd, 0);
        let mut high = splat(simd, 0);
        for row in (0..8).rev() {
            low ^= shuffles[row].get(index);
            high ^= shuffles[row + 8].get(index);
            index += 16;
        }
        store::<S>(input.cast_signed().simd_lt(0).select(high, low), vector);
    }
}

#[inline(always)]
fn load_group<S: Simd>(simd: S, group: &[u8]) -> [Vector<S>; UNROLL] {
    let mut vectors = [splat(simd, 0); UNROLL];
    for (i, vector) in vectors.iter_mut().enumerate() {
        *vector = load(simd, &group[i * lanes::<S>()..]);
    }
    vectors
}

#[inline(always)]
fn store_group<S: Simd>(vectors: [Vector<S>; UNROLL], group: &mut [u8]) {
    for (i, vector) in vectors.into_iter().enumerate() {
        store::<S>(vector, &mut group[i * lanes::<S>()..]);
    }
}
