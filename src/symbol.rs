//! Characters and stray bytes under one numbering.
//!
//! A byte from 128 up that is not part of a UTF-8 character is *stray*. In byte mode all of them
//! are, so byte mode is character mode with a smaller alphabet, and the two share their logic.

use std::ops::RangeInclusive;

/// A code point, or [`STRAY`] plus a stray byte. So stray bytes sort after all characters.
pub(crate) type Symbol = u32;

/// Consecutive symbols.
pub(crate) type Symbols = RangeInclusive<Symbol>;

const STRAY: Symbol = 0x11_0000;
pub(crate) const ASCII: Symbols = 0..=0x7F;
pub(crate) const STRAYS: Symbols = STRAY + 0x80..=STRAY + 0xFF;

/// What a text is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unit {
    Byte,
    Char,
}

impl Unit {
    /// Every symbol there is, in order.
    pub(crate) fn alphabet(self) -> &'static [Symbols] {
        match self {
            Unit::Byte => &[ASCII, STRAYS],
            Unit::Char => &[0..=0xD7FF, 0xE000..=0x10_FFFF, STRAYS],
        }
    }

    /// The first symbol of `bytes`, which is not empty, and its length.
    pub(crate) fn decode(self, bytes: &[u8]) -> (Symbol, usize) {
        match (self, bstr::decode_utf8(bytes)) {
            (Unit::Char, (Some(c), len)) => (c.into(), len),
            _ => (from_byte(bytes[0]), 1),
        }
    }
}

pub(crate) fn from_byte(byte: u8) -> Symbol {
    Symbol::from(byte) + if byte.is_ascii() { 0 } else { STRAY }
}

/// The bytes of `symbol`, padded with zeros, and how many they are.
pub(crate) fn encode(symbol: Symbol) -> ([u8; 4], usize) {
    let mut bytes = [0; 4];
    match char::from_u32(symbol).map(|c| c.encode_utf8(&mut bytes).len()) {
        Some(len) => (bytes, len),
        None => ([symbol as u8, 0, 0, 0], 1),
    }
}

pub(crate) fn first_byte(symbol: Symbol) -> u8 {
    encode(symbol).0[0]
}

/// The part of `symbols` that lies in `bounds`.
pub(crate) fn clip(symbols: &Symbols, bounds: &Symbols) -> Option<Symbols> {
    let common = *symbols.start().max(bounds.start())..=*symbols.end().min(bounds.end());
    (!common.is_empty()).then_some(common)
}
