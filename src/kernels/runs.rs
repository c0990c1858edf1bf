//! Writing and reading runs of one symbol.
//!
//! In [`Repeat`], each code becomes one to four copies of a symbol, after a separator if it clashes
//! with the code before it. A code's *shape* is three bits: whether it has a separator, and its
//! copies less one. In [`Collapse`], each run of one class becomes one byte, which depends on its
//! length.

use std::mem;

use fearless_simd::{prelude::*, u8x16};

use super::{
    backend::{Backend, vectorized},
    splice::Expansions,
    vector::{Advance, NibbleTable, Shuffle, has_vbmi, lanes, load, pack, preceding, splat, store},
};

/// Codes that are expanded in one go.
const GROUP: usize = 48;

/// Codes that the vector loop takes at a time: a whole number of vectors and of groups.
const STRIDE: usize = 192;

/// Codes whose shapes are worked out before any is expanded, so that the stores have landed.
const BATCH: usize = 8 * STRIDE;

/// How far a vector load may read past the last code of a group.
const OVERREAD: usize = 64;

/// The room for a group. It fills at most 240 bytes, but this is what 16 lengths of a byte each
/// could come to, and so the compiler drops the bounds checks.
const GROUP_ROOM: usize = 16 * 256;

/// The bit of a shape that asks for a separator.
const SEPARATED: u8 = 0b100;

/// The bits of a shape that hold the copies less one.
const EXTRA_COPIES: u8 = 0b011;

/// For the shapes of three codes, the shuffle that expands their symbols, and its length.
struct Triples {
    /// A separator's place reads as 0.
    shuffles: [NibbleTable; 512],
    lens: [u8; 512],
}

static TRIPLES: Triples = {
    let mut triples = Triples { shuffles: [[0x80; 16]; 512], lens: [0; 512] };
    let mut shapes = 0;
    while shapes < 512 {
        let mut code = 0;
        let mut len = 0;
        while code < 3 {
            let shape = (shapes >> (6 - 3 * code)) as u8;
            if shape & SEPARATED != 0 {
                len += 1;
            }
            let end = len + (shape & EXTRA_COPIES) + 1;
            while len < end {
                triples.shuffles[shapes][len as usize] = code;
                len += 1;
            }
            code += 1;
        }
        triples.lens[shapes] = len;
        shapes += 1;
    }
    triples
};

/// The tables of an expansion. A code is made by [`Repeat::code`] from one of 16 classes.
#[derive(Clone, Debug)]
pub struct Repeat {
    symbols: NibbleTable,
    trailing: NibbleTable,
    leading: NibbleTable,
    /// `None` for a separator of several bytes, which only the scalar loop writes.
    separator: Option<u8>,
    /// What each code becomes, indexed by the code, with the top bit set for a separator.
    expansions: Expansions,
}

impl Repeat {
    /// The most bytes that one code becomes.
    pub const MAX_LEN: usize = Expansions::MAX_LEN;

    /// Class `c` writes `symbols[c]`. A `separator` of one to four bytes goes between classes
    /// `a` and `b` where `trailing[a] == leading[b]`.
    pub fn new(
        symbols: NibbleTable,
        trailing: NibbleTable,
        leading: NibbleTable,
        separator: &[u8],
    ) -> Repeat {
        assert!((1..=4).contains(&separator.len()));
        let expansions = Expansions::new(|index| {
            let mut string = if index >= 0x80 { separator.to_vec() } else { Vec::new() };
            let copies = usize::from(index >> 4 & EXTRA_COPIES) + 1;
            string.extend(std::iter::repeat_n(symbols[usize::from(index & 15)], copies));
            string
        });
        let separator = if let [byte] = *separator { Some(byte) } else { None };
        Repeat { symbols, trailing, leading, separator, expansions }
    }

    /// The code for one to four `copies` of the symbol of `class`. It is below 64.
    pub const fn code(class: u8, copies: u8) -> u8 {
        assert!(class < 16 && matches!(copies, 1..=4));
        (copies - 1) << 4 | class
    }

    /// The output room that `codes` codes need.
    pub const fn room(codes: usize) -> usize {
        if codes < STRIDE {
            // Only the scalar loop runs.
            return codes * Repeat::MAX_LEN;
        }
        (codes + STRIDE) * Repeat::MAX_LEN + GROUP_ROOM
    }

