//! Applying a 256-entry table in place.

use std::array::from_fn;

use fearless_simd::prelude::*;

use super::{
    Backend, Row,
    backend::vectorized,
    vector::{Shuffle, V, has_vbmi, lanes, load, splat, store},
};

/// Vectors for each turn of a loop, so that loading a row serves several.
const UNROLL: usize = 4;

/// Any function from bytes to bytes, with the cheapest vector kernel for it.
#[derive(Clone, Debug)]
pub struct ByteMap {
    table: [u8; 256],
    method: Method,
}

#[derive(Clone, Debug)]
enum Method {
    /// Ranges move as wholes, as in most of `tr`'s tables: `base` is added to each byte, and so is
    /// the rise of each step that it is above.
    Steps { base: u8, steps: Vec<Step> },
    /// Most rows are `byte & keep | fill`: unchanged, or one constant. The others are patched.
    Patches { keep: u8, fill: u8, patches: Vec<Patch> },
    /// Each row, XORed with the next one in its half of the table.
    Ladder(Box<[Row; 16]>),
}

impl Method {
    /// Instructions for each vector.
    fn cost(&self) -> usize {
        match self {
            Method::Steps { steps, .. } => 1 + 3 * steps.len(),
            Method::Patches { patches, .. } => 2 + 4 * patches.len(),
            Method::Ladder(_) => 39,
        }
    }
}

/// Bytes are compared as signed numbers, since x86 has no other compare.
#[derive(Clone, Debug)]
struct Step {
    above: i8,
    rise: u8,
}

/// What to XOR into the results for the 16 bytes from `first`.
#[derive(Clone, Debug)]
struct Patch {
    first: u8,
    difference: Row,
}

impl ByteMap {
    /// The table of `map`.
    pub fn new(map: impl Fn(u8) -> u8) -> ByteMap {
        let table: [u8; 256] = from_fn(|byte| map(byte as u8));
        let others = [patches(&table, 0xFF, 0), patches(&table, 0, table[255]), ladder(&table)];
        let cheaper = |a: Method, b: Method| if b.cost() < a.cost() { b } else { a };
        let method = others.into_iter().fold(steps(&table), cheaper);
        ByteMap { table, method }
    }

    /// What `byte` becomes.
    #[inline]
    pub fn get(&self, byte: u8) -> u8 {
        self.table[usize::from(byte)]
    }

    fn is_identity(&self) -> bool {
        matches!(&self.method, Method::Steps { base: 0, steps } if steps.is_empty())
    }

    /// Replaces each of `bytes` by its entry.
    pub fn apply(&self, backend: Backend, bytes: &mut [u8]) {
        if self.is_identity() {
            return;
        }
        let done: usize = vectorized!(backend, |simd| self.apply_vectors(simd, bytes));
        for byte in &mut bytes[done..] {
            *byte = self.get(*byte);
        }
    }

    #[inline(always)]
    fn apply_vectors<S: Simd>(&self, simd: S, bytes: &mut [u8]) -> usize {
        let stride = lanes::<S>() * if has_vbmi::<S>() { 1 } else { UNROLL };
        let done = bytes.len() - bytes.len() % stride;
        let bytes = &mut bytes[..done];
        match &self.method {
            _ if has_vbmi::<S>() => permute(simd, &self.table, bytes),
            Method::Steps { base, steps } => step(simd, *base, steps, bytes),
            Method::Patches { keep, fill, patches } => patch(simd, *keep, *fill, patches, bytes),
            Method::Ladder(rungs) => climb(simd, rungs, bytes),
        }
        done
    }
}

fn steps(table: &[u8; 256]) -> Method {
    let shift = |byte: i8| table[usize::from(byte as u8)].wrapping_sub(byte as u8);
    let step = |above| Step { above, rise: shift(above + 1).wrapping_sub(shift(above)) };
    let steps = (i8::MIN..i8::MAX).map(step).filter(|step| step.rise != 0).collect();
    Method::Steps { base: shift(i8::MIN), steps }
}

fn patches(table: &[u8; 256], keep: u8, fill: u8) -> Method {
    let difference = |at: usize| table[at] ^ (at as u8 & keep | fill);
    let patch = |at| Patch { first: at as u8, difference: from_fn(|i| difference(at + i)) };
    let patches = (0..256).step_by(16).map(patch).filter(|patch| patch.difference != [0; 16]);
    Method::Patches { keep, fill, patches: patches.collect() }
}

