//! Unicode normalisation, with the library called only where the quick check of UAX #15 fails.
//!
//! A *segment* is a character and the combining marks after it, or more exactly the text between
//! two places that normalising cannot reach across. A long one is normalised in *pieces*, which are
//! counted from its start, so that they do not depend on how the input arrives.

use std::{
    convert::Infallible,
    ops::Range,
    sync::{Arc, LazyLock},
};

use crate::{
    engine::{
        cache::{Memo, SymbolTable},
        prefilter::CharPrefilter,
    },
    kernels::Offsets,
    stream::{Chunk, Cost, Cuts, Error, Fence, Output, Plan, Properties, Stage},
    unicode::{
        normal::{Form, QuickCheck},
        utf8,
    },
};

/// The longest piece in bytes, which has room for 255 combining marks of any length.
const MAX_PIECE_LEN: usize = 1024;

/// The kernels read two bytes past their last vector.
const BLOCK: usize = 4 * 1024 + 2;

pub(crate) struct NormalizePlan {
    form: Form,
    checks: &'static SymbolTable,
}

impl NormalizePlan {
    pub(crate) fn new(form: Form) -> NormalizePlan {
        static CHECKS: [LazyLock<SymbolTable>; 2] = [const { LazyLock::new(SymbolTable::new) }; 2];
        NormalizePlan { form, checks: &CHECKS[form as usize] }
    }

    #[inline(always)]
    fn check(&self, character: char) -> QuickCheck {
        let work_out = || QuickCheck::of(character, self.form).to_word();
        QuickCheck::from_word(self.checks.get(character.into(), work_out))
    }

    /// The check of the first character of `text`, and its length. An invalid byte is stable.
    #[inline(always)]
    fn check_first(&self, text: &[u8]) -> (QuickCheck, usize) {
        if let Some((unit, len)) = utf8::decode_unit(text) {
            let word = self.checks.peek(unit.into());
            if word != 0 {
                return (QuickCheck::from_word(word), len);
            }
        }
        match bstr::decode_utf8(text) {
            (Some(character), len) => (self.check(character), len),
            (None, _) => (QuickCheck::STABLE, 1),
        }
    }

    /// The offset of the segment that a combining mark after `text` would join. That segment is
    /// valid UTF-8.
    fn last_segment_start(&self, text: &[u8]) -> usize {
        let mut start = text.len();
        while let (Some(character), len) = bstr::decode_last_utf8(&text[..start])
            && !ends_segment(character)
        {
            start -= len;
            if self.check(character).starts_segment {
                break;
            }
        }
        start
    }

    /// The segment of the character at `at`.
    fn segment_around(&self, text: &[u8], at: usize) -> Range<usize> {
        let (check, len) = self.check_first(&text[at..]);
        let start = if check.starts_segment { at } else { self.last_segment_start(&text[..at]) };
        let mut end = at + len;
        while end < text.len() {
            let (check, len) = self.check_first(&text[end..]);
            if check.starts_segment {
                break;
            }
            end += len;
        }
        start..end
    }

    /// The length of `text` without its last piece, which later text may change.
    fn settled_len(&self, text: &[u8]) -> usize {
        let last_segment = &text[self.last_segment_start(text)..];
        text.len() - utf8::blocks(last_segment, MAX_PIECE_LEN).last().map_or(0, <[u8]>::len)
    }
}

/// Nothing joins these. They are not held, so a live stream gets each line as it ends.
fn ends_segment(character: char) -> bool {
    character <= ' '
}

impl Plan for NormalizePlan {
    fn start(self: Arc<Self>) -> Box<dyn Stage> {
        Box::new(NormalizeStage {
            plan: self,
            prefilter: CharPrefilter::new(|_| false),
            offsets: Offsets::default(),
            results: Memo::default(),
        })
    }

    fn properties(&self) -> Properties {
        Properties {
            max_held: MAX_PIECE_LEN,
            cuts: Cuts::BetweenChars,
            ..Properties::new(Form::MAX_GROWTH, Cost::Medium)
        }
    }

    fn fence(&self, byte: u8) -> Option<Fence> {
        ends_segment(byte.into()).then_some(Fence::OutputEndsWith(byte))
    }
}

#[derive(Clone)]
struct NormalizeStage {
    plan: Arc<NormalizePlan>,
    prefilter: CharPrefilter,
    offsets: Offsets,
    results: Memo,
}

impl Stage for NormalizeStage {
    fn transform(&mut self, chunk: Chunk<'_>, out: &mut Output<'_>) -> Result<usize, Error> {
        let plan = &*self.plan;
        let len =
            if chunk.may_continue() { plan.settled_len(chunk.bytes) } else { chunk.bytes.len() };
        let text = &mut chunk.bytes[..len];
        let mut written_to = 0;
        let mut order = MarkOrder::default();
        for (index, block) in text.chunks(BLOCK).enumerate() {
            let candidates = self.prefilter.find(chunk.backend, block, &mut self.offsets);
            for &start in candidates {
                let at = index * BLOCK + usize::from(start);
                if at < written_to || order.passes(at, plan.check_first(&text[at..])) {
                    continue;
                }
                let segment = plan.segment_around(&text[written_to..], at - written_to);
                let (before, rest) = text[written_to..].split_at(segment.start);
                out.put_all(before)?;
                write_normalized(plan.form, &rest[..segment.len()], &mut self.results, out)?;
                written_to += segment.end;
            }
            let is_stable = |character| plan.check(character) == QuickCheck::STABLE;
            let sample = CharPrefilter::sample(block, candidates);
            if !sample.is_some_and(|sample| self.prefilter.survey(sample[0], is_stable)) {
                self.prefilter.add_pattern(block, candidates, is_stable);
            }
        }
        if written_to == 0 {
            out.forward(text)?
        } else {
            out.put_all(&text[written_to..])?
        }
        Ok(len)
    }

    /// The stage remembers nothing of the text.
    fn reset(&mut self) {}

    fn fork(&self) -> Option<Box<dyn Stage>> {
        Some(Box::new(self.clone()))
    }
}

fn write_normalized(
    form: Form,
    segment: &[u8],
    results: &mut Memo,
    out: &mut Output<'_>,
) -> Result<(), Error> {
    for piece in utf8::blocks(segment, MAX_PIECE_LEN) {
        let Ok(result) = results.get(piece, |result| {
            form.write(str::from_utf8(piece).expect("a segment is valid"), result);
            Ok::<(), Infallible>(())
        });
        out.put(result)?;
    }
    Ok(())
}

/// The latest character that was checked. Any that was skipped has the combining class 0.
#[derive(Default)]
struct MarkOrder {
    end: usize,
    class: u8,
}

impl MarkOrder {
    /// Moves past the character at `at`, and says whether it is sure to stay as it is.
    #[inline(always)]
    fn passes(&mut self, at: usize, (check, len): (QuickCheck, usize)) -> bool {
        let is_out_of_order = (at == self.end) & (check.class != 0) & (check.class < self.class);
        *self = MarkOrder { end: at + len, class: check.class };
        check.is_normal & !is_out_of_order
    }
}
