//! A *tag* stands for an invalid byte in decoded text.
//!
//! The byte itself cannot: in UTF-16 it may be that of a letter, and two invalid bytes of Shift_JIS
//! may be a character in UTF-8.

/// The first byte of every tag. UTF-8 never has it.
pub(crate) const START: u8 = 0xFF;

pub(crate) const LEN: usize = 3;

/// The nibbles of `byte` follow the start as continuation bytes: E9 gives FF 8E 89.
pub(crate) fn of(byte: u8) -> [u8; LEN] {
    [START, 0x80 | byte >> 4, 0x80 | byte & 15]
}

/// The invalid byte that a tag stands for.
pub(crate) fn byte_of([_, high, low]: [u8; LEN]) -> u8 {
    high << 4 | low & 15
}

/// The length of the unfinished tag at the end of `text`, or 0.
pub(crate) fn cut_len(text: &[u8]) -> usize {
    match text {
        [.., START] => 1,
        [.., START, _] => 2,
        _ => 0,
    }
}