fn ladder(table: &[u8; 256]) -> Method {
    let rung = |at: usize| table[at] ^ if at & 0x70 == 0x70 { 0 } else { table[at + 16] };
    Method::Ladder(Box::new(from_fn(|row| from_fn(|column| rung(row * 16 + column)))))
}

/// One permute looks up 128 entries, and the byte's top bit chooses between two of them.
#[inline(always)]
fn permute<S: Simd>(simd: S, table: &[u8; 256], bytes: &mut [u8]) {
    let (a, b) = (load(simd, table), load(simd, &table[64..]));
    let (c, d) = (load(simd, &table[128..]), load(simd, &table[192..]));
    for vector in bytes.chunks_exact_mut(lanes::<S>()) {
        let input = load(simd, vector);
        let index = input & 0x7F;
        let (low, high) = (a.concat_swizzle_dyn(b, index), c.concat_swizzle_dyn(d, index));
        store::<S>(input.simd_ge(0x80).select(high, low), vector);
    }
}

/// One compare for each step. `a-z` to `A-Z` has two: bytes above 96 rise by -32, and those above
/// 122 by 32 again.
#[inline(always)]
fn step<S: Simd>(simd: S, base: u8, steps: &[Step], bytes: &mut [u8]) {
    let (base, zero) = (splat(simd, base), splat(simd, 0));
    for group in bytes.chunks_exact_mut(UNROLL * lanes::<S>()) {
        let input = load_group(simd, group);
        let mut output = input;
        for output in &mut output {
            *output += base;
        }
        for step in steps {
            let rise = splat(simd, step.rise);
            for i in 0..UNROLL {
                output[i] += input[i].cast_signed().simd_gt(step.above).select(rise, zero);
            }
        }
        store_group::<S>(output, group);
    }
}

#[inline(always)]
fn load_group<S: Simd>(simd: S, group: &[u8]) -> [V<S>; UNROLL] {
    let mut vectors = [splat(simd, 0); UNROLL];
    for (i, vector) in vectors.iter_mut().enumerate() {
        *vector = load(simd, &group[i * lanes::<S>()..]);
    }
    vectors
}

#[inline(always)]
fn store_group<S: Simd>(vectors: [V<S>; UNROLL], group: &mut [u8]) {
    for (i, vector) in vectors.into_iter().enumerate() {
        store::<S>(vector, &mut group[i * lanes::<S>()..]);
    }
}

/// One shuffle for each changed row. For the row at 0x60, `a` gives (0x61 ^ 0x60) + 0x70 = 0x71,
/// which reads entry 1; a byte of any other row comes to 0x80 or more, which reads as 0.
#[inline(always)]
fn patch<S: Simd>(simd: S, keep: u8, fill: u8, patches: &[Patch], bytes: &mut [u8]) {
    let (keep, fill) = (splat(simd, keep), splat(simd, fill));
    for group in bytes.chunks_exact_mut(UNROLL * lanes::<S>()) {
        let input = load_group(simd, group);
        let mut output = input;
        for output in &mut output {
            *output = *output & keep | fill;
        }
        for patch in patches {
            let (first, row) = (splat(simd, patch.first), Shuffle::new(simd, &patch.difference));
            for i in 0..UNROLL {
                output[i] ^= row.get((input[i] ^ first).saturating_add(0x70));
            }
        }
        store_group::<S>(output, group);
    }
}

/// All 16 rows with no compare. Adding 16 at each rung pushes one more row over 127, where
/// shuffles give 0. So a byte of row 5 collects rungs 7, 6 and 5, and r7 ^ (r7 ^ r6) ^ (r6 ^ r5)
/// is r5. The two halves of the table share the indices, and the top bit chooses at the end.
/// Several vectors for each turn, or quarters in place of halves, measure no faster.
#[inline(always)]
fn climb<S: Simd>(simd: S, rungs: &[Row; 16], bytes: &mut [u8]) {
    let mut shuffles = [Shuffle::new(simd, &rungs[0]); 16];
    for (shuffle, rung) in shuffles.iter_mut().zip(rungs) {
        *shuffle = Shuffle::new(simd, rung);
    }
    for vector in bytes.chunks_exact_mut(lanes::<S>()) {
        let input = load(simd, vector);
        let mut index = input & 0x7F;
        let (mut low, mut high): (V<S>, V<S>) = (splat(simd, 0), splat(simd, 0));
        for row in (0..8).rev() {
            low ^= shuffles[row].get(index);
            high ^= shuffles[row + 8].get(index);
            index += 16;
        }
        store::<S>(input.cast_signed().simd_lt(0).select(high, low), vector);
    }
}
