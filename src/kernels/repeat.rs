//! Run-length expansion: each code becomes one to four copies of a symbol, after a separator if
//! it clashes with the code before it.

use fearless_simd::{prelude::*, u8x16};

use super::{
    Advance, Backend, Row, Tokens,
    backend::vectorized,
    vector::{Shuffle, has_vbmi, lanes, load, preceding, splat, store},
};

/// Codes that the vector loop takes at a time: a whole number of vectors and of triples.
const STRIDE: usize = 192;

/// Codes whose shapes are worked out before any is expanded, so that the stores have landed.
const BATCH: usize = 8 * STRIDE;

/// The room for 48 codes. They fill at most 240 bytes, but this is what 16 lengths of a byte each
/// could come to, and so the compiler drops the bounds checks.
const WINDOW: usize = 16 * 256;

/// The bit of a shape that asks for a separator. The two bits below it are the copies less one.
const SEPARATED: u8 = 4;

/// For the shapes of three codes, the shuffle that expands their symbols, and its length. A
/// separator's place reads as 0.
static TRIPLES: ([Row; 512], [u8; 512]) = {
    let (mut shuffles, mut lens) = ([[0x80; 16]; 512], [0; 512]);
    let mut shapes = 0;
    while shapes < 512 {
        let (mut code, mut len) = (0, 0);
        while code < 3 {
            let shape = shapes >> (6 - 3 * code) & 7;
            len += shape >> 2;
            let end = len + (shape & 3) + 1;
            while len < end {
                shuffles[shapes][len] = code as u8;
                len += 1;
            }
            code += 1;
        }
        lens[shapes] = len as u8;
        shapes += 1;
    }
    (shuffles, lens)
};

/// The tables of an expansion. A code is made by [`Repeat::code`] from one of 16 classes.
#[derive(Clone, Debug)]
pub struct Repeat {
    symbols: Row,
    trailing: Row,
    leading: Row,
    /// `None` for a separator of several bytes, which only the scalar loop writes.
    separator: Option<u8>,
    /// Indexed by the code, with the top bit set for a separator.
    tokens: Tokens,
}

impl Repeat {
    /// Class `c` writes `symbols[c]`. A `separator` of at most four bytes goes between classes
    /// `a` and `b` where `trailing[a] == leading[b]`.
    pub fn new(symbols: Row, trailing: Row, leading: Row, separator: &[u8]) -> Repeat {
        let tokens = Tokens::new(|index| {
            let mut token = if index >= 0x80 { separator.to_vec() } else { Vec::new() };
            token.extend((0..=index >> 4 & 3).map(|_| symbols[usize::from(index & 15)]));
            token
        });
        let separator = <[u8; 1]>::try_from(separator).ok().map(|[byte]| byte);
        Repeat { symbols, trailing, leading, separator, tokens }
    }

    /// The code for one to four `copies` of the symbol of `class`. It is below 64.
    pub const fn code(class: u8, copies: u8) -> u8 {
        (copies - 1) << 4 | class
    }

    /// The output room that `codes` codes need.
    pub const fn room(codes: usize) -> usize {
        codes * Tokens::MAX_LEN + WINDOW
    }

    /// Expands `codes`, which follow the code `before`, and returns the length written.
    pub fn expand(&self, backend: Backend, before: u8, codes: &[u8], out: &mut [u8]) -> usize {
        let Advance { read, written } = match self.separator {
            Some(separator) => {
                vectorized!(backend, |simd| self
                    .expand_vectors(simd, separator, before, codes, out))
            }
            None => Advance::default(),
        };
        let mut before = codes[..read].last().copied().unwrap_or(before);
        let indices = codes[read..].iter().map(|&code| {
            let class = usize::from(std::mem::replace(&mut before, code) & 15);
            code | u8::from(self.trailing[class] == self.leading[usize::from(code & 15)]) << 7
        });
        written + self.tokens.expand(indices, &mut out[written..])
    }

