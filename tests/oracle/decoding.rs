//! Decoding a whole input at once, for the encodings that `encoding_rs` has.

use encoding_rs::{DecoderResult, Encoding};
use xlat::text::Invalid;

/// The text before the first fault, and the offset of that fault in the input.
pub fn decode(
    encoding: &'static Encoding,
    invalid: Invalid,
    input: &[u8],
) -> (Vec<u8>, Option<usize>) {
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