    /// Expands `codes`, which follow the code `before`, and returns the length written.
    pub fn expand(&self, backend: Backend, before: u8, codes: &[u8], out: &mut [u8]) -> usize {
        debug_assert!(codes.iter().all(|&code| code < 64));
        debug_assert!(out.len() >= Repeat::room(codes.len()));
        if let Some(separator) = self.separator
            && codes.len() >= STRIDE
            && let Some(written) = self.expand_padded(backend, separator, before, codes, out)
        {
            return written;
        }
        let mut before = before;
        let indices =
            codes.iter().map(|&code| self.index_of(mem::replace(&mut before, code), code));
        self.expansions.expand(indices, out)
    }

    /// Where `expansions` has what `code` becomes after the code `before`.
    #[inline(always)]
    fn index_of(&self, before: u8, code: u8) -> u8 {
        let trailing = self.trailing[usize::from(before & 15)];
        let leading = self.leading[usize::from(code & 15)];
        code | u8::from(trailing == leading) << 7
    }

    /// The last stride is filled up with copies of the last code, whose output is then left out.
    /// On the scalar back end, it gives `None`.
    fn expand_padded(
        &self,
        backend: Backend,
        separator: u8,
        before: u8,
        codes: &[u8],
        out: &mut [u8],
    ) -> Option<usize> {
        let expand = |before: u8, codes: &[u8], out: &mut [u8]| -> Option<usize> {
            vectorized!(backend, |simd| Some(
                self.expand_vectors(simd, separator, before, codes, out)
            ))
        };
        let (whole, rest) = codes.split_at(codes.len() - codes.len() % STRIDE);
        let written = expand(before, whole, out)?;
        let Some(&last) = rest.last() else { return Some(written) };
        let mut padded = [last; STRIDE];
        padded[..rest.len()].copy_from_slice(rest);
        let padded_len = expand(whole[whole.len() - 1], &padded, &mut out[written..])?;
        let copy_len = self.expansions.get(self.index_of(last, last)).len();
        Some(written + padded_len - (STRIDE - rest.len()) * copy_len)
    }

    /// Expands `codes`, whose length must be a multiple of [`STRIDE`].
    #[inline(always)]
    fn expand_vectors<S: Simd>(
        &self,
        simd: S,
        separator: u8,
        before: u8,
        codes: &[u8],
        out: &mut [u8],
    ) -> usize {
        // Symbols are kept XORed with the separator, and XORed again once they are in place. The
        // zeros that a shuffle leaves between them turn into separators for free.
        let symbol = Shuffle::new(simd, &self.symbols.map(|symbol| symbol ^ separator));
        let trailing = Shuffle::new(simd, &self.trailing);
        let leading = Shuffle::new(simd, &self.leading);
        let mut symbols = [0; BATCH + OVERREAD];
        let mut shapes = [0; BATCH + OVERREAD];
        let mut earlier = splat(simd, before);
        let mut written = 0;
        for batch in codes.chunks(BATCH) {
            for (i, vector) in batch.chunks_exact(lanes::<S>()).enumerate() {
                let vector = load(simd, vector);
                let codes_before = preceding::<S>(earlier, vector);
                let clash = trailing.get(codes_before).simd_eq(leading.get(vector));
                let shape = vector >> 4 | clash.select(splat(simd, SEPARATED), splat(simd, 0));
                store::<S>(symbol.get(vector), &mut symbols[i * lanes::<S>()..]);
                store::<S>(shape, &mut shapes[i * lanes::<S>()..]);
                earlier = vector;
            }
            for at in (0..batch.len()).step_by(GROUP) {
                let symbols = &symbols[at..at + GROUP + OVERREAD];
                let shapes = &shapes[at..at + GROUP + OVERREAD];
                let out = &mut out[written..written + GROUP_ROOM];
                written += if has_vbmi::<S>() {
                    expand_by_compressing(simd, separator, symbols, shapes, out)
                } else {
                    expand_by_triples(simd, separator, symbols, shapes, out)
                };
            }
        }
        written
    }
}

