//! The stage that reads decoded text, and writes [`Record`]s of what each chunk holds.

use std::sync::Arc;

use memchr::memrchr;

use super::{
    counts::{Counted, Counts},
    record::{Distance, Record},
};
use crate::{
    encoding::tag,
    kernels::{self, ByteSet, LineEndBytes, Offsets},
    stream::{Chunk, Error, Fence, Output, Plan, Stage},
    unicode::utf8,
};

pub(super) struct CountPlan {
    /// The first bytes of the characters to count, and of tags.
    starts: ByteSet,
}

impl CountPlan {
    pub(super) fn new(counts_all: bool) -> CountPlan {
        let is_plain = |byte| matches!(byte, b' '..=b'~' | b'\t' | b'\n' | b'\r');
        let is_start = |byte| !utf8::is_continuation(byte) && (counts_all || !is_plain(byte));
        CountPlan { starts: ByteSet::new(is_start) }
    }
}

impl Plan for CountPlan {
    fn start(self: Arc<Self>) -> Box<dyn Stage> {
        Box::new(CountStage { plan: self, offsets: Offsets::default(), counts: Counts::new() })
    }

    /// A chunk of one byte gives a record for that, and one for its end.
    fn max_growth(&self) -> usize {
        2 * Record::LEN
    }

    fn max_held(&self) -> usize {
        tag::LEN - 1
    }

    fn wants_whole_characters(&self) -> bool {
        true
    }

    fn wants_whole_line_ends(&self) -> bool {
        true
    }

    fn fence(&self, byte: u8) -> Option<Fence> {
        (byte.is_ascii() && byte != b'\r').then_some(Fence::OutputEndUnknown)
    }
}

struct CountStage {
    plan: Arc<CountPlan>,
    offsets: Offsets,
    counts: Counts,
}

impl CountStage {
    /// Writes a record for each item that has been counted in `text`.
    fn write_items(&mut self, text: &[u8], out: &mut Output<'_>) -> Result<(), Error> {
        let mut measured_len = 0;
        let mut first = Distance::default();
        for Counted { item, count, offset } in self.counts.drain() {
            if let Some(offset) = offset {
                first = advance(first, &text[measured_len..offset]);
                measured_len = offset;
            }
            out.put(&Record::Found { item, count, first }.to_bytes())?;
        }
        Ok(())
    }
}

impl Stage for CountStage {
    fn transform(&mut self, chunk: Chunk<'_>, out: &mut Output<'_>) -> Result<usize, Error> {
        let backend = chunk.backend;
        let text = &chunk.bytes[..chunk.bytes.len() - tag::cut_len(chunk.bytes)];
        assert!(u32::try_from(text.len()).is_ok(), "a chunk is at most a buffer");
        for (index, block) in text.chunks(Offsets::BLOCK).enumerate() {
            let starts = self.offsets.find(backend, &self.plan.starts, block);
            backend.enable(
                #[inline(always)]
                || self.counts.add(text, index * Offsets::BLOCK, starts),
            );
        }
        self.write_items(text, out)?;
        let LineEndBytes { lf, cr, crlf } = kernels::count_line_ends(backend, text);
        let end = Distance { lines: lf as u32, columns: last_line_width(text) };
        out.put(&Record::ChunkEnd { end, crs: cr as u32, crlfs: crlf as u32 }.to_bytes())?;
        Ok(text.len())
    }

    fn reset(&mut self) {
        self.counts = Counts::new();
    }

    /// The copy knows of no item, so it only says more places than are needed.
    fn fork(&self) -> Option<Box<dyn Stage>> {
        Some(Arc::clone(&self.plan).start())
    }
}

/// The place after `text`, which starts at `start`.
fn advance(start: Distance, text: &[u8]) -> Distance {
    let lines = bytecount::count(text, b'\n') as u32;
    let columns_before = if lines == 0 { start.columns } else { 0 };
    Distance { lines: start.lines + lines, columns: columns_before + last_line_width(text) }
}

/// The columns after the last LF. A tag takes one, as its invalid byte does.
fn last_line_width(text: &[u8]) -> u32 {
    let line = &text[memrchr(b'\n', text).map_or(0, |lf| lf + 1)..];
    let tags = bytecount::count(line, tag::START);
    (line.len() - tags * (tag::LEN - 1)) as u32
}
