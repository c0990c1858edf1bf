//! Finding the *damage* in the chunks of a scan: what `--mojibake` and `--ansi-codes` would change.
//! The same code finds it for those steps, so a scan never disagrees with them.

use std::{collections::HashSet, ops::Range, sync::LazyLock};

use foldhash::fast::RandomState;
use memchr::memchr;

use super::{
    json::Escapes,
    record::{Distance, LineKind, Quotation, Record, Sighting},
};
use crate::{
    kernels::{ANY_BYTE, Backend, Bitmap, CharPairs, Offsets, PairBytes},
    repair::{
        AnsiCodes, Entities, Parsed, Syntax, UnicodeEscapes, find_escapes,
        mojibake::{self, Block, Edit, Finder, is_suspect_near, repaired_chars},
    },
    stream::{Error, Output},
    unicode::{normal::Form, special, utf8},
};

/// An unfinished line, which ends in an unfinished code.
pub(super) const MAX_HELD: usize = mojibake::BLOCK + AnsiCodes::MAX_LEN;

/// The prefilter for mojibake has room for two more patterns, which find the escapes at no cost.
static PREFILTER: LazyLock<CharPairs> = LazyLock::new(|| {
    const ESC_OR_AMPERSAND: [PairBytes; 4] =
        [&[0x1B..=0x1B, b'&'..=b'&'], ANY_BYTE, ANY_BYTE, ANY_BYTE];
    const BACKSLASH_AND_U: [PairBytes; 4] = [&[b'\\'..=b'\\'], &[b'u'..=b'u'], ANY_BYTE, ANY_BYTE];
    CharPairs::new(&[&mojibake::PATTERNS[..], &[ESC_OR_AMPERSAND, BACKSLASH_AND_U]].concat())
});

/// A garbled word, and what it should be.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Example {
    pub(crate) garbled: String,
    pub(crate) repaired: String,
}

#[derive(Default)]
pub(super) struct DamageFinder {
    candidates: Bitmap,
    finder: Finder,
    /// The places of each kind in the last chunk.
    garbled: Vec<Range<usize>>,
    codes: Vec<Range<usize>>,
    /// How much of the next chunk is the rest of a code. A piece of a long line may end in one.
    rest_of_code: usize,
    /// Whether the unfinished line has been counted as having each kind.
    is_line_garbled: bool,
    has_line_codes: bool,
    /// What has been written once need not be again.
    revealed: HashSet<char, RandomState>,
    sighted: [bool; Sighting::ALL.len()],
}

impl DamageFinder {
    /// Writes the records of the damage in as much of `text` as can be judged, and returns that
    /// length.
    pub(super) fn find(
        &mut self,
        backend: Backend,
        text: &[u8],
        escapes: Escapes<'_>,
        may_continue: bool,
        out: &mut Output<'_>,
    ) -> Result<usize, Error> {
        let whole_codes = &text[..self.find_codes(text, may_continue)];
        self.garbled.clear();
        let mut len = 0;
        while let Some(block) = self.finder.first_block(backend, &whole_codes[len..], may_continue)
        {
            if let Some(first) = block.edits.first().filter(|_| self.revealed.is_empty()) {
                let ends = self.codes.iter().map(|code| code.end.saturating_sub(len));
                let after_codes = ends.take_while(|&end| end <= first.start).last().unwrap_or(0);
                write_example(&text[len..len + block.len], after_codes, block.edits, out)?;
            }
            for edit in block.edits {
                self.garbled.push(len + edit.start..len + edit.end);
                if self.revealed.insert(edit.character) {
                    Record::Revealed(edit.character).write(out)?;
                }
            }
            if reveals_composable_accent(&block) {
                Record::Sighted(Sighting::ComposableAccent).write(out)?;
            }
            len += block.len;
        }
        if len == 0 {
            return Ok(0);
        }
        self.codes.retain(|code| code.start < len);
        self.rest_of_code = self.codes.last().map_or(0, |last| last.end.saturating_sub(len));
        if let Some(last) = self.codes.last_mut() {
            last.end = last.end.min(len);
        }
        let text = &text[..len];
        let (garbled, codes) = (starts(&self.garbled), starts(&self.codes));
        write_lines(LineKind::Garbled, text, escapes, garbled, &mut self.is_line_garbled, out)?;
        write_lines(
            LineKind::WithEscapeCodes,
            text,
            escapes,
            codes,
            &mut self.has_line_codes,
            out,
        )?;
        self.look_for::<Entities>(Sighting::Entity, whole_codes, len, out)?;
        self.look_for::<UnicodeEscapes>(Sighting::UnicodeEscape, whole_codes, len, out)?;
        Ok(len)
    }

    /// As [`find`](Self::find), for whole lines. Most need only one pass, which shows that there is
    /// nothing to find.
    pub(super) fn find_in_lines(
        &mut self,
        backend: Backend,
        lines: &[u8],
        escapes: Escapes<'_>,
        out: &mut Output<'_>,
    ) -> Result<(), Error> {
        if self.rest_of_code > 0 || self.has_suspect(backend, lines) {
            return self.find(backend, lines, escapes, false, out).map(drop);
        }
        self.garbled.clear();
        self.codes.clear();
        self.start_line();
        Ok(())
    }

