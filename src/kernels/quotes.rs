//! Finding the syntax of CSV and JSON, which counts only outside quotes.
//!
//! A lexer lists the *landmarks* of a block: the few bytes at which a reader has something to do.
//! It works on masks with one bit for each of 64 bytes, and carries its state from block to block.

use fearless_simd::prelude::*;

use super::{
    backend::{Backend, vectorized},
    offsets::{Offsets, push_set_bits},
    vector::{MASK_LEN, Mask, NibbleTable, Shuffle, Vector, lanes, load},
};

/// The bytes of one mask.
#[derive(Clone, Copy)]
struct Group<'a, S> {
    simd: S,
    /// Zeros follow the last byte of a block.
    bytes: &'a [u8; MASK_LEN],
    len: usize,
}

impl<S: Simd> Group<'_, S> {
    #[inline(always)]
    fn mask(self, test: impl Fn(Vector<S>) -> Mask<S>) -> u64 {
        let mut bits = 0;
        for at in (0..MASK_LEN).step_by(lanes::<S>()) {
            bits |= test(load(self.simd, &self.bytes[at..])).to_bitmask() << at;
        }
        bits
    }

    #[inline(always)]
    fn equal(self, wanted: u8) -> u64 {
        self.mask(
            #[inline(always)]
            |bytes| bytes.simd_eq(wanted),
        )
    }

    /// The bits of the bytes that a table from [`by_low_nibble`] has.
    #[inline(always)]
    fn among(self, table: NibbleTable) -> u64 {
        let shuffle = Shuffle::new(self.simd, &table);
        self.mask(
            #[inline(always)]
            |bytes| shuffle.get(bytes).simd_eq(bytes),
        )
    }

    /// The bit of the last byte, which the next group needs.
    #[inline(always)]
    fn last(self, bits: u64) -> bool {
        bits >> (self.len - 1) & 1 == 1
    }
}

/// A table in which each of `members` finds itself, and no other byte does. They must be ASCII, and
/// differ in their low nibbles: with LF in the table, `*` (0x2A) finds 0x0A.
const fn by_low_nibble(mut members: &[u8]) -> NibbleTable {
    let mut table = [0xFF; 16];
    while let [member, rest @ ..] = members {
        assert!(member.is_ascii() && table[*member as usize & 15] == 0xFF);
        table[*member as usize & 15] = *member;
        members = rest;
    }
    table
}

const LINE_ENDS: NibbleTable = by_low_nibble(b"\n\r");
const BLANKS: NibbleTable = by_low_nibble(b" \t\n\r");

/// The bits of the bytes that follow those of `bits`. `carry` is the last bit of the group before.
#[inline(always)]
fn following(bits: u64, carry: bool) -> u64 {
    bits << 1 | u64::from(carry)
}

/// The bits from each opening quote up to the byte before its closing one.
///
/// Each bit becomes the XOR of all bits up to it, in six doublings. The quotes of `a"bc"d` are
/// 010010, and give 011100.
#[inline(always)]
fn inside(mut quotes: u64, starts_inside: bool) -> u64 {
    for distance in [1, 2, 4, 8, 16, 32] {
        quotes ^= quotes << distance;
    }
    quotes ^ u64::from(starts_inside).wrapping_neg()
}

#[inline(always)]
fn lowest(bits: u64) -> u64 {
    bits & bits.wrapping_neg()
}