/// Expands a group three codes at a time, since three fill at most 15 bytes. Symbols `556` with the
/// shapes "two", "separator and three" and "three" take the shuffle `00.111222`: `55#555666`.
#[inline(always)]
fn expand_by_triples<S: Simd>(
    simd: S,
    separator: u8,
    symbols: &[u8],
    shapes: &[u8],
    out: &mut [u8],
) -> usize {
    let mut written = 0;
    for half in [0, GROUP / 2] {
        // All loads come first, since one that follows a store may have to wait for its address.
        let mut triples = [(u8x16::splat(simd, 0), 0); GROUP / 2 / 3];
        for (at, triple) in (half..).step_by(3).zip(&mut triples) {
            let mut word = [0; 4];
            word.copy_from_slice(&shapes[at..][..4]);
            // The product lines the three 3-bit fields up in its top nine bits, the first on top.
            let fields = u32::from_le_bytes(word) & 0x07_0707;
            let index = (fields.wrapping_mul(1 << 29 | 1 << 18 | 1 << 7) >> 23) as usize;
            let expanded = u8x16::from_slice(simd, &symbols[at..][..16])
                .swizzle_dyn_within_blocks(u8x16::from_slice(simd, &TRIPLES.shuffles[index]));
            *triple = (expanded ^ separator, usize::from(TRIPLES.lens[index]));
        }
        for (expanded, len) in triples {
            expanded.store_slice(&mut out[written..written + 16]);
            written += len;
        }
    }
    written
}

/// Twelve codes spread over five lanes each. A lane is wanted if the `shape_bits` of its code's
/// shape come to at least `least`. The last four lanes are never wanted.
struct Spread {
    code: [u8; 64],
    shape_bits: [u8; 64],
    least: [u8; 64],
}

const SPREAD: Spread = {
    let mut spread = Spread { code: [0; 64], shape_bits: [0; 64], least: [1; 64] };
    let mut lane = 0;
    while lane < 60 {
        let place = lane as u8 % 5;
        spread.code[lane] = lane as u8 / 5;
        spread.shape_bits[lane] = if place == 0 { SEPARATED } else { EXTRA_COPIES };
        spread.least[lane] = if place == 0 { SEPARATED } else { place - 1 };
        lane += 1;
    }
    spread
};

/// Expands a group twelve codes at a time: each is spread over five lanes, as `#5555`, and the
/// lanes that its shape does not ask for are compressed away.
#[inline(always)]
fn expand_by_compressing<S: Simd>(
    simd: S,
    separator: u8,
    symbols: &[u8],
    shapes: &[u8],
    out: &mut [u8],
) -> usize {
    let code = load(simd, &SPREAD.code);
    let shape_bits = load(simd, &SPREAD.shape_bits);
    let least = load(simd, &SPREAD.least);
    let is_separator = shape_bits.simd_eq(SEPARATED);
    let mut written = 0;
    for at in (0..GROUP).step_by(12) {
        let wanted = (load(simd, &shapes[at..]).swizzle_dyn(code) & shape_bits).simd_ge(least);
        let copies = load(simd, &symbols[at..]).swizzle_dyn(code);
        let spread = is_separator.select(splat(simd, 0), copies) ^ separator;
        store::<S>(spread.compress(wanted), &mut out[written..]);
        written += wanted.to_bitmask().count_ones() as usize;
    }
    written
}

/// What a run of one class stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RunRule {
    /// Nothing: the valid prefix ends here.
    Invalid,
    /// The class gives no output, and only ends the run before it.
    Silent,
    /// Each occurrence gives this byte, which is not 0.
    Each(u8),
    /// A run of `n` gives `first + n - 1`, and is invalid beyond `longest`, which is 2 to 4.
    Counted {
        /// The byte for a run of one. It is not 0.
        first: u8,
        /// The longest valid run.
        longest: u8,
    },
}

impl RunRule {
    /// The byte for a run of one, or 0 for none.
    fn first(self) -> u8 {
        match self {
            RunRule::Invalid | RunRule::Silent => 0,
            RunRule::Each(first) | RunRule::Counted { first, .. } => {
                assert_ne!(first, 0, "0 stands for no output");
                first
            }
        }
    }

