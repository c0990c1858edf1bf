//! Characters and stray bytes under one numbering.
//!
//! A byte from 128 up that is not part of a UTF-8 character is *stray*. In byte mode all of them
//! are, so byte mode is character mode with a smaller alphabet, and the two share their logic.

use std::ops::RangeInclusive;

use rangemap::RangeInclusiveSet;

/// A code point, or [`STRAY_BASE`] plus a stray byte. So stray bytes sort after all characters.
pub(crate) type Symbol = u32;

pub(crate) type SymbolRange = RangeInclusive<Symbol>;

pub(crate) type SymbolSet = RangeInclusiveSet<Symbol>;

const STRAY_BASE: Symbol = 0x11_0000;
pub(crate) const ASCII: SymbolRange = 0..=0x7F;
pub(crate) const STRAYS: SymbolRange = STRAY_BASE + 0x80..=STRAY_BASE + 0xFF;

/// All symbols but the stray bytes.
pub(super) const CHARACTERS: [SymbolRange; 2] = [0..=0xD7FF, 0xE000..=0x10_FFFF];

/// All symbols but ASCII.
pub(crate) const BEYOND_ASCII: [SymbolRange; 3] = [0x80..=0xD7FF, 0xE000..=0x10_FFFF, STRAYS];

/// What a text is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Unit {
    Byte,
    Char,
}

impl Unit {
    /// Every symbol there is, in order.
    pub(crate) fn alphabet(self) -> &'static [SymbolRange] {
        match self {
            Unit::Byte => &[ASCII, STRAYS],
            Unit::Char => &[0..=0xD7FF, 0xE000..=0x10_FFFF, STRAYS],
        }
    }

    /// The first symbol of `bytes`, and its length.
    pub(crate) fn decode(self, bytes: &[u8]) -> (Symbol, usize) {
        debug_assert!(!bytes.is_empty());
        if self == Unit::Char
            && let (Some(character), len) = bstr::decode_utf8(bytes)
        {
            return (character.into(), len);
        }
        (from_byte(bytes[0]), 1)
    }
}

/// The symbol that `byte` is by itself: ASCII, or a stray byte.
pub(crate) fn from_byte(byte: u8) -> Symbol {
    if byte.is_ascii() { byte.into() } else { STRAY_BASE + Symbol::from(byte) }
}

/// The bytes of a symbol.
#[derive(Clone, Copy, Default)]
pub(crate) struct Encoded {
    /// Zeros follow the first `len`.
    pub(crate) padded: [u8; 4],
    pub(crate) len: usize,
}

impl Encoded {
    /// `bytes` are at most four.
    pub(crate) fn new(bytes: &[u8]) -> Encoded {
        let mut padded = [0; 4];
        padded[..bytes.len()].copy_from_slice(bytes);
        Encoded { padded, len: bytes.len() }
    }

    pub(crate) fn as_bytes(&self) -> &[u8] {
        &self.padded[..self.len]
    }
}

impl AsRef<[u8]> for Encoded {
    fn as_ref(&self) -> &[u8] {
        self.as_bytes()
    }
}

pub(crate) fn encode(symbol: Symbol) -> Encoded {
    let Some(character) = char::from_u32(symbol) else {
        debug_assert!(STRAYS.contains(&symbol));
        return Encoded { padded: [symbol as u8, 0, 0, 0], len: 1 };
    };
    let mut padded = [0; 4];
    let len = character.encode_utf8(&mut padded).len();
    Encoded { padded, len }
}

/// Appends the bytes of `symbol`.
pub(crate) fn push(symbol: Symbol, out: &mut Vec<u8>) {
    out.extend_from_slice(encode(symbol).as_bytes());
}

pub(crate) fn first_byte(symbol: Symbol) -> u8 {
    encode(symbol).padded[0]
}

/// The symbols that are in both ranges, if there are any.
pub(crate) fn intersection(a: &SymbolRange, b: &SymbolRange) -> Option<SymbolRange> {
    let first = *a.start().max(b.start());
    let last = *a.end().min(b.end());
    (first <= last).then_some(first..=last)
}
