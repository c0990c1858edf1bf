//! Running a filter on many short texts in one call, as if each were an input of its own.
//!
//! A call costs as much as a few hundred bytes do. So the texts of a *batch* are joined by a
//! *separator*: a fence of the filter that it passes on as it is. If the output then has as many
//! separators as the input, the filter has made none, and they part its results.

use std::{hint::select_unpredictable, mem, ops::Range, slice, sync::Arc};

use memchr::memchr_iter;

use super::field::{Field, Holds};
use crate::{
    kernels::{Advance, Backend, ByteSet, Offsets, Splicer},
    stream::{
        End, Error, Fence, Filter, Output,
        chain::Chain,
        stage::{LimitedSink, Sink},
    },
};

/// The rarest come first. The steps that judge whole lines pass only the line ends.
const SEPARATORS: [u8; 4] = [0x1F, 0x1E, b'\r', b'\n'];

/// A filter that is to run on fields.
#[derive(Clone)]
pub(crate) struct FieldFilter {
    pub(super) filter: Filter,
    /// Whether its output is counts, which are all that is written.
    pub(super) counts: bool,
    /// Those of [`SEPARATORS`] that it can bear.
    separators: Vec<u8>,
}

impl FieldFilter {
    /// A filter whose results take the place of the fields.
    pub(crate) fn replacing(filter: Filter) -> FieldFilter {
        let passes = |&byte: &u8| {
            filter.plans.iter().all(|plan| {
                let alone = Filter::of_plans(slice::from_ref(plan));
                plan.fence(byte) == Some(Fence::OutputEndsWith(byte))
                    && alone.apply(&[byte]).is_ok_and(|output| output == [byte])
            })
        };
        let separators = SEPARATORS.into_iter().filter(passes).collect();
        FieldFilter { filter, counts: false, separators }
    }

    /// A filter that writes a record for each match of some keys.
    pub(crate) fn counting(filter: Filter, is_in_a_key: impl Fn(u8) -> bool) -> FieldFilter {
        let separators = SEPARATORS.into_iter().filter(|&byte| !is_in_a_key(byte)).collect();
        FieldFilter { filter, counts: true, separators }
    }

    /// Writes what stands outside the fields.
    pub(super) fn copy_unless_counting(
        &self,
        bytes: &[u8],
        out: &mut Output<'_>,
    ) -> Result<(), Error> {
        if self.counts { Ok(()) } else { out.put_all(bytes) }
    }

    /// Whether each line of a text may as well be an input of its own.
    pub(super) fn works_by_lines(&self) -> bool {
        self.separators.contains(&b'\n')
    }
}

/// Some texts, and their results. A text is a *piece*, and most fields are one.
pub(super) struct Batch {
    filter: Arc<FieldFilter>,
    chain: Chain,
    backend: Backend,
    /// It starts with the pieces, each followed by the separator.
    texts: Vec<u8>,
    /// The offset of the separator after each piece.
    text_ends: Vec<u32>,
    /// The filter may overwrite its input, so it gets a copy.
    copy: Vec<u8>,
    results: Vec<u8>,
    result_ends: Vec<ResultEnd>,
    /// The syntax of the format, and the separator.
    specials: ByteSet,
    is_separator_syntax: bool,
    offsets: Offsets,
}

#[derive(Clone, Copy)]
struct ResultEnd {
    /// The offset of the separator after a result.
    offset: u32,
    holds: Holds,
}

/// What a filter has made of one text.
#[derive(Clone, Copy)]
pub(super) struct Piece<'a> {
    pub(super) text: &'a [u8],
    pub(super) result: &'a [u8],
}

impl Piece<'_> {
    pub(super) fn has_changed(self) -> bool {
        self.text != self.result
    }
}

/// The most bytes of the results of one call. A table may make each byte thousands.
const MAX_BATCH_RESULTS: usize = 512 * 1024;

/// So many bytes are copied for a short piece, which needs no call.
pub(super) const SHORT_PIECE: usize = 32;

/// The bytes that a filter gets at a time.
const COPY_LEN: usize = 64 * 1024;

