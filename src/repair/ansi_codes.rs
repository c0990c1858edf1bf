//! A terminal's escape sequences, as ECMA-48 and ECMA-35 define them. They stand for no text.
//!
//! | kind | after ESC | example |
//! |---|---|---|
//! | control sequence | `[`, parameters, intermediate bytes, and a final byte | `ESC [ 1 ; 32 m` |
//! | control string | one of `] P X ^ _`, any text, and BEL or `ESC \` | `ESC ] 0 ; title BEL` |
//! | any other | intermediate bytes, and a final byte | `ESC ( B` |

use std::ops::RangeInclusive;

use super::escapes::{Meaning, Parsed, Syntax};

const ESC: u8 = 0x1B;
const BEL: u8 = 0x07;

const PARAMETERS: RangeInclusive<u8> = 0x30..=0x3F;
const INTERMEDIATES: RangeInclusive<u8> = 0x20..=0x2F;

pub(crate) struct AnsiCodes;

impl Syntax for AnsiCodes {
    const INTRODUCER: u8 = ESC;
    const MAX_LEN: usize = 4 * 1024;

    fn may_contain(byte: u8) -> bool {
        !matches!(byte, b'\n' | b'\r')
    }

    #[inline(always)]
    fn parse(text: &[u8], may_continue: bool) -> Parsed {
        let text = &text[..text.len().min(Self::MAX_LEN)];
        let skip = |at: usize, bytes: RangeInclusive<u8>| {
            at + text[at..].iter().take_while(|byte| bytes.contains(byte)).count()
        };
        let (last, final_bytes) = match text.get(1) {
            Some(b'[') => (skip(skip(2, PARAMETERS), INTERMEDIATES), 0x40..=0x7E),
            Some(b']' | b'P' | b'X' | b'^' | b'_') => end_of_string(text),
            _ => (skip(1, INTERMEDIATES), 0x30..=0x7E),
        };
        match text.get(last) {
            Some(byte) if final_bytes.contains(byte) => {
                Parsed::Escape { len: last + 1, meaning: Meaning::default() }
            }
            Some(_) => Parsed::NO_ESCAPE,
            None => Parsed::cut_short(may_continue && text.len() < Self::MAX_LEN),
        }
    }
}

/// Where the last byte of a control string must be, and what it must be. Any other ESC breaks the
/// string off, as it does in a terminal. So no byte is searched twice.
fn end_of_string(text: &[u8]) -> (usize, RangeInclusive<u8>) {
    let len = text[2..].iter().take_while(|&&byte| !matches!(byte, BEL | ESC | b'\n' | b'\r'));
    let end = 2 + len.count();
    if text.get(end) == Some(&ESC) { (end + 1, b'\\'..=b'\\') } else { (end, BEL..=BEL) }
}