/// The two ways in which a lexer finds its landmarks.
trait Lexer {
    fn is_landmark(&mut self, byte: u8) -> bool;
    fn landmarks_in<S: Simd>(&mut self, group: Group<'_, S>) -> u64;
}

#[inline(always)]
fn list_landmarks<'a>(
    lexer: &mut (impl Lexer + Copy),
    backend: Backend,
    block: &[u8],
    offsets: &'a mut Offsets,
) -> &'a [u16] {
    debug_assert!(block.len() <= Offsets::BLOCK);
    let list = offsets.slots();
    let len: Option<usize> = vectorized!(backend, |simd| {
        // A copy stays in registers.
        let mut state = *lexer;
        let mut len = 0;
        let (groups, rest) = block.as_chunks();
        for (index, bytes) in groups.iter().enumerate() {
            let landmarks = state.landmarks_in(Group { simd, bytes, len: MASK_LEN });
            len += push_set_bits(simd, landmarks, index * MASK_LEN, &mut list[len..]);
        }
        if !rest.is_empty() {
            let mut bytes = [0; _];
            bytes[..rest.len()].copy_from_slice(rest);
            let landmarks = state.landmarks_in(Group { simd, bytes: &bytes, len: rest.len() });
            let landmarks = landmarks & !(u64::MAX << rest.len());
            len += push_set_bits(simd, landmarks, block.len() - rest.len(), &mut list[len..]);
        }
        *lexer = state;
        Some(len)
    });
    let len = len.unwrap_or_else(|| {
        let landmarks = (0..).zip(block).filter(|&(_, &byte)| lexer.is_landmark(byte));
        list.iter_mut().zip(landmarks).map(|(slot, (offset, _))| *slot = offset).count()
    });
    &list[..len]
}

/// Finds each delimiter, LF and CR outside quotes, and any other byte that follows a closing
/// quote. A quote opens only at the start of a field, or just after a closing one.
#[derive(Clone, Copy, Debug)]
pub struct CsvLexer {
    delimiter: u8,
    has_quoting: bool,
    is_quoted: bool,
    /// Whether a quote would count if it came next.
    may_open: bool,
    follows_closing: bool,
}

impl CsvLexer {
    /// A lexer at the start of a row. Without quoting, a quote is a byte like any other.
    pub fn new(delimiter: u8, has_quoting: bool) -> CsvLexer {
        CsvLexer {
            delimiter,
            has_quoting,
            is_quoted: false,
            may_open: true,
            follows_closing: false,
        }
    }

    /// The offsets of the landmarks in the next block.
    pub fn landmarks<'a>(
        &mut self,
        backend: Backend,
        block: &[u8],
        offsets: &'a mut Offsets,
    ) -> &'a [u16] {
        list_landmarks(self, backend, block, offsets)
    }

    /// Whether a quote is open.
    pub fn is_quoted(&self) -> bool {
        self.is_quoted
    }
}

impl Lexer for CsvLexer {
    fn is_landmark(&mut self, byte: u8) -> bool {
        let is_quote = byte == b'"' && self.has_quoting && (self.is_quoted || self.may_open);
        let is_end = !self.is_quoted && [self.delimiter, b'\n', b'\r'].contains(&byte);
        let is_landmark = is_end || self.follows_closing;
        self.is_quoted ^= is_quote;
        self.may_open = is_end || is_quote;
        self.follows_closing = is_quote && !self.is_quoted;
        is_landmark
    }

    /// Every quote is first taken to count. If one would then open in the middle of a field, as in
    /// `5" disk`, it is struck out, and the rest is worked out again.
    #[inline(always)]
    fn landmarks_in<S: Simd>(&mut self, group: Group<'_, S>) -> u64 {
        let ends = group.equal(self.delimiter) | group.among(LINE_ENDS);
        let mut quotes = if self.has_quoting { group.equal(b'"') } else { 0 };
        let quoted = loop {
            let quoted = inside(quotes, self.is_quoted);
            match quotes & quoted & !following(ends | quotes, self.may_open) {
                0 => break quoted,
                strays => quotes ^= lowest(strays),
            }
        };
        let closing = quotes & !quoted;
        let landmarks = ends & !quoted | following(closing, self.follows_closing);
        self.is_quoted = group.last(quoted);
        self.may_open = group.last(ends | quotes);
        self.follows_closing = group.last(closing);
        landmarks
    }
}

/// How much of JSON's syntax a lexer finds. Each of these includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum JsonLandmarks {
    /// The quotes of each string, the backslash of each escape in it, and a line end that cuts it
    /// short.
    Strings,
    /// The first byte of each *token*, and the byte after it. A token is a run outside the strings
    /// that has no blank and none of `{}[]:,/`, such as `true` or `-1.5`.
    Tokens,
    /// Each of `{}[]:,/` outside the strings, and each control inside them.
    Structure,
}

