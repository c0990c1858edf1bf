//! The stage that reads decoded text, and writes [`Record`]s of what each chunk holds.

use std::sync::Arc;

use memchr::{memmem, memrchr};

use super::{
    counts::{Counted, Counts},
    picker::Picker,
    record::{Distance, Record},
};
use crate::{
    encoding::tag,
    kernels::{self, LineEndBytes},
    stream::{Chunk, Cost, Error, Fence, Output, Plan, Stage},
    unicode::utf8,
};

pub(super) struct CountPlan {
    /// Whether printable ASCII, tab, LF and CR are counted too.
    pub(super) counts_all: bool,
}

impl Plan for CountPlan {
    fn start(self: Arc<Self>) -> Box<dyn Stage> {
        Box::new(CountStage::new(self.counts_all))
    }

    /// A chunk of one byte gives a record for that, and one for its end.
    fn max_growth(&self) -> usize {
        2 * Record::LEN
    }

    fn cost(&self) -> Cost {
        Cost::Medium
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
    counts_all: bool,
    picker: Picker,
    counts: Counts,
}

impl CountStage {
    fn new(counts_all: bool) -> CountStage {
        let is_plain = |byte| matches!(byte, b' '..=b'~' | b'\t' | b'\n' | b'\r');
        CountStage {
            counts_all,
            picker: Picker::new(|byte| !counts_all && is_plain(byte)),
            counts: Counts::new(),
        }
    }

    /// Writes a record for each item that has been counted in `text`. They come in the order of
    /// their first places, so the search for those never goes back.
    fn write_items(&mut self, text: &[u8], out: &mut Output<'_>) -> Result<(), Error> {
        let mut rest = text;
        let mut first = Distance::default();
        for Counted { item, count, is_known } in self.counts.drain() {
            if !is_known {
                let offset = memmem::find(rest, item.spelling().as_bytes()).expect("it is there");
                first = advance(first, &rest[..offset]);
                rest = &rest[offset..];
            }
            out.put(&Record::Found { item, count, first }.to_bytes())?;
        }
        Ok(())
    }
}

impl Stage for CountStage {
    fn transform(&mut self, chunk: Chunk<'_>, out: &mut Output<'_>) -> Result<usize, Error> {
        let backend = chunk.backend;
        let text = without_cut_tag(chunk.bytes);
        assert!(u32::try_from(text.len()).is_ok(), "a chunk is at most a buffer");
        let mut rest = text;
        while !rest.is_empty() {
            let block = without_cut_tag(utf8::whole_prefix(rest, Picker::BLOCK));
            self.picker.count(backend, block, &mut self.counts);
            rest = &rest[block.len()..];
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
        Some(Box::new(CountStage::new(self.counts_all)))
    }
}

fn without_cut_tag(text: &[u8]) -> &[u8] {
    &text[..text.len() - tag::cut_len(text)]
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
