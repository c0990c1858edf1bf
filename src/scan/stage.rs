//! The stage that reads decoded text, and writes [`Record`]s of what each chunk holds.

use std::sync::Arc;

use memchr::{memmem, memrchr};

use super::{
    counts::{Counted, Counts, Picker},
    damage::{self, DamageFinder, write_lines},
    json::{self, Escapes, JsonView},
    misreading,
    record::{Distance, LineKind, Quotation, Record, Scope, Sighting, last_line_width},
};
use crate::{
    decode::tag,
    engine::line_ends::MAX_CRS,
    kernels::{self, Backend, LineEndBytes},
    stream::{Chunk, Cost, Cuts, Error, Fence, Output, Plan, Properties, Stage, keep_last},
    unicode::{normal::Form, special, utf8},
};

#[derive(Clone, Copy)]
pub(super) struct CountPlan {
    /// Whether printable ASCII, tab, LF and CR are counted too.
    pub(super) counts_all: bool,
    pub(super) is_json: bool,
}

impl Plan for CountPlan {
    fn start(self: Arc<Self>) -> Box<dyn Stage> {
        let counts = CountStage::new(self.counts_all);
        if self.is_json { Box::new(JsonStage::new(counts)) } else { Box::new(counts) }
    }

    fn properties(&self) -> Properties {
        // One garbled character gives the most: its counts, its lines and its example.
        let max_growth = 6 * Record::LEN;
        let held_for_damage = match self.is_json {
            true => json::MAX_SHRINK * damage::MAX_HELD + json::MAX_ESCAPE_LEN,
            false => damage::MAX_HELD,
        };
        Properties {
            max_held: held_for_damage + MAX_CRS.max(tag::LEN - 1),
            cuts: Cuts::BetweenChars,
            ..Properties::new(max_growth, Cost::Medium)
        }
    }

    fn fence(&self, byte: u8) -> Option<Fence> {
        (byte == b'\n').then_some(Fence::OutputEndUnknown)
    }
}

struct CountStage {
    counts_all: bool,
    picker: Picker,
    damage: DamageFinder,
    counts: Counts,
    accents: AccentCheck,
    is_line_beyond_ascii: bool,
    has_line_lone_surrogate: bool,
    /// How many different ones each scope has had.
    chars_beyond_ascii: [usize; Scope::ALL.len()],
}

impl CountStage {
    fn new(counts_all: bool) -> CountStage {
        let is_plain = |byte| matches!(byte, b' '..=b'~' | b'\t' | b'\n' | b'\r');
        CountStage {
            counts_all,
            picker: Picker::new(|byte| !counts_all && is_plain(byte)),
            damage: DamageFinder::default(),
            counts: Counts::new(),
            accents: AccentCheck::default(),
            is_line_beyond_ascii: false,
            has_line_lone_surrogate: false,
            chars_beyond_ascii: [0; _],
        }
    }

    /// Writes the records of `text`, whose damage has been found.
    fn write_records(
        &mut self,
        backend: Backend,
        text: &mut [u8],
        escapes: Escapes<'_>,
        out: &mut Output<'_>,
    ) -> Result<(), Error> {
        if may_be_code_page(&self.chars_beyond_ascii) {
            let count =
                kernels::count_lines_beyond_ascii(backend, text, &mut self.is_line_beyond_ascii)
                    as u32;
            Record::Lines { kind: LineKind::BeyondAscii, count, first: Distance::default() }
                .write(out)?;
        }
        if escapes.has_lone_surrogates() || self.has_line_lone_surrogate {
            let (places, is_counted) =
                (escapes.lone_surrogates(text.len()), &mut self.has_line_lone_surrogate);
            write_lines(LineKind::WithLoneSurrogates, text, escapes, places, is_counted, out)?;
        }
        if self.damage.is_absent() {
            self.write_items(backend, Scope::SoundChunk, text, escapes, out)?;
        } else {
            self.write_items(backend, Scope::DamagedChunk, text, escapes, out)?;
            self.damage.blank_out(text);
            self.write_items(backend, Scope::OutsideDamage, text, escapes, out)?;
        }
        self.accents.move_past(text);
        let LineEndBytes { lf, cr, crlf } = kernels::count_line_ends(backend, text);
        if cr > crlf && crlf > 0 {
            long_line_ends(text).write(out)?;
        }
        let end =
            escapes.in_input(Distance { lines: lf as u32, columns: last_line_width(text) }, text);
        Record::ChunkEnd { end, crs: cr as u32, crlfs: crlf as u32 }.write(out)
    }

    /// Writes a record for each item of `text`. They come in the order of their first places, so
    /// the search for those never goes back.
    fn write_items(
        &mut self,
        backend: Backend,
        scope: Scope,
        text: &[u8],
        escapes: Escapes<'_>,
        out: &mut Output<'_>,
    ) -> Result<(), Error> {
        let mut rest = text;
        while !rest.is_empty() {
            let block = without_cut_tag(utf8::whole_prefix(rest, Picker::BLOCK));
            self.picker.count(backend, block, &mut self.counts);
            rest = &rest[block.len()..];
        }
        let mut offset = 0;
        let (mut place, mut first) = (Distance::default(), Distance::default());
        let mut checks_accents = scope != Scope::DamagedChunk;
        for Counted { item, count, is_known } in self.counts.drain(scope) {
            if !is_known {
                let rest = &text[offset..];
                let gap = memmem::find(rest, item.spelling().as_bytes()).expect("it is there");
                place = place.after(&rest[..gap]);
                offset += gap;
                first = escapes.in_input(place, &text[..offset]);
            }
            Record::Found { scope, item, count, first }.write(out)?;
            if !is_known
                && scope != Scope::OutsideDamage
                && may_be_code_page(&self.chars_beyond_ascii)
                && item.as_char().is_some_and(|it| !it.is_ascii())
            {
                self.chars_beyond_ascii[scope as usize] += 1;
                Record::write_quotation(Quotation::Word, misreading::word_at(text, offset), out)?;
            }
            if let Some(accent) = item.as_char().filter(|&c| special::is_loose_part(c))
                && checks_accents
                && self.accents.is_composable(accent, count, text)
            {
                checks_accents = false;
                Record::Sighted(Sighting::ComposableAccent).write(out)?;
            }
        }
        Ok(())
    }
}