    fn has_suspect(&mut self, backend: Backend, text: &[u8]) -> bool {
        let is_new = |sighting: Sighting, parsed| {
            !self.sighted[sighting as usize] && matches!(parsed, Parsed::Escape { .. })
        };
        // The blocks overlap, so that each pair of characters is whole in one of them.
        (0..text.len()).step_by(Offsets::BLOCK - utf8::MAX_CUT_LEN).any(|start| {
            PREFILTER.find(
                backend,
                &text[start..text.len().min(start + Offsets::BLOCK)],
                &mut self.candidates,
            );
            self.candidates.iter().map(|offset| start + offset).any(|at| match text[at] {
                AnsiCodes::INTRODUCER => true,
                Entities::INTRODUCER => {
                    is_new(Sighting::Entity, Entities::parse(&text[at..], false))
                }
                UnicodeEscapes::INTRODUCER => {
                    is_new(Sighting::UnicodeEscape, UnicodeEscapes::parse(&text[at..], false))
                }
                _ => is_suspect_near(text, at),
            })
        })
    }

    /// Returns the length of `text` without an unfinished code at its end.
    fn find_codes(&mut self, text: &[u8], may_continue: bool) -> usize {
        self.codes.clear();
        let start = self.rest_of_code.min(text.len());
        self.codes.extend((start > 0).then_some(0..start));
        for code in find_escapes::<AnsiCodes>(&text[start..], may_continue) {
            match code {
                Ok(place) => self.codes.push(start + place.start..start + place.end),
                Err(unfinished) => return start + unfinished,
            }
        }
        text.len()
    }

    /// Looks for an escape that starts in the first `len` bytes of `text`.
    fn look_for<S: Syntax>(
        &mut self,
        sighting: Sighting,
        text: &[u8],
        len: usize,
        out: &mut Output<'_>,
    ) -> Result<(), Error> {
        let is_sighted = &mut self.sighted[sighting as usize];
        if !*is_sighted
            && find_escapes::<S>(text, false).flatten().next().is_some_and(|it| it.start < len)
        {
            *is_sighted = true;
            Record::Sighted(sighting).write(out)?;
        }
        Ok(())
    }

    /// Whether the last chunk has had none.
    pub(super) fn is_absent(&self) -> bool {
        self.garbled.is_empty() && self.codes.is_empty()
    }

    /// Overwrites the damage of the last chunk with spaces. The text of a window's title may hold
    /// tags, so what a code has beyond ASCII stays.
    pub(super) fn blank_out(&self, text: &mut [u8]) {
        self.garbled.iter().for_each(|place| text[place.clone()].fill(b' '));
        for place in &self.codes {
            text[place.clone()]
                .iter_mut()
                .filter(|byte| byte.is_ascii())
                .for_each(|byte| *byte = b' ');
        }
    }

    pub(super) fn start_line(&mut self) {
        (self.is_line_garbled, self.has_line_codes, self.rest_of_code) = (false, false, 0);
    }
}

/// Writes how many lines of `text` have one of the `places`. `is_counted` is for the unfinished
/// line: before `text` on entry, and after it on return.
pub(super) fn write_lines(
    kind: LineKind,
    text: &[u8],
    escapes: Escapes<'_>,
    places: impl Iterator<Item = usize>,
    is_counted: &mut bool,
    out: &mut Output<'_>,
) -> Result<(), Error> {
    let next_line = |at: usize| memchr(b'\n', &text[at..]).map_or(usize::MAX, |len| at + len + 1);
    let mut uncounted = if *is_counted { next_line(0) } else { 0 };
    let (mut count, mut first) = (0, None);
    for place in places {
        if place >= uncounted {
            count += 1;
            first.get_or_insert(place);
            uncounted = next_line(place);
        }
    }
    *is_counted = uncounted == usize::MAX;
    let Some(first) = first else { return Ok(()) };
    let before = &text[..first];
    Record::Lines {
        kind,
        count,
        first: escapes.in_input(Distance::default().after(before), before),
    }
    .write(out)
}

fn starts(places: &[Range<usize>]) -> impl Iterator<Item = usize> {
    places.iter().map(|place| place.start)
}

fn reveals_composable_accent(block: &Block<'_>) -> bool {
    block.edits.iter().any(|edit| special::is_loose_part(edit.character))
        && !block.repaired.utf8_chunks().all(|part| Form::Composed.is_normal(part.valid()))
}

/// Quotes the word of `text` that has the first of `edits`, or the start of a long one. It starts
/// no earlier than `from`.
fn write_example(
    text: &[u8],
    from: usize,
    edits: &[Edit],
    out: &mut Output<'_>,
) -> Result<(), Error> {
    const MAX_EDITS: usize = 6;
    const MAX_LETTERS: usize = 10;
    let letters = |bytes: &mut dyn Iterator<Item = &u8>| {
        bytes.take(MAX_LETTERS).take_while(|byte| byte.is_ascii_alphanumeric()).count()
    };
    let mut end = edits[0].start;
    let start = end - letters(&mut text[from..end].iter().rev());
    for edit in edits.iter().take(MAX_EDITS) {
        if edit.start == end {
            end = edit.end + letters(&mut text[edit.end..].iter());
        }
    }
    Record::write_quotation(Quotation::Garbled, &text[start..end], out)?;
    let repaired = String::from_iter(repaired_chars(text, edits, start..end));
    Record::write_quotation(Quotation::Repaired, repaired.as_bytes(), out)
}
