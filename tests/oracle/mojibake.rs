//! Making mojibake, and what a stream must make of it.

use xlat::text::{Invalid, Step, Text};

/// The pages that the repair knows.
pub const PAGES: [&str; 11] = [
    "latin1",
    "cp1252",
    "cp1250",
    "cp1251",
    "cp1253",
    "cp1254",
    "cp1257",
    "iso-8859-2",
    "macintosh",
    "cp437",
    "cp850",
];

/// Reads `bytes` in `page`. A byte that the page lacks is read as Latin-1.
pub fn read_in(page: &str, bytes: &[u8]) -> String {
    let decoder = Text::new().decode_from(page.parse().unwrap()).compile().unwrap();
    let by_byte = Vec::from_iter((0..=u8::MAX).map(|byte| match decoder.apply(&[byte]) {
        Ok(character) => String::from_utf8(character).unwrap(),
        Err(_) => char::from(byte).to_string(),
    }));
    bytes.iter().map(|&byte| by_byte[usize::from(byte)].as_str()).collect()
}

/// The judgement of a line has no plain version, so this is the one oracle that calls the library.
/// It gives it each line alone, with no vectors. The library's own tests try the prefilter.
pub fn repaired(text: &[u8]) -> Vec<u8> {
    let step = Text::new().invalid(Invalid::Keep).keep_declaration(true).step(Step::Mojibake);
    let filter = step.compile().unwrap().with_backend("scalar".parse().unwrap());
    let lines = text.split_inclusive(|byte| b"\r\n".contains(byte));
    // The line end before each keeps its start from being a byte order mark.
    lines.flat_map(|line| filter.apply(&[b"\n", line].concat()).unwrap().split_off(1)).collect()
}
