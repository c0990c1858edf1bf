//! Filtering the fields of a window, and writing them with what stands around them.
//!
//! Their texts are *gathered* into a batch, which is filtered in one call. Then the results are
//! *scattered*: the window is copied, with each result in the place of its field.

use std::{ops::Range, sync::Arc};

use super::{
    batch::{Batch, FieldFilter, SHORT_PIECE, push_copy},
    csv::quoting,
    field::{BLOCK, Field, MAX_FIELD_LEN, Reader, Spelling},
    json::{self, rules::JsonRules, strings::StringWriter},
};
use crate::{
    kernels::{Advance, Backend, Splicer},
    stream::{
        DataErrorKind, End, Error, Locator, Output, Position, Problem, chain::Chain, stage::Sink,
    },
};

/// Upper case and NFD may make a text three times as long.
const MAX_RESULT_LEN: usize = 4 * MAX_FIELD_LEN;

/// The start of the window, whose lines are counted only once.
pub(super) struct Located<'a> {
    pub(super) bytes: &'a [u8],
    /// The offset at which the locator stands.
    counted: usize,
    locator: &'a mut Locator,
}

impl<'a> Located<'a> {
    pub(super) fn new(bytes: &'a [u8], locator: &'a mut Locator) -> Located<'a> {
        Located { bytes, counted: 0, locator }
    }

    /// No later call may ask for an earlier `offset`.
    pub(super) fn position(&mut self, offset: usize) -> Position {
        let passed = &self.bytes[self.counted..offset];
        self.locator.advance_decoded(passed.len(), passed);
        self.counted = offset;
        self.locator.position()
    }
}

pub(super) struct FieldWriter {
    filter: Arc<FieldFilter>,
    rules: JsonRules,
    backend: Backend,
    batch: Batch,
    /// The number of pieces of each field that is not verbatim.
    piece_counts: Vec<usize>,
    strings: StringWriter,
    /// A gap may be endless, so one that goes past its window has a chain of its own.
    gap_chain: Option<Chain>,
    gap_copy: Vec<u8>,
    /// Where the gap starts that is open.
    gap_start: Option<Position>,
}

/// The output that is asked for at a time, and the gap that is copied without a call.
const ROOM: usize = 16 * 1024;
const SHORT_GAP: usize = 64;

impl FieldWriter {
    pub(super) fn new(filter: Arc<FieldFilter>, rules: JsonRules, backend: Backend) -> FieldWriter {
        FieldWriter {
            batch: Batch::new(Arc::clone(&filter), backend),
            filter,
            rules,
            backend,
            piece_counts: Vec::new(),
            strings: StringWriter::default(),
            gap_chain: None,
            gap_copy: Vec::new(),
            gap_start: None,
        }
    }

    /// Gets ready for a source, whose delimiter may be its own.
    pub(super) fn set_syntax(&mut self, reader: &dyn Reader) {
        self.batch.set_syntax(|byte| reader.is_syntax(byte));
    }

    pub(super) fn forget_gap(&mut self) {
        self.gap_start = None;
        self.gap_chain.iter_mut().for_each(Chain::reset);
    }

    /// Writes all of `text`, which has at least one field.
    pub(super) fn write(
        &mut self,
        text: &mut Located<'_>,
        fields: &[Field],
        reader: &dyn Reader,
        out: &mut Output<'_>,
    ) -> Result<(), Error> {
        let is_first_apart = self.gap_start.is_some() || fields[0].span().len() > BLOCK;
        let (first, rest) = fields.split_at(usize::from(is_first_apart));
        let is_last_apart = rest.last().is_some_and(|last| last.spelling == Spelling::OpenGap);
        let (middle, last) = rest.split_at(rest.len() - usize::from(is_last_apart));
        let mut written = 0;
        for (fields, may_join) in [(first, false), (middle, middle.len() > 1), (last, false)] {
            if may_join && self.write_together(text.bytes, written, fields, reader, out)? {
                written = fields[fields.len() - 1].span().end;
                continue;
            }
            for &field in fields {
                self.filter.copy_unless_counting(&text.bytes[written..field.span().start], out)?;
                self.write_alone(text, field, reader, out)?;
                written = field.span().end;
            }
        }
        self.filter.copy_unless_counting(&text.bytes[written..], out)
    }