impl Batch {
    pub(super) fn new(filter: Arc<FieldFilter>, backend: Backend) -> Batch {
        Batch {
            chain: filter.filter.clone().with_backend(backend).start(),
            filter,
            backend,
            texts: Vec::new(),
            text_ends: Vec::new(),
            copy: Vec::new(),
            results: Vec::new(),
            result_ends: Vec::new(),
            specials: ByteSet::new(|_| true),
            is_separator_syntax: true,
            offsets: Offsets::default(),
        }
    }

    pub(super) fn set_syntax(&mut self, is_syntax: impl Fn(u8) -> bool) {
        let separator = self.filter.separators.first().copied();
        self.is_separator_syntax = separator.is_some_and(&is_syntax);
        self.specials = ByteSet::new(|byte| is_syntax(byte) || Some(byte) == separator);
    }

    /// Starts a batch whose pieces and separators have at most `max_len` bytes.
    pub(super) fn start(&mut self, max_len: usize) -> Gatherer<'_> {
        if self.texts.len() < max_len + SHORT_PIECE {
            self.texts = vec![0; (max_len + SHORT_PIECE).next_power_of_two()];
        }
        self.text_ends.clear();
        Gatherer {
            separator: self.filter.separators.first().copied().unwrap_or(0),
            texts: &mut self.texts,
            len: 0,
            ends: &mut self.text_ends,
        }
    }

    /// The bytes of all pieces and their separators.
    fn texts_len(&self) -> usize {
        self.text_ends.last().map_or(0, |&end| end as usize + 1)
    }

    /// Filters all pieces in one call, and returns whether their results could be told apart.
    /// After a fault they cannot.
    pub(super) fn filter_together(&mut self) -> bool {
        let Some(&separator) = self.filter.separators.first() else { return false };
        let texts = &self.texts[..self.texts_len()];
        self.results.clear();
        let mut sink = LimitedSink { bytes: &mut self.results, max_len: MAX_BATCH_RESULTS };
        if push_copy(&mut self.chain, texts, &mut self.copy, &mut sink).is_err() {
            self.chain.reset();
            return false;
        }
        self.filter.counts || self.split_results(separator)
    }

    fn split_results(&mut self, separator: u8) -> bool {
        self.result_ends.clear();
        let mut holds = Holds::NoSyntax;
        for (start, block) in (0..).step_by(Offsets::BLOCK).zip(self.results.chunks(Offsets::BLOCK))
        {
            let offsets = self.offsets.find(self.backend, &self.specials, block);
            let mut len = self.result_ends.len();
            self.result_ends.resize(len + offsets.len(), ResultEnd { offset: 0, holds });
            // There is no branch: each of them is written as an end, and only a separator is kept.
            let ends = &mut self.result_ends[..];
            for &offset in &*offsets {
                let byte = block[usize::from(offset)];
                ends[len] = ResultEnd { offset: start + u32::from(offset), holds };
                len += usize::from(byte == separator);
                let own = if byte == b'"' { Holds::Quote } else { Holds::SyntaxButNoQuote };
                holds = select_unpredictable(byte == separator, Holds::NoSyntax, holds.max(own));
            }
            self.result_ends.truncate(len);
        }
        self.result_ends.len() == self.text_ends.len() || self.join_results(separator)
    }

    /// The pieces may hold separators of their own, which have split their results too.
    fn join_results(&mut self, separator: u8) -> bool {
        let texts = &self.texts[..self.texts_len()];
        if bytecount::count(texts, separator) != self.result_ends.len() {
            return false;
        }
        let (mut joined, mut holds) = (0, Holds::NoSyntax);
        for (index, offset) in memchr_iter(separator, texts).enumerate() {
            let end = self.result_ends[index];
            holds = holds.max(end.holds);
            if offset == self.text_ends[joined] as usize {
                self.result_ends[joined] = ResultEnd { holds, ..end };
                (joined, holds) = (joined + 1, Holds::NoSyntax);
            } else if self.is_separator_syntax {
                holds = holds.max(Holds::SyntaxButNoQuote);
            }
        }
        self.result_ends.truncate(joined);
        true
    }

    /// Filters each piece in a call of its own. The results may have `max_len` bytes together, or
    /// the error is that of a writer.
    pub(super) fn filter_apart(&mut self, max_len: usize) -> Result<(), Error> {
        self.results.clear();
        self.result_ends.clear();
        for index in 0..self.text_ends.len() {
            let text = &self.texts[span(&self.text_ends, index, |&end| end)];
            let mut sink = LimitedSink { bytes: &mut self.results, max_len };
            self.chain.reset();
            let result = push_copy(&mut self.chain, text, &mut self.copy, &mut sink)
                .and_then(|()| self.chain.end(End::Stream, &mut sink));
            self.chain.reset();
            result?;
            if !self.filter.counts {
                let offset = self.results.len() as u32;
                self.result_ends.push(ResultEnd { offset, holds: Holds::Quote });
                self.results.push(0);
            }
        }
        Ok(())
    }

    /// Whether the call of [`Batch::filter_together`] has changed nothing.
    pub(super) fn is_unchanged(&self) -> bool {
        self.results == self.texts[..self.texts_len()]
    }

    /// All the output of a filter that counts.
    pub(super) fn counts(&mut self) -> &mut [u8] {
        &mut self.results
    }

    pub(super) fn piece(&self, index: usize) -> Piece<'_> {
        Piece {
            text: &self.texts[span(&self.text_ends, index, |&end| end)],
            result: &self.results[span(&self.result_ends, index, |end| end.offset)],
        }
    }

    pub(super) fn has_syntax(&self) -> bool {
        self.result_ends.iter().any(|end| end.holds != Holds::NoSyntax)
    }

    /// For each piece from `first` on: the bytes from its result on, the length of that, and what
    /// it holds.
    #[inline(always)]
    pub(super) fn results_from(&self, first: usize) -> impl Iterator<Item = (&[u8], usize, Holds)> {
        let mut start =
            first.checked_sub(1).map_or(0, |last| self.result_ends[last].offset as usize + 1);
        let results = &self.results[..];
        self.result_ends[first..].iter().map(move |end| {
            let start = mem::replace(&mut start, end.offset as usize + 1);
            (&results[start..], end.offset as usize - start, end.holds)
        })
    }
}

