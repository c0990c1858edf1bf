//! A terminal's codes, HTML's entities and Unicode escapes.

/// `first_escape` gives the length and the meaning of the escape that a text starts with.
fn replace(mut text: &[u8], first_escape: impl Fn(&[u8]) -> Option<(usize, Vec<u8>)>) -> Vec<u8> {
    let mut output = Vec::new();
    while let Some(&first) = text.first() {
        let (len, meaning) = first_escape(text).unwrap_or((1, vec![first]));
        output.extend(meaning);
        text = &text[len..];
    }
    output
}

fn count(text: &[u8], is_counted: impl Fn(u8) -> bool) -> usize {
    text.iter().take_while(|&&byte| is_counted(byte)).count()
}

pub fn without_codes(text: &[u8]) -> Vec<u8> {
    replace(text, |text| {
        let rest = text.strip_prefix(b"\x1B")?;
        let intermediates = |text| count(text, |byte| (b' '..=b'/').contains(&byte));
        let after = match rest.split_first()? {
            (b'[', rest) => {
                let rest = &rest[count(rest, |byte| (b'0'..=b'?').contains(&byte))..];
                rest[intermediates(rest)..]
                    .split_first()
                    .filter(|(last, _)| (b'@'..=b'~').contains(last))?
                    .1
            }
            (b']' | b'P' | b'X' | b'^' | b'_', rest) => {
                let rest = &rest[count(rest, |byte| !b"\x07\x1B\r\n".contains(&byte))..];
                rest.strip_prefix(b"\x07").or(rest.strip_prefix(b"\x1B\\"))?
            }
            _ => {
                rest[intermediates(rest)..]
                    .split_first()
                    .filter(|(last, _)| (b'0'..=b'~').contains(last))?
                    .1
            }
        };
        Some((text.len() - after.len(), Vec::new())).filter(|&(len, _)| len <= 4096)
    })
}

pub fn without_entities(text: &[u8]) -> Vec<u8> {
    replace(text, |text| {
        let Some(number) = text.strip_prefix(b"&#") else {
            let name = count(text.strip_prefix(b"&")?, |byte| byte.is_ascii_alphanumeric());
            let entity = text.get(..name + 2).filter(|entity| entity.ends_with(b";"))?;
            return Some((entity.len(), htmlize::ENTITIES.get(entity)?.to_vec()));
        };
        let (start, radix) =
            if number.starts_with(b"x") || number.starts_with(b"X") { (3, 16) } else { (2, 10) };
        let end = start + count(&text[start..], |byte| char::from(byte).is_digit(radix));
        let code = u32::from_str_radix(str::from_utf8(&text[start..end]).unwrap(), radix).ok()?;
        let meaning = match code {
            _ if code == 0 || end > 35 => return None,
            0x80..=0x9F => encoding_rs::WINDOWS_1252.decode(&[code as u8]).0.into_owned(),
            _ => char::from_u32(code)?.to_string(),
        };
        Some((end + usize::from(text[end..].starts_with(b";")), meaning.into_bytes()))
    })
}

pub fn without_unicode_escapes(text: &[u8]) -> Vec<u8> {
    let unit = |text: &[u8]| {
        let digits = text
            .strip_prefix(br"\u")?
            .get(..4)
            .filter(|it| it.iter().all(u8::is_ascii_hexdigit))?;
        u16::from_str_radix(str::from_utf8(digits).unwrap(), 16).ok()
    };
    replace(text, |text| {
        if text.starts_with(br"\\") {
            return Some((2, br"\\".to_vec()));
        }
        let first = unit(text).filter(|&first| first >= 0xA0)?;
        let alone = String::from_utf16(&[first]).ok().map(|character| (6, character));
        let (len, character) =
            alone.or_else(|| Some((12, String::from_utf16(&[first, unit(&text[6..])?]).ok()?)))?;
        Some((len, character.into_bytes()))
    })
}