    /// Writes `text` from the offset `start` to the end of the last field. If the fields cannot be
    /// filtered in one call, or if one of them may be at fault, this writes nothing and says so.
    fn write_together(
        &mut self,
        text: &[u8],
        start: usize,
        fields: &[Field],
        reader: &dyn Reader,
        out: &mut Output<'_>,
    ) -> Result<bool, Error> {
        let is_spelling_kept = self.gather(text, fields);
        if !self.batch.filter_together() {
            return Ok(false);
        }
        if self.filter.counts {
            out.forward(self.batch.counts())?;
        } else if is_spelling_kept && self.batch.is_unchanged() {
            out.put_all(&text[start..fields[fields.len() - 1].span().end])?;
        } else if fields[0].spelling == Spelling::TabSeparated && self.batch.has_syntax() {
            return Ok(false);
        } else {
            self.scatter(text, start, fields, reader, out)?;
        }
        Ok(true)
    }

    /// Puts the texts of `fields` into the batch. Returns whether each field keeps its bytes if its
    /// text stays the same.
    fn gather(&mut self, text: &[u8], fields: &[Field]) -> bool {
        let len = fields[fields.len() - 1].span().end - fields[0].span().start;
        // A malformed field of CSV has a part of its text twice.
        let mut gatherer = self.batch.start(2 * (len + fields.len()));
        let (rules, counts) = (&self.rules, self.filter.counts);
        self.piece_counts.clear();
        let mut is_spelling_kept = true;
        let mut rest = fields;
        while let [field, later @ ..] = self.backend.enable(
            #[inline(always)]
            || gatherer.add_verbatim(text, rest),
        ) {
            self.piece_counts.push(match field.spelling {
                Spelling::WithInnerQuotes => {
                    quoting::gather(&text[field.span()], !counts, &mut gatherer)
                }
                Spelling::StringWithEscapes => {
                    is_spelling_kept &= rules.keeps_escapes();
                    json::strings::gather(text, field.span(), rules, &mut gatherer)
                }
                Spelling::Literal => {
                    is_spelling_kept &=
                        rules.result_of_literal(&text[field.span()]) == &text[field.span()];
                    0
                }
                _ => {
                    gatherer.copy(text, field.span());
                    gatherer.end_piece();
                    1
                }
            });
            rest = later;
        }
        is_spelling_kept
    }

    fn scatter(
        &mut self,
        text: &[u8],
        start: usize,
        fields: &[Field],
        reader: &dyn Reader,
        out: &mut Output<'_>,
    ) -> Result<(), Error> {
        let (mut rest, mut read, mut piece) = (fields, start, 0);
        let mut others = 0;
        loop {
            let room = out.room(ROOM)?;
            let (count, done) = self.backend.enable(
                #[inline(always)]
                || self.scatter_verbatim(text, read, rest, piece, room),
            );
            out.commit(done.written);
            let [field, later @ ..] = &rest[count..] else { return Ok(()) };
            let is_verbatim = field.spelling.is_verbatim();
            let piece_count = if is_verbatim { 1 } else { self.piece_counts[others] };
            others += usize::from(!is_verbatim);
            let pieces = piece + count..piece + count + piece_count;
            out.put_all(&text[done.read..field.span().start])?;
            (rest, read, piece) = (later, field.span().end, pieces.end);
            self.respell(text, *field, pieces, reader, out)?;
        }
    }

    /// Writes `text` from the offset `read` on, for as long as each result can stand in the place
    /// of its field as it is, and fits the `room`. Returns the number of those fields.
    #[inline(always)]
    fn scatter_verbatim(
        &self,
        text: &[u8],
        read: usize,
        fields: &[Field],
        first_piece: usize,
        room: &mut [u8],
    ) -> (usize, Advance) {
        let mut splicer = Splicer::<SHORT_GAP>::new(text, room, Advance { read, written: 0 });
        let mut count = 0;
        for (field, (result, len, holds)) in fields.iter().zip(self.batch.results_from(first_piece))
        {
            let span = field.span();
            if !field.spelling.can_hold(holds)
                || !splicer.has_room(span.start - splicer.done().read + len)
            {
                break;
            }
            splicer.copy_gap(span.start);
            splicer.replace_by_up_to::<SHORT_PIECE>(span.len(), result, len);
            count += 1;
        }
        (count, splicer.done())
    }

