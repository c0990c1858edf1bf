//! Decoding a whole input at once, for the encodings that `encoding_rs` has, and marked UTF-32.

use encoding_rs::{DecoderResult, Encoding};
use xlat::text::Invalid;

/// A character, or the bytes of an invalid code unit.
pub type Unit<'a> = Result<char, &'a [u8]>;

/// If a byte order mark makes `input` UTF-32: that encoding's name, and the units after the mark.
pub fn utf32<'a>(
    named: &'static Encoding,
    input: &'a [u8],
) -> Option<(&'static str, Vec<Unit<'a>>)> {
    let (name, number): (_, fn([u8; 4]) -> u32) = match input.first_chunk()? {
        b"\xFF\xFE\0\0" if !named.name().starts_with("UTF-16") => ("utf-32le", u32::from_le_bytes),
        b"\0\0\xFE\xFF" => ("utf-32be", u32::from_be_bytes),
        _ => return None,
    };
    let character = |unit: &[u8]| char::from_u32(number(unit.try_into().ok()?));
    Some((name, input[4..].chunks(4).map(|unit| character(unit).ok_or(unit)).collect()))
}

/// The text before the first fault, and the offset of that fault in the input.
pub fn decode(
    encoding: &'static Encoding,
    invalid: Invalid,
    input: &[u8],
) -> (Vec<u8>, Option<usize>) {
    if let Some((_, units)) = utf32(encoding, input) {
        let mut text = String::new();
        for (index, unit) in units.into_iter().enumerate() {
            match (unit, invalid) {
                (Ok(character), _) => text.push(character),
                (Err(_), Invalid::Drop) => {}
                (Err(_), Invalid::Replace) => text.push('\u{FFFD}'),
                (Err(_), _) => return (text.into(), Some(4 + 4 * index)),
            }
        }
        return (text.into(), None);
    }
    let (encoding, mut at) = Encoding::for_bom(input).unwrap_or((encoding, 0));
    let mut decoder = encoding.new_decoder_without_bom_handling();
    let mut text = Vec::new();
    let mut buffer = vec![0; 3 * input.len() + 16];
    loop {
        let (result, read, written) =
            decoder.decode_to_utf8_without_replacement(&input[at..], &mut buffer, true);
        text.extend(&buffer[..written]);
        at += read;
        let DecoderResult::Malformed(len, read_after) = result else { return (text, None) };
        let end = at - usize::from(read_after);
        let start = end - usize::from(len);
        match invalid {
            Invalid::Drop => {}
            Invalid::Replace => text.extend("\u{FFFD}".bytes()),
            Invalid::Keep if encoding == encoding_rs::UTF_8 => text.extend(&input[start..end]),
            _ => return (text, Some(start)),
        }
    }
}

/// A line that is valid UTF-8 stays, and any other is read in `page`.
pub fn by_lines(page: &'static encoding_rs::Encoding, input: &[u8]) -> Vec<u8> {
    let decode = |line| match str::from_utf8(line) {
        Ok(valid) => valid.into(),
        Err(_) => page.decode_without_bom_handling(line).0,
    };
    String::from_iter(input.split_inclusive(|byte| b"\r\n".contains(byte)).map(decode)).into()
}