    /// The longest valid run. Where runs are not counted, each occurrence is a run of one.
    fn longest(self) -> u8 {
        match self {
            RunRule::Invalid => 0,
            RunRule::Silent | RunRule::Each(_) => 1,
            RunRule::Counted { longest, .. } => {
                assert!((2..=4).contains(&longest), "the kernel looks back four classes");
                longest
            }
        }
    }
}

/// The rules of the classes 0 to 15.
#[derive(Clone, Debug)]
pub struct Collapse {
    first: NibbleTable,
    longest: NibbleTable,
}

impl Collapse {
    /// Bytes of [`Collapse::PADDING`] before and after the classes, so that a look at a
    /// neighbour is a plain load.
    pub const MARGIN: usize = 4;
    /// A byte that is no class.
    pub const PADDING: u8 = 0xFF;

    /// The tables for `rules`.
    pub fn new(rules: [RunRule; 16]) -> Collapse {
        Collapse { first: rules.map(RunRule::first), longest: rules.map(RunRule::longest) }
    }

    /// Writes a byte for each run in `padded` that ends before the first invalid class, and stops
    /// there. `read` does not count the margin. `out` has room for a byte for each class.
    pub fn apply(&self, backend: Backend, padded: &[u8], out: &mut [u8]) -> Advance {
        debug_assert!(padded.starts_with(&[Collapse::PADDING; Collapse::MARGIN]));
        debug_assert!(padded.ends_with(&[Collapse::PADDING; Collapse::MARGIN]));
        debug_assert!(out.len() + 2 * Collapse::MARGIN >= padded.len());
        let Advance { mut read, mut written } =
            vectorized!(backend, |simd| self.apply_vectors(simd, padded, out));
        // A window has a class, the four before it and the one after it.
        let windows = padded[read..=padded.len() - Collapse::MARGIN].array_windows();
        for &[back4, back3, back2, back1, class, next] in windows {
            let first = self.first[usize::from(class & 15)];
            let longest = self.longest[usize::from(class & 15)];
            let is_counted = longest > 1;
            // This has a zero byte for each earlier class that is the same, the nearest lowest.
            let differences =
                u32::from_le_bytes([back1, back2, back3, back4]) ^ u32::from_le_bytes([class; 4]);
            let earlier = (differences.trailing_zeros() / 8) as u8 * u8::from(is_counted);
            if earlier >= longest {
                break;
            }
            let run_goes_on = is_counted & (class == next);
            out[written] = first.wrapping_add(earlier);
            written += usize::from((first != 0) & !run_goes_on);
            read += 1;
        }
        Advance { read, written }
    }

    /// Every lane counts the equal lanes just before it, and only the last lane of a run is kept:
    /// `5 5 # 5 5 5` counts `0 1 0 0 1 2`, which gives `j k . j k l`, of which `k` and `l` stay.
    #[inline(always)]
    fn apply_vectors<S: Simd>(&self, simd: S, padded: &[u8], out: &mut [u8]) -> Advance {
        let first_of = Shuffle::new(simd, &self.first);
        let longest_of = Shuffle::new(simd, &self.longest);
        let mut read = 0;
        let mut written = 0;
        while let Some(window) = padded.get(read..read + lanes::<S>() + 2 * Collapse::MARGIN) {
            let class = load(simd, &window[Collapse::MARGIN..]);
            let first = first_of.get(class);
            let longest = longest_of.get(class).cast_signed();
            let is_counted = longest.simd_gt(1);
            let mut in_run = is_counted;
            let mut earlier = splat(simd, 0).cast_signed();
            for back in 1..=4 {
                in_run &= class.simd_eq(load(simd, &window[Collapse::MARGIN - back..]));
                // A true lane is -1, so this counts up.
                earlier -= in_run.to_vector();
            }
            if !longest.simd_gt(earlier).all_true() {
                break;
            }
            let next = load(simd, &window[Collapse::MARGIN + 1..]);
            let run_goes_on = is_counted & class.simd_eq(next);
            let keep = !(run_goes_on | first.simd_eq(0));
            written += pack(simd, first + earlier.cast_unsigned(), keep, &mut out[written..]);
            read += lanes::<S>();
        }
        Advance { read, written }
    }
}
