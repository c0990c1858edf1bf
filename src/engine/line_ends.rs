//! The plan that turns each CRLF, and each lone CR, into an LF.

use std::sync::{Arc, LazyLock};

use memchr::{memchr, memmem::Finder};

use crate::{
    kernels,
    stream::{Chunk, Cost, Error, Fence, Output, Plan, Properties, Stage},
};

/// The most CRs that are one line end with the LF after them. A program that writes CRLF through
/// a stream in text mode gives CR CR LF, and each further trip through such a stream adds a CR.
pub(crate) const MAX_CRS: usize = 4;

/// Each spelling of a line end with at most `max_crs` CRs, the longest first and the LF last.
pub(crate) fn spellings(max_crs: usize) -> impl Iterator<Item = String> {
    let with_lf = (1..=max_crs).rev().map(|crs| "\r".repeat(crs) + "\n");
    with_lf.chain(["\r", "\n"].map(String::from))
}

pub(super) struct LfPlan {
    /// The most CRs that are one line end with an LF.
    pub(super) max_crs: usize,
}

impl Plan for LfPlan {
    fn start(self: Arc<Self>) -> Box<dyn Stage> {
        Box::new(LfStage { max_extra_crs: self.max_crs - 1, last_input: 0 })
    }

    fn properties(&self) -> Properties {
        Properties { max_held: self.max_crs - 1, ..Properties::new(1, Cost::Light) }
    }

    fn fence(&self, byte: u8) -> Option<Fence> {
        (byte != b'\r').then_some(Fence::OutputEndsWith(byte))
    }
}

/// The first CR of a run is written as an LF at once, so a live stream does not lag. Only the
/// *extra* CRs after it are held, until it is known whether an LF follows them.
#[derive(Clone)]
struct LfStage {
    max_extra_crs: usize,
    last_input: u8,
}

impl LfStage {
    /// How many CRs at the end of `bytes` would be extra if an LF came next. `before` is the byte
    /// that came before `bytes`.
    fn extra_crs(&self, before: u8, bytes: &[u8]) -> usize {
        let backwards = bytes.iter().rev().chain([&before]).take(self.max_extra_crs + 1);
        backwards.take_while(|&&byte| byte == b'\r').count().saturating_sub(1)
    }

    /// Deletes the extra CRs before each LF, and returns the new length.
    fn drop_extra_crs(&self, before: u8, bytes: &mut [u8]) -> usize {
        static TWO_CRS: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new(b"\r\r"));
        if !(before == b'\r' && bytes.starts_with(b"\r")) && TWO_CRS.find(bytes).is_none() {
            return bytes.len();
        }
        let mut before = before;
        let mut read = 0;
        let mut written = 0;
        while let Some(line_len) = memchr(b'\n', &bytes[read..]) {
            let kept_len = line_len - self.extra_crs(before, &bytes[read..read + line_len]);
            bytes.copy_within(read..read + kept_len, written);
            bytes[written + kept_len] = b'\n';
            before = b'\n';
            read += line_len + 1;
            written += kept_len + 1;
        }
        bytes.copy_within(read.., written);
        written + bytes.len() - read
    }
}

impl Stage for LfStage {
    fn transform(&mut self, chunk: Chunk<'_>, out: &mut Output<'_>) -> Result<usize, Error> {
        let before = self.last_input;
        let held_len = if chunk.may_continue() { self.extra_crs(before, chunk.bytes) } else { 0 };
        let consumed = chunk.bytes.len() - held_len;
        let bytes = &mut chunk.bytes[..consumed];
        let Some(&last) = bytes.last() else { return Ok(0) };
        self.last_input = last;
        let mut len = consumed;
        if before == b'\r' || memchr(b'\r', bytes).is_some() {
            len = self.drop_extra_crs(before, bytes);
            len = kernels::unify_line_ends(chunk.backend, before, &mut bytes[..len]);
        }
        out.forward(&mut bytes[..len])?;
        Ok(consumed)
    }

    fn reset(&mut self) {
        self.last_input = 0;
    }

    fn fork(&self) -> Option<Box<dyn Stage>> {
        Some(Box::new(self.clone()))
    }
}