/// What lies between the separator at `index` and the one before it.
#[inline(always)]
fn span<T>(ends: &[T], index: usize, offset: impl Fn(&T) -> u32) -> Range<usize> {
    let start = index.checked_sub(1).map_or(0, |before| offset(&ends[before]) + 1);
    start as usize..offset(&ends[index]) as usize
}

/// Pushes `text` into a chain by way of `copy`.
pub(super) fn push_copy(
    chain: &mut Chain,
    text: &[u8],
    copy: &mut Vec<u8>,
    sink: &mut dyn Sink,
) -> Result<(), Error> {
    text.chunks(COPY_LEN).try_for_each(|part| {
        copy.clear();
        copy.extend_from_slice(part);
        chain.push(copy, sink)
    })
}

/// Writes the pieces of a batch.
pub(super) struct Gatherer<'a> {
    texts: &'a mut [u8],
    len: usize,
    ends: &'a mut Vec<u32>,
    separator: u8,
}

impl Gatherer<'_> {
    /// Adds a piece for each field up to the first that is not verbatim, and returns the rest.
    #[inline(always)]
    pub(super) fn add_verbatim<'f>(&mut self, window: &[u8], fields: &'f [Field]) -> &'f [Field] {
        let count = fields.iter().take_while(|field| field.spelling.is_verbatim()).count();
        let (texts, separator, mut len) = (&mut *self.texts, self.separator, self.len);
        let first = self.ends.len();
        self.ends.resize(first + count, 0);
        for (end, field) in self.ends[first..].iter_mut().zip(fields) {
            let done = Advance { read: field.span().start, written: len };
            len += Splicer::<SHORT_PIECE>::new(window, texts, done).copy_gap(field.span().end);
            texts[len] = separator;
            *end = len as u32;
            len += 1;
        }
        self.len = len;
        &fields[count..]
    }

    /// Adds the bytes of `source` in `span` to the current piece.
    #[inline(always)]
    pub(super) fn copy(&mut self, source: &[u8], span: Range<usize>) {
        let done = Advance { read: span.start, written: self.len };
        self.len += Splicer::<SHORT_PIECE>::new(source, self.texts, done).copy_gap(span.end);
    }

    #[inline(always)]
    pub(super) fn push(&mut self, character: char) {
        self.len += character.encode_utf8(&mut self.texts[self.len..]).len();
    }

    #[inline(always)]
    pub(super) fn end_piece(&mut self) {
        self.texts[self.len] = self.separator;
        self.ends.push(self.len as u32);
        self.len += 1;
    }
}
