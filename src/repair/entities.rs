//! HTML's character references: `&eacute;`, `&#233;` and `&#xE9;`.

use std::{collections::HashMap, sync::LazyLock};

use foldhash::fast::FixedState;

use super::escapes::{Meaning, Parsed, Syntax};
use crate::encoding::windows_1252_for_control;

/// Records such as `eacute;é`, each with a NUL after it. `build.rs` writes them.
const RECORDS: &str = include_str!(concat!(env!("OUT_DIR"), "/entities.txt"));

static BY_NAME: LazyLock<HashMap<&[u8], Meaning, FixedState>> = LazyLock::new(|| {
    let records = RECORDS.split('\0').filter_map(|record| record.split_once(';'));
    records.map(|(name, text)| (name.as_bytes(), Meaning::of(text.chars()))).collect()
});

pub(crate) struct Entities;

impl Syntax for Entities {
    const INTRODUCER: u8 = b'&';
    /// The longest name has 31 letters, and a number may have as many digits.
    const MAX_LEN: usize = 36;

    fn may_contain(byte: u8) -> bool {
        byte.is_ascii_alphanumeric() || matches!(byte, b'&' | b'#' | b';')
    }

    fn parse(text: &[u8], may_continue: bool) -> Parsed {
        let text = &text[..text.len().min(Self::MAX_LEN)];
        // The digits of base 36 are all letters and digits.
        let (start, radix) = match text {
            [_, b'#', b'x' | b'X', ..] => (3, 16),
            [_, b'#', ..] => (2, 10),
            _ => (1, 36),
        };
        let is_digit = |byte: &&u8| char::from(**byte).is_digit(radix);
        let end = start + text[start..].iter().take_while(is_digit).count();
        if end == Self::MAX_LEN {
            return Parsed::NO_ESCAPE;
        } else if end == text.len() && may_continue {
            return Parsed::Unfinished;
        }
        let has_semicolon = text.get(end) == Some(&b';');
        // A browser takes some names without their semicolon too, but `&copy=2` is part of a URL.
        let meaning = match radix {
            36 if has_semicolon => BY_NAME.get(&text[start..end]).copied(),
            36 => None,
            _ => numbered(&text[start..end], radix).map(|character| Meaning::of([character])),
        };
        let len = end + usize::from(has_semicolon);
        meaning.map_or(Parsed::NO_ESCAPE, |meaning| Parsed::Escape { len, meaning })
    }
}

/// As in a browser, 0 is no character, and 128 to 159 are those of Windows-1252.
fn numbered(digits: &[u8], radix: u32) -> Option<char> {
    let number = u32::from_str_radix(str::from_utf8(digits).ok()?, radix).ok()?;
    let character = char::from_u32(number).filter(|&character| character != '\0')?;
    Some(windows_1252_for_control(character).unwrap_or(character))
}
