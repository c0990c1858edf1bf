//! Seeing that an input has been converted to UTF-8 already: all of a file, or the start of a stream.

use std::{
    fs::File,
    io::{self, Read},
    path::Path,
};

use bstr::ByteSlice;

use crate::{
    probe::{Kind, Probe, SAMPLE_LEN, Utf8Evidence},
    stream::keep_last,
    text::Encoding,
    unicode::utf8,
};

/// So much of a file is read at a time.
const PIECE_LEN: usize = 128 * 1024;

/// So much of the ASCII before a stream's first other byte is kept, for the word that has that byte.
const WORD_START_LEN: usize = 64;

/// Whether the file has UTF-8 that `named` would read as other text.
pub(crate) fn would_garble(path: &Path, probe: Probe, named: Encoding) -> io::Result<bool> {
    if probe.bom.is_some() {
        return Ok(false);
    }
    if let Some(mut evidence) = Utf8Evidence::against(named) {
        let is_unsure_after = |piece: &[u8]| {
            evidence.add(piece);
            !evidence.is_sure()
        };
        return Ok(!all_pieces(path, is_unsure_after)?);
    }
    if named.reads_ascii() || matches!(probe.kind, Kind::Wide(_)) {
        return Ok(false);
    }
    // Wide text and EBCDIC do not even share ASCII with UTF-8, so any plain text counts.
    let is_plain = |piece: &[u8]| !piece.contains(&0) && str::from_utf8(piece).is_ok();
    Ok(path.metadata()?.len() > 0 && all_pieces(path, is_plain)?)
}

/// Whether all of a file passes `test`, which gets whole lines where it can, and whole characters.
fn all_pieces(path: &Path, mut test: impl FnMut(&[u8]) -> bool) -> io::Result<bool> {
    let mut file = File::open(path)?;
    let mut buffer = Vec::with_capacity(PIECE_LEN);
    loop {
        file.by_ref().take((PIECE_LEN - buffer.len()) as u64).read_to_end(&mut buffer)?;
        if buffer.len() < PIECE_LEN {
            return Ok(test(&buffer));
        }
        let len = match buffer.rfind_byteset("\r\n") {
            Some(line_end) => line_end + 1,
            None => PIECE_LEN - utf8::cut_char_len(&buffer),
        };
        if !test(&buffer[..len]) {
            return Ok(false);
        }
        buffer.drain(..len);
    }
}

/// The bytes of a stream that are judged: a sample's length from the first that is not ASCII.
pub(super) struct Window {
    pub(super) named: Encoding,
    /// It has seen nothing. The window is judged afresh whenever it has grown.
    blank_evidence: Utf8Evidence,
    /// The end of the ASCII so far.
    before: Vec<u8>,
    bytes: Vec<u8>,
}

impl Window {
    /// `None` if a stream cannot be converted twice from the `named` encoding.
    pub(super) fn against(named: Encoding) -> Option<Window> {
        let blank_evidence = Utf8Evidence::against(named)?;
        Some(Window { named, blank_evidence, before: Vec::new(), bytes: Vec::new() })
    }

    /// Takes the next bytes of the stream.
    pub(super) fn add(&mut self, mut bytes: &[u8]) {
        if self.bytes.is_empty() {
            let ascii;
            (ascii, bytes) = bytes.split_at(bytes.find_non_ascii_byte().unwrap_or(bytes.len()));
            keep_last(&mut self.before, ascii, WORD_START_LEN);
        }
        self.bytes.extend(bytes.iter().take(SAMPLE_LEN - self.bytes.len()));
    }

    pub(super) fn has_begun(&self) -> bool {
        !self.bytes.is_empty()
    }

    pub(super) fn is_full(&self) -> bool {
        self.bytes.len() == SAMPLE_LEN
    }

    pub(super) fn is_in_mid_line(&self) -> bool {
        !matches!(self.bytes.last(), Some(b'\n' | b'\r'))
    }

    pub(super) fn is_utf8(&self) -> bool {
        if !self.has_begun() {
            return false;
        }
        let whole = &self.bytes[..self.bytes.len() - utf8::cut_char_len(&self.bytes)];
        let mut evidence = self.blank_evidence.clone();
        evidence.add(&[&self.before, whole].concat());
        evidence.is_sure()
    }
}
