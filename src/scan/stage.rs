//! The stage that reads decoded text, and writes [`Record`]s of what each chunk holds.

use std::sync::Arc;

use memchr::{memmem, memrchr};

use super::{
    counts::{Counted, Counts, Picker},
    record::{Distance, Record},
};
use crate::{
    decode::tag,
    engine::line_ends::MAX_CRS,
    kernels::{self, LineEndBytes},
    stream::{Chunk, Cost, Cuts, Error, Fence, Output, Plan, Properties, Stage, keep_last},
    unicode::{normal::Form, special, utf8},
};

pub(super) struct CountPlan {
    /// Whether printable ASCII, tab, LF and CR are counted too.
    pub(super) counts_all: bool,
}

impl Plan for CountPlan {
    fn start(self: Arc<Self>) -> Box<dyn Stage> {
        Box::new(CountStage::new(self.counts_all))
    }

    fn properties(&self) -> Properties {
        // A chunk of one byte gives a record for that, and one for its end. Longer ones give less.
        let max_growth = 2 * Record::LEN;
        Properties {
            max_held: MAX_CRS.max(tag::LEN - 1),
            cuts: Cuts::BetweenChars,
            ..Properties::new(max_growth, Cost::Medium)
        }
    }

    fn fence(&self, byte: u8) -> Option<Fence> {
        (byte.is_ascii() && byte != b'\r').then_some(Fence::OutputEndUnknown)
    }
}

struct CountStage {
    counts_all: bool,
    picker: Picker,
    counts: Counts,
    accents: AccentCheck,
}

impl CountStage {
    fn new(counts_all: bool) -> CountStage {
        let is_plain = |byte| matches!(byte, b' '..=b'~' | b'\t' | b'\n' | b'\r');
        CountStage {
            counts_all,
            picker: Picker::new(|byte| !counts_all && is_plain(byte)),
            counts: Counts::new(),
            accents: AccentCheck::default(),
        }
    }

    /// Writes a record for each item that has been counted in `text`. They come in the order of
    /// their first places, so the search for those never goes back.
    fn write_items(&mut self, text: &[u8], out: &mut Output<'_>) -> Result<(), Error> {
        let mut rest = text;
        let mut first = Distance::default();
        let mut has_composable_accent = false;
        for Counted { item, count, is_known } in self.counts.drain() {
            if !is_known {
                let offset = memmem::find(rest, item.spelling().as_bytes()).expect("it is there");
                first = advance(first, &rest[..offset]);
                rest = &rest[offset..];
            }
            out.put(&Record::Found { item, count, first }.to_bytes())?;
            if let Some(accent) = item.as_char().filter(|&c| special::is_loose_part(c))
                && !has_composable_accent
                && self.accents.is_composable(accent, text)
            {
                has_composable_accent = true;
                out.put(&Record::ComposableAccent.to_bytes())?;
            }
        }
        self.accents.move_past(text);
        Ok(())
    }
}

impl Stage for CountStage {
    fn transform(&mut self, chunk: Chunk<'_>, out: &mut Output<'_>) -> Result<usize, Error> {
        let backend = chunk.backend;
        let open_crs = if chunk.may_continue() { crs_ending(chunk.bytes) } else { 0 };
        let text = without_cut_tag(&chunk.bytes[..chunk.bytes.len() - open_crs]);
        assert!(u32::try_from(text.len()).is_ok(), "a chunk is at most a buffer");
        let mut rest = text;
        while !rest.is_empty() {
            let block = without_cut_tag(utf8::whole_prefix(rest, Picker::BLOCK));
            self.picker.count(backend, block, &mut self.counts);
            rest = &rest[block.len()..];
        }
        self.write_items(text, out)?;
        let LineEndBytes { lf, cr, crlf } = kernels::count_line_ends(backend, text);
        if cr > crlf && crlf > 0 {
            out.put(&long_line_ends(text).to_bytes())?;
        }
        let end = Distance { lines: lf as u32, columns: last_line_width(text) };
        out.put(&Record::ChunkEnd { end, crs: cr as u32, crlfs: crlf as u32 }.to_bytes())?;
        Ok(text.len())
    }

    fn reset(&mut self) {
        self.counts = Counts::new();
        self.accents = AccentCheck::default();
    }

    fn resume_after(&mut self, fence: u8) {
        self.accents.move_past(&[fence]);
    }

    /// The copy knows of no item, so it only says more places than are needed.
    fn fork(&self) -> Option<Box<dyn Stage>> {
        Some(Box::new(CountStage::new(self.counts_all)))
    }
}

/// The CRs at the end of `text` that would be one line end with an LF after them.
fn crs_ending(text: &[u8]) -> usize {
    text.iter().rev().take(MAX_CRS).take_while(|&&byte| byte == b'\r').count()
}

fn long_line_ends(text: &[u8]) -> Record {
    let (mut extra_crs, mut max_extra_crs) = (0, 0);
    for start in memmem::find_iter(text, b"\r\r\n") {
        let extra = crs_ending(&text[..start + 2]) as u32 - 1;
        extra_crs += extra;
        max_extra_crs = extra.max(max_extra_crs);
    }
    Record::LongLineEnds { extra_crs, max_extra_crs }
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

/// How many bytes before an accent are looked at. They have room for a letter and a few other
/// accents.
const CONTEXT_LEN: usize = 16;

/// Finds out whether NFC would change an accent that follows its letter. Many do stay, such as the
/// stress marks of Russian and some tones of Yoruba.
#[derive(Default)]
struct AccentCheck {
    /// The end of the earlier chunks.
    earlier: Vec<u8>,
    context: Vec<u8>,
}

impl AccentCheck {
    /// Whether NFC would change `accent` at any of its places in `chunk`.
    fn is_composable(&mut self, accent: char, chunk: &[u8]) -> bool {
        let mut spelling = [0; 4];
        let spelling = accent.encode_utf8(&mut spelling).as_bytes();
        memmem::find_iter(chunk, spelling).any(|at| {
            self.context.clone_from(&self.earlier);
            keep_last(&mut self.context, &chunk[..at], CONTEXT_LEN);
            // Nothing before an ASCII character counts, so that any of those can be a fence.
            let start = self.context.iter().rposition(u8::is_ascii).unwrap_or(0);
            self.context.extend_from_slice(spelling);
            let text = self.context[start..].utf8_chunks().last().map_or("", |last| last.valid());
            let before = &text[..text.len() - spelling.len()];
            !Form::Composed.is_normal(text) && Form::Composed.is_normal(before)
        })
    }

    fn move_past(&mut self, chunk: &[u8]) {
        keep_last(&mut self.earlier, chunk, CONTEXT_LEN);
    }
}
