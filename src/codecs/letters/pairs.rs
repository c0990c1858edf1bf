//! The pairs of digits that follow a ciphertext's key.

use crate::{
    codecs::block::{BLOCK, block_at},
    kernels::DecimalTable,
    stream::{Chunk, DataErrorKind, Error, Output, Problem},
    unicode::display::Quoted,
};

/// What must come after a pair.
pub(super) const EXPECTED_DIGIT: &str = "a digit or the end of the ciphertext";

/// Where decoding has stopped.
pub(super) enum Stop {
    /// At the end of the chunk, or at half a pair just before it. More digits may come.
    ChunkEnd(usize),
    /// After the ciphertext's last digit.
    DigitsEnd(usize),
}

/// Decodes the pairs of `chunk` from the offset `at`.
pub(super) fn decode_pairs(
    letters: &DecimalTable,
    chunk: &Chunk<'_>,
    mut at: usize,
    out: &mut Output<'_>,
) -> Result<Stop, Error> {
    loop {
        let block = block_at(chunk.bytes, at);
        let pairs = letters.decode(chunk.backend, block, out.room(BLOCK / 2)?);
        out.commit(pairs);
        at += 2 * pairs;
        if pairs < BLOCK / 2 {
            break;
        }
    }
    let rest = &chunk.bytes[at..];
    let digits = rest.iter().take(2).take_while(|byte| byte.is_ascii_digit()).count();
    if digits < 2 && digits == rest.len() && chunk.may_continue() {
        return Ok(Stop::ChunkEnd(at));
    }
    let shown = Quoted(&rest[..digits]);
    let message = match digits {
        0 => return Ok(Stop::DigitsEnd(at)),
        1 => format!("found half a pair, {shown}, expected two digits"),
        _ => format!("found the pair {shown}, expected 00 to 51"),
    };
    Err(chunk.fault(at, Problem::new(DataErrorKind::Token, message)))
}
