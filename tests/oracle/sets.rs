//! The set language in byte mode, by spelling every set out.

type Token = (u8, Escaped);
type Escaped = bool;

fn unescape(mut text: &[u8]) -> Vec<Token> {
    let mut tokens = Vec::new();
    while !text.is_empty() {
        let octal = |len| {
            let digits =
                text.get(1..=len).filter(|digits| digits.iter().all(u8::is_ascii_digit))?;
            Some((u8::from_str_radix(str::from_utf8(digits).ok()?, 8).ok()?, len + 1))
        };
        let (byte, len) = match text {
            [b'\\', next, ..] => (1..=3).rev().find_map(octal).unwrap_or_else(|| {
                (
                    b"abtnvfr"
                        .iter()
                        .zip(7..)
                        .find(|pair| pair.0 == next)
                        .map_or(*next, |pair| pair.1),
                    2,
                )
            }),
            _ => (text[0], 1),
        };
        tokens.push((byte, len > 1));
        text = &text[len..];
    }
    tokens
}

fn class(name: &[u8]) -> Option<Vec<u8>> {
    let has: fn(&u8) -> bool = match name {
        b"alnum" => u8::is_ascii_alphanumeric,
        b"alpha" => u8::is_ascii_alphabetic,
        b"blank" => |byte| b" \t".contains(byte),
        b"cntrl" => u8::is_ascii_control,
        b"digit" => u8::is_ascii_digit,
        b"graph" => u8::is_ascii_graphic,
        b"lower" => u8::is_ascii_lowercase,
        b"print" => |byte| (b' '..=b'~').contains(byte),
        b"punct" => u8::is_ascii_punctuation,
        b"space" => |byte| b" \t\n\x0B\x0C\r".contains(byte),
        b"upper" => u8::is_ascii_uppercase,
        b"xdigit" => u8::is_ascii_hexdigit,
        _ => return None,
    };
    Some((0..=255).filter(has).collect())
}

/// The bytes of a SET1 in order, each with how often it is repeated. `None` if the set is invalid.
pub fn spell(text: &[u8]) -> Option<Vec<(u8, u64)>> {
    let tokens = unescape(text);
    let bytes: Vec<u8> = tokens.iter().map(|token| token.0).collect();
    let is = |at: usize, syntax: u8| tokens.get(at) == Some(&(syntax, false));
    let (mut spelt, mut at) = (Vec::new(), 0);
    while at < tokens.len() {
        let mark = [b':', b'='].into_iter().find(|&mark| is(at, b'[') && is(at + 1, mark));
        let class_end =
            mark.and_then(|mark| (at + 2..tokens.len()).find(|&i| is(i, mark) && is(i + 1, b']')));
        let members = class_end.and_then(|end| match (mark, &bytes[at + 2..end]) {
            (Some(b':'), name) => class(name),
            (_, name) => (name.len() == 1).then(|| name.to_vec()),
        });
        let repeat_end =
            (at + 3..tokens.len()).take_while(|&i| !tokens[i].1).find(|&i| is(i, b']'));
        let repeat_end = repeat_end.filter(|_| is(at, b'[') && is(at + 2, b'*'));
        let has_plain_count =
            repeat_end.is_some_and(|end| bytes[at + 3..end].iter().all(u8::is_ascii_digit));
        if let (Some(members), Some(end)) = (members, class_end) {
            spelt.extend(members.into_iter().map(|byte| (byte, 1)));
            at = end + 2;
        } else if class_end.is_some() && !has_plain_count {
            return None;
        } else if let Some(end) = repeat_end {
            let count = str::from_utf8(&bytes[at + 3..end]).ok()?;
            let radix = if count.starts_with('0') { 8 } else { 10 };
            let count = count.trim_start_matches(|c: char| c.is_ascii() && c.is_whitespace());
            spelt.push((bytes[at + 1], u64::from_str_radix(count, radix).ok().filter(|&n| n > 0)?));
            at = end + 1;
        } else if is(at + 1, b'-') && at + 2 < tokens.len() {
            (bytes[at] <= bytes[at + 2]).then_some(())?;
            spelt.extend((bytes[at]..=bytes[at + 2]).map(|byte| (byte, 1)));
            at += 3;
        } else {
            spelt.push((bytes[at], 1));
            at += 1;
        }
    }
    spelt.iter().try_fold(1_u64, |len, run| len.checked_add(run.1)).map(|_| spelt)
}