    /// Writes the result of a field, whose `pieces` are in the batch.
    fn respell(
        &mut self,
        text: &[u8],
        field: Field,
        pieces: Range<usize>,
        reader: &dyn Reader,
        out: &mut Output<'_>,
    ) -> Result<(), Error> {
        let (bytes, rules) = (&text[field.span()], &self.rules);
        let only_piece = || self.batch.piece(pieces.start);
        let all_pieces = pieces.clone().map(|index| self.batch.piece(index));
        let is_syntax = |byte| reader.is_syntax(byte);
        match field.spelling {
            Spelling::TabSeparated | Spelling::Gap | Spelling::OpenGap => {
                out.put_all(only_piece().result)
            }
            Spelling::Unquoted => quoting::write_unquoted(only_piece(), is_syntax, out),
            Spelling::Quoted => quoting::write_inside_quotes(only_piece().result, out),
            Spelling::WithInnerQuotes => quoting::write_whole(bytes, all_pieces, is_syntax, out),
            Spelling::String | Spelling::StringWithEscapes => {
                self.strings.write(bytes, all_pieces, rules, out)
            }
            Spelling::Number => self.strings.write_number(only_piece(), rules, out),
            Spelling::Literal => out.put_all(rules.result_of_literal(bytes)),
        }
    }

    /// Filters one field in calls of its own, so that a fault is known to be in it.
    fn write_alone(
        &mut self,
        text: &mut Located<'_>,
        field: Field,
        reader: &dyn Reader,
        out: &mut Output<'_>,
    ) -> Result<(), Error> {
        if matches!(field.spelling, Spelling::Gap | Spelling::OpenGap) {
            return self.write_gap(text, field, out);
        }
        self.gather(text.bytes, &[field]);
        let problem = match self.batch.filter_apart(MAX_RESULT_LEN) {
            Err(Error::Data(mut fault)) => {
                let start = text.position(field.span().start);
                let is_traced = field.spelling.is_verbatim();
                fault.position = if is_traced { start.advanced_by(fault.position) } else { start };
                return Err(fault.into());
            }
            Err(_) => {
                Problem::new(DataErrorKind::Limit, "this field would become longer than 256 MiB")
            }
            Ok(()) if self.filter.counts => return out.forward(self.batch.counts()),
            Ok(()) => match quoting::problem_in_tsv(field, &self.batch) {
                Some(problem) => problem,
                None => {
                    let pieces = 0..self.piece_counts.first().copied().unwrap_or(1);
                    return self.respell(text.bytes, field, pieces, reader, out);
                }
            },
        };
        Err(problem.at(text.position(field.span().start)).into())
    }

    fn write_gap(
        &mut self,
        text: &mut Located<'_>,
        gap: Field,
        out: &mut Output<'_>,
    ) -> Result<(), Error> {
        let start = *self.gap_start.get_or_insert_with(|| text.position(gap.span().start));
        let started = || self.filter.filter.clone().with_backend(self.backend).start();
        let chain = self.gap_chain.get_or_insert_with(started);
        let mut sink = WatchedOutput { out, has_failed: false };
        let mut result = push_copy(chain, &text.bytes[gap.span()], &mut self.gap_copy, &mut sink);
        if gap.spelling == Spelling::Gap {
            result = result.and_then(|()| chain.end(End::Stream, &mut sink));
            self.forget_gap();
        }
        if let Err(Error::Data(fault)) = &mut result
            && !sink.has_failed
        {
            fault.position = start.advanced_by(fault.position);
        }
        result
    }
}

/// Tells the faults of later stages, which have their places already, from those in a gap.
struct WatchedOutput<'a, 'o> {
    out: &'a mut Output<'o>,
    has_failed: bool,
}

impl Sink for WatchedOutput<'_, '_> {
    fn push(&mut self, bytes: &mut [u8]) -> Result<(), Error> {
        self.out.forward(bytes).inspect_err(|_| self.has_failed = true)
    }
}
