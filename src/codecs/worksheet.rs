//! What worksheets share: the separators between their parts, and the title above their first
//! number.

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

/// Skips separators, and lines that start with a letter.
#[derive(Clone, Copy, Default)]
pub(super) struct Title {
    has_text: bool,
    is_in_line: bool,
    ending: Ending,
}

/// What the title's text ends in so far. Separators do not count.
#[derive(Clone, Copy, Default)]
enum Ending {
    #[default]
    Other,
    /// More digits may follow.
    Digits(u64),
    Number(u64),
}

impl Title {
    /// The offset of the first byte after the title, if it is in `bytes`.
    pub(super) fn skip(&mut self, bytes: &[u8]) -> Option<usize> {
        let mut at = 0;
        while at < bytes.len() {
            let rest = &bytes[at..];
            if let Some(len) = separator_len(rest) {
                self.read_separator(rest[0]);
                at += len;
            } else if self.is_in_line || starts_with_letter(rest) {
                self.read_text(rest[0]);
                at += 1;
            } else {
                return Some(at);
            }
        }
        None
    }

    pub(super) fn has_text(&self) -> bool {
        self.has_text
    }

    /// The number that its last line ends in, as `Count: 4` does.
    pub(super) fn last_number(&self) -> Option<u64> {
        match self.ending {
            Ending::Digits(number) | Ending::Number(number) => Some(number),
            Ending::Other => None,
        }
    }

    fn read_separator(&mut self, first_byte: u8) {
        if matches!(first_byte, b'\n' | b'\r') {
            self.is_in_line = false;
        }
        if let Ending::Digits(number) = self.ending {
            self.ending = Ending::Number(number);
        }
    }

    fn read_text(&mut self, byte: u8) {
        self.has_text = true;
        self.is_in_line = true;
        let digit = char::from(byte).to_digit(10).map(u64::from);
        self.ending = match (self.ending, digit) {
            (_, None) => Ending::Other,
            (Ending::Digits(number), Some(digit)) => {
                Ending::Digits(number.saturating_mul(10).saturating_add(digit))
            }
            (_, Some(digit)) => Ending::Digits(digit),
        };
    }
}

fn starts_with_letter(bytes: &[u8]) -> bool {
    let (first, _) = bstr::decode_utf8(bytes);
    first.is_some_and(char::is_alphabetic)
}