impl CountStage {
    /// Writes the records of as much of `chunk` as is ready, and returns that length. Its damage is
    /// looked for in `stand_in`, if there is one.
    fn count(
        &mut self,
        chunk: Chunk<'_>,
        stand_in: Option<&[u8]>,
        escapes: Escapes<'_>,
        out: &mut Output<'_>,
    ) -> Result<usize, Error> {
        let (backend, may_continue) = (chunk.backend, chunk.may_continue());
        let open_crs = if may_continue { crs_ending(chunk.bytes) } else { 0 };
        let text = without_cut_tag(&chunk.bytes[..chunk.bytes.len() - open_crs]);
        assert!(u32::try_from(text.len()).is_ok(), "a chunk is at most a buffer");
        let end = text.len();
        let lines_len =
            if may_continue { memrchr(b'\n', text).map_or(0, |lf| lf + 1) } else { end };
        let (lines, rest) = chunk.bytes[..end].split_at_mut(lines_len);
        if !lines.is_empty() {
            let judged = stand_in.map_or(&*lines, |text| &text[..lines_len]);
            self.damage.find_in_lines(backend, judged, escapes, out)?;
            self.write_records(backend, lines, escapes, out)?;
        }
        // Of a long line, only the search for damage can say how much is ready.
        let (judged, escapes) =
            (stand_in.map_or(&*rest, |text| &text[lines_len..end]), escapes.skip(lines_len));
        let pieces_len = self.damage.find(backend, judged, escapes, true, out)?;
        if pieces_len > 0 {
            self.write_records(backend, &mut rest[..pieces_len], escapes, out)?;
        }
        Ok(lines_len + pieces_len)
    }
}

impl Stage for CountStage {
    fn transform(&mut self, chunk: Chunk<'_>, out: &mut Output<'_>) -> Result<usize, Error> {
        self.count(chunk, None, Escapes::default(), out)
    }

    fn reset(&mut self) {
        self.counts.clear();
        (self.damage, self.accents, self.chars_beyond_ascii) = Default::default();
        (self.is_line_beyond_ascii, self.has_line_lone_surrogate) = (false, false);
    }

    fn resume_after(&mut self, fence: u8) {
        self.accents.move_past(&[fence]);
        self.damage.start_line();
        (self.is_line_beyond_ascii, self.has_line_lone_surrogate) = (false, false);
    }

    /// The copy knows of no item, so it only says more places than are needed.
    fn fork(&self) -> Option<Box<dyn Stage>> {
        Some(Box::new(CountStage::new(self.counts_all)))
    }
}

/// Counts in the view of each chunk of JSON.
struct JsonStage {
    counts: CountStage,
    view: JsonView,
}

impl JsonStage {
    fn new(counts: CountStage) -> JsonStage {
        JsonStage { counts, view: JsonView::default() }
    }
}

impl Stage for JsonStage {
    fn transform(&mut self, chunk: Chunk<'_>, out: &mut Output<'_>) -> Result<usize, Error> {
        if !chunk.bytes.is_ascii() {
            Record::Sighted(Sighting::UnescapedBeyondAscii).write(out)?;
        }
        self.view.fill(chunk.bytes, chunk.may_continue());
        let JsonView { text, by_strings, decoded, .. } = &mut self.view;
        let viewed = Chunk { bytes: text, locator: chunk.locator, ..chunk };
        let len = self.counts.count(viewed, Some(by_strings), decoded.escapes(), out)?;
        Ok(self.view.consume(len, chunk.bytes))
    }

    fn reset(&mut self) {
        self.counts.reset();
        self.view = JsonView::default();
    }

    fn resume_after(&mut self, fence: u8) {
        self.counts.resume_after(fence);
        self.view.starts_in_escape = false;
    }

    fn fork(&self) -> Option<Box<dyn Stage>> {
        Some(Box::new(JsonStage::new(CountStage::new(self.counts.counts_all))))
    }
}

/// If not, the text is no misread code page, and the work for that can be spared.
fn may_be_code_page(chars_beyond_ascii: &[usize]) -> bool {
    chars_beyond_ascii.iter().all(|&count| count <= misreading::MAX_CHARS)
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
    /// Whether NFC would change `accent` at any of its `count` places in `chunk`.
    fn is_composable(&mut self, accent: char, count: u32, chunk: &[u8]) -> bool {
        let mut spelling = [0; 4];
        let spelling = accent.encode_utf8(&mut spelling).as_bytes();
        memmem::find_iter(chunk, spelling).take(count as usize).any(|at| {
            self.context.clone_from(&self.earlier);
            keep_last(&mut self.context, &chunk[..at], CONTEXT_LEN);
            // Nothing before an ASCII character counts, so that an LF can be a fence.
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
