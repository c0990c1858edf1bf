//! What may stand between the parts of a worksheet or a key.

/// The length of the space, tab or non-breaking space that starts `bytes`.
pub(super) fn blank_len(bytes: &[u8]) -> Option<usize> {
    match bstr::decode_utf8(bytes) {
        (Some(' ' | '\t' | '\u{A0}' | '\u{2007}' | '\u{202F}'), len) => Some(len),
        _ => None,
    }
}

/// The length of the blank or line end that starts `bytes`.
pub(super) fn white_space_len(bytes: &[u8]) -> Option<usize> {
    match bytes {
        [b'\n' | b'\r', ..] => Some(1),
        _ => blank_len(bytes),
    }
}

/// The length of the white space, comma or semicolon that starts `bytes`.
pub(super) fn separator_len(bytes: &[u8]) -> Option<usize> {
    match bytes {
        [b',' | b';', ..] => Some(1),
        _ => white_space_len(bytes),
    }
}
