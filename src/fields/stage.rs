//! The plan that runs a filter on fields, whatever their format.
//!
//! Each block of input joins a window. A reader finds the fields in it, and a writer filters and
//! writes them. What is left in the window is the start of one field.

use std::{ops::Range, sync::Arc};

use super::{
    batch::FieldFilter,
    csv::CsvReader,
    field::{BLOCK, Fault, Field, MAX_FIELD_LEN, Progress, Reader, Window},
    json::{self, paths::Paths, rules::JsonRules},
    settings::{Fields, Format},
    writer::{FieldWriter, Located},
};
use crate::stream::{
    Chunk, Cost, DataErrorKind, Error, Fence, Filter, Output, Plan, Problem, Properties, Stage,
};

/// The filter that runs `filter` on `fields`. The rules are ignored outside JSON.
pub(crate) fn filter_fields(filter: FieldFilter, fields: &Fields, rules: JsonRules) -> Filter {
    let paths = Arc::new(Paths::new(&fields.names));
    Filter::new(FieldPlan { filter: Arc::new(filter), fields: fields.clone(), paths, rules })
}

/// The remedy of taking an input as plain text.
pub(crate) enum ReadAsText {}

struct FieldPlan {
    filter: Arc<FieldFilter>,
    fields: Fields,
    paths: Arc<Paths>,
    rules: JsonRules,
}

impl FieldPlan {
    fn reader(&self) -> Box<dyn Reader> {
        match self.fields.format {
            Format::Csv | Format::Tsv => Box::new(CsvReader::new(&self.fields)),
            Format::Json => json::reader(&self.paths, &self.rules),
        }
    }

    fn has_gaps(&self) -> bool {
        self.fields.format == Format::Json && self.fields.names.is_empty()
    }
}

impl Plan for FieldPlan {
    fn start(self: Arc<Self>) -> Box<dyn Stage> {
        let reader = self.reader();
        Box::new(FieldStage::new(self, reader))
    }

    fn properties(&self) -> Properties {
        let plans = self.filter.filter.plans.iter().map(|plan| plan.properties());
        let growth = plans.map(|inner| inner.max_growth).fold(1, usize::saturating_mul);
        Properties {
            wants_source_ends: true,
            counts_own_lines: true,
            guesses_fences: true,
            // Its own buffers, and those of a thread that guesses, count as three more.
            stage_count: 3 + self.filter.filter.plans.len(),
            ..Properties::new(growth.saturating_mul(r"\u001f".len()), Cost::Heavy)
        }
    }

    fn fence(&self, byte: u8) -> Option<Fence> {
        let is_fence = byte == b'\n' && (!self.has_gaps() || self.filter.works_by_lines());
        let fence = if self.filter.counts { Fence::OutputEndUnknown } else { Fence::giving(b"\n") };
        is_fence.then_some(fence)
    }
}

struct FieldStage {
    plan: Arc<FieldPlan>,
    reader: Box<dyn Reader>,
    window: Vec<u8>,
    fields: Vec<Field>,
    /// It is made for the first field, when the back end is known.
    writer: Option<FieldWriter>,
    /// Whether the writer knows the syntax of the current source.
    knows_syntax: bool,
}

impl FieldStage {
    fn new(plan: Arc<FieldPlan>, reader: Box<dyn Reader>) -> FieldStage {
        let (window, fields) = (Vec::new(), Vec::new());
        FieldStage { plan, reader, window, fields, writer: None, knows_syntax: false }
    }

    /// How many more bytes the window may take. They have room for the byte after a field.
    fn room(&self) -> usize {
        let quotes_len = if self.window.starts_with(b"\"") { 2 } else { 0 };
        MAX_FIELD_LEN + quotes_len + 1 - self.window.len()
    }

    /// Writes what the reader can finish in one call, and returns whether it needs another.
    fn advance(
        &mut self,
        is_last: bool,
        chunk: &mut Chunk<'_>,
        out: &mut Output<'_>,
    ) -> Result<bool, Error> {
        let FieldStage { plan, reader, window, fields, .. } = self;
        fields.clear();
        let Progress { finished, fault, has_more } =
            reader.read(Window { bytes: window, is_last, backend: chunk.backend }, fields);
        let mut text = Located::new(&window[..finished], chunk.locator);
        if fields.is_empty() {
            plan.filter.copy_unless_counting(text.bytes, out)?;
        } else {
            let new =
                || FieldWriter::new(Arc::clone(&plan.filter), plan.rules.clone(), chunk.backend);
            let writer = self.writer.get_or_insert_with(new);
            if !std::mem::replace(&mut self.knows_syntax, true) {
                writer.set_syntax(&**reader);
            }
            writer.write(&mut text, fields, &**reader, out)?;
        }
        text.bytes = window;
        if let Some(Fault { offset, problem }) = fault {
            return Err(problem.at(text.position(offset)).into());
        }
        text.position(finished);
        window.drain(..finished);
        if self.room() == 0 {
            return Err(too_long().at(chunk.locator.position()).into());
        }
        Ok(has_more)
    }
}

impl Stage for FieldStage {
    fn transform(&mut self, mut chunk: Chunk<'_>, out: &mut Output<'_>) -> Result<usize, Error> {
        let mut at = 0;
        while at < chunk.bytes.len() {
            let end = chunk.bytes.len().min(at + BLOCK.min(self.room()));
            self.window.extend_from_slice(&chunk.bytes[at..end]);
            while self.advance(false, &mut chunk, out)? {}
            at = end;
        }
        if chunk.end.is_some() {
            while self.advance(true, &mut chunk, out)? {}
            self.reset();
        }
        Ok(at)
    }

    fn reset(&mut self) {
        self.reader = self.plan.reader();
        self.window.clear();
        self.knows_syntax = false;
        self.writer.iter_mut().for_each(FieldWriter::forget_gap);
    }

    fn needs_positions(&self) -> bool {
        true
    }

    fn fork(&self) -> Option<Box<dyn Stage>> {
        Some(Box::new(FieldStage::new(Arc::clone(&self.plan), self.reader.fork()?)))
    }

    fn resume_after(&mut self, _fence: u8) {
        self.writer.iter_mut().for_each(FieldWriter::forget_gap);
    }

    fn is_at_fence(&self) -> bool {
        self.window.is_empty() && self.reader.is_between_records()
    }

    fn likely_body(&self, part: &[u8]) -> Option<Range<usize>> {
        self.reader.likely_records(part)
    }
}

fn too_long() -> Problem {
    let message = "this field is longer than 64 MiB; its closing quote may be missing";
    Problem::new(DataErrorKind::Limit, message).with_remedy::<ReadAsText>()
}