    #[inline(always)]
    fn expand_vectors<S: Simd>(
        &self,
        simd: S,
        separator: u8,
        before: u8,
        codes: &[u8],
        out: &mut [u8],
    ) -> Advance {
        let codes = &codes[..codes.len() - codes.len() % STRIDE];
        // Symbols are kept XORed with the separator, and XORed again once they are in place. The
        // zeros that a shuffle leaves between them turn into separators for free.
        let symbol = Shuffle::new(simd, &self.symbols.map(|symbol| symbol ^ separator));
        let trailing = Shuffle::new(simd, &self.trailing);
        let leading = Shuffle::new(simd, &self.leading);
        let (mut symbols, mut shapes) = ([0; BATCH + 64], [0; BATCH + 64]);
        let mut earlier = splat(simd, before);
        let mut written = 0;
        for batch in codes.chunks(BATCH) {
            for (i, vector) in batch.chunks_exact(lanes::<S>()).enumerate() {
                let vector = load(simd, vector);
                let clash =
                    trailing.get(preceding::<S>(earlier, vector)).simd_eq(leading.get(vector));
                let shape = vector >> 4 | clash.select(splat(simd, SEPARATED), splat(simd, 0));
                store::<S>(symbol.get(vector), &mut symbols[i * lanes::<S>()..]);
                store::<S>(shape, &mut shapes[i * lanes::<S>()..]);
                earlier = vector;
            }
            for at in (0..batch.len()).step_by(48) {
                let (symbols, shapes) = (&symbols[at..at + 112], &shapes[at..at + 112]);
                let out = &mut out[written..written + WINDOW];
                written += if has_vbmi::<S>() {
                    by_compressing(simd, separator, symbols, shapes, out)
                } else {
                    by_triples(simd, separator, symbols, shapes, out)
                };
            }
        }
        Advance { read: codes.len(), written }
    }
}

/// Expands 48 codes, three at a time, since three fill at most 15 bytes. Symbols `556` with the
/// shapes "two", "separator and three" and "three" take the shuffle `00.111222`: `55#555666`.
#[inline(always)]
fn by_triples<S: Simd>(
    simd: S,
    separator: u8,
    symbols: &[u8],
    shapes: &[u8],
    out: &mut [u8],
) -> usize {
    let mut written = 0;
    for half in [0, 24] {
        // All loads come first, since one that follows a store may have to wait for its address.
        let mut triples = [(u8x16::splat(simd, 0), 0); 8];
        for (at, triple) in (half..).step_by(3).zip(&mut triples) {
            let mut word = [0; 4];
            word.copy_from_slice(&shapes[at..][..4]);
            // The product lines the three 3-bit fields up in its top nine bits, the first on top.
            let fields = u32::from_le_bytes(word) & 0x07_0707;
            let index = (fields.wrapping_mul(1 << 29 | 1 << 18 | 1 << 7) >> 23) as usize;
            let expanded = u8x16::from_slice(simd, &symbols[at..][..16])
                .swizzle_dyn_within_blocks(u8x16::from_slice(simd, &TRIPLES.0[index]));
            *triple = (expanded ^ separator, usize::from(TRIPLES.1[index]));
        }
        for (expanded, len) in triples {
            expanded.store_slice(&mut out[written..written + 16]);
            written += len;
        }
    }
    written
}

/// Expands 48 codes, twelve at a time: each is spread over five lanes, as `#5555`, and the lanes
/// that its shape does not ask for are compressed away.
#[inline(always)]
fn by_compressing<S: Simd>(
    simd: S,
    separator: u8,
    symbols: &[u8],
    shapes: &[u8],
    out: &mut [u8],
) -> usize {
    /// For each lane: its code, the bits of the shape that it looks at, and the least that they
    /// must be. The last four lanes are never wanted.
    const LANES: [[u8; 64]; 3] = {
        let mut table = [[0; 64], [0; 64], [1; 64]];
        let mut lane = 0;
        while lane < 60 {
            table[0][lane] = lane as u8 / 5;
            (table[1][lane], table[2][lane]) =
                if lane % 5 == 0 { (SEPARATED, SEPARATED) } else { (3, lane as u8 % 5 - 1) };
            lane += 1;
        }
        table
    };
    let (spread, bits, least) =
        (load(simd, &LANES[0]), load(simd, &LANES[1]), load(simd, &LANES[2]));
    let mut written = 0;
    for at in (0..48).step_by(12) {
        let wanted = (load(simd, &shapes[at..]).swizzle_dyn(spread) & bits).simd_ge(least);
        let copies = load(simd, &symbols[at..]).swizzle_dyn(spread);
        let spread_out = bits.simd_eq(SEPARATED).select(splat(simd, 0), copies) ^ separator;
        store::<S>(spread_out.compress(wanted), &mut out[written..]);
        written += wanted.to_bitmask().count_ones() as usize;
    }
    written
}