/// Finds the syntax of JSON. A string also ends at a line end, so a fault stays in its line.
#[derive(Clone, Copy, Debug)]
pub struct JsonLexer {
    landmarks: JsonLandmarks,
    is_in_string: bool,
    is_in_token: bool,
    /// Whether the last byte was a backslash that escapes the next.
    is_in_escape: bool,
}

const PUNCTUATION: [u8; 7] = *b"{}[]:,/";

impl JsonLexer {
    /// A lexer at the start of a line.
    pub fn new(landmarks: JsonLandmarks) -> JsonLexer {
        JsonLexer { landmarks, is_in_string: false, is_in_token: false, is_in_escape: false }
    }

    /// The offsets of the landmarks in the next block.
    pub fn landmarks<'a>(
        &mut self,
        backend: Backend,
        block: &[u8],
        offsets: &'a mut Offsets,
    ) -> &'a [u16] {
        list_landmarks(self, backend, block, offsets)
    }

    /// Whether a token starts with `byte`, if it is a landmark outside the strings and tokens.
    #[inline(always)]
    pub fn starts_token(byte: u8) -> bool {
        !matches!(byte, b'"' | b' ' | b'\t' | b'\n' | b'\r') && !PUNCTUATION.contains(&byte)
    }
}

/// The backslashes that escape the byte after them, which are the first, third and so on of a run.
///
/// Adding a run's first bit to it clears the run. So one addition tells the runs that start at an
/// even offset, whose even bits count, from the others, whose odd bits do. In `\\\a\\\` the first
/// run starts at 0, the second at 4, and the offsets 0, 2, 4 and 6 count.
#[inline(always)]
fn escape_starts(backslashes: u64) -> u64 {
    const EVEN: u64 = 0x5555_5555_5555_5555;
    let even_run_starts = backslashes & !(backslashes << 1) & EVEN;
    let of_odd_runs = backslashes & backslashes.wrapping_add(even_run_starts);
    backslashes & (of_odd_runs ^ EVEN)
}

impl Lexer for JsonLexer {
    fn is_landmark(&mut self, byte: u8) -> bool {
        let is_quote = byte == b'"' && !self.is_in_escape;
        let is_edge = is_quote || self.is_in_string && matches!(byte, b'\n' | b'\r');
        self.is_in_escape = byte == b'\\' && !self.is_in_escape;
        self.is_in_string ^= is_edge;
        let is_outside = !self.is_in_string && !is_edge;
        let is_token = is_outside && (byte == b'"' || JsonLexer::starts_token(byte));
        let is_token_edge = std::mem::replace(&mut self.is_in_token, is_token) != is_token;
        let is_structure =
            if self.is_in_string { byte < b' ' } else { PUNCTUATION.contains(&byte) };
        is_edge
            || self.is_in_string && self.is_in_escape
            || self.landmarks >= JsonLandmarks::Tokens && is_token_edge
            || self.landmarks == JsonLandmarks::Structure && is_structure
    }

    #[inline(always)]
    fn landmarks_in<S: Simd>(&mut self, group: Group<'_, S>) -> u64 {
        let escapes = escape_starts(group.equal(b'\\') & !u64::from(self.is_in_escape));
        let line_ends = group.among(LINE_ENDS);
        let mut edges = group.equal(b'"') & !following(escapes, self.is_in_escape);
        let strings = loop {
            let strings = inside(edges, self.is_in_string);
            match strings & line_ends {
                0 => break strings,
                cuts => edges |= lowest(cuts),
            }
        };
        self.is_in_string = group.last(strings);
        self.is_in_escape = group.last(escapes);
        let mut landmarks = edges | escapes & strings;
        if self.landmarks >= JsonLandmarks::Tokens {
            let tables = const { [by_low_nibble(b"{}:,/"), by_low_nibble(b"[]")] };
            let punctuation = (group.among(tables[0]) | group.among(tables[1])) & !strings;
            let tokens = !(strings | edges | punctuation | group.among(BLANKS));
            landmarks |= tokens ^ following(tokens, self.is_in_token);
            self.is_in_token = group.last(tokens);
            if self.landmarks == JsonLandmarks::Structure {
                let controls = group.mask(
                    #[inline(always)]
                    |bytes| bytes.simd_lt(b' '),
                );
                landmarks |= punctuation | controls & strings;
            }
        }
        landmarks
    }
}
