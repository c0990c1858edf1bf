//! The first pass over a digits worksheet, which checks it and finds the codebook at its end.

use std::sync::Arc;

use super::{answer::AnswerPlan, key::ALPHABET};
use crate::{
    codecs::{block::block_at, permutation::Permutation, separators::separator_len, title::Title},
    kernels::ByteSet,
    stream::{
        Chunk, Cost, DataError, DataErrorKind, Error, LineEnds, Output, Plan, Position, Problem,
        Stage,
    },
};

const CODEBOOK_LEN: u64 = 10;

/// It leaves room to add the codebook's digits.
const MAX_COUNT: u128 = i64::MAX as u128;

const EXPECTED_COUNT: &str = "the count of digits";

pub(super) struct FirstPassPlan;

impl Plan for FirstPassPlan {
    fn start(self: Arc<Self>) -> Box<dyn Stage> {
        Box::new(FirstPassStage::new())
    }

    /// It writes nothing.
    fn max_growth(&self) -> usize {
        1
    }

    fn cost(&self) -> Cost {
        Cost::Light
    }

    fn wants_whole_characters(&self) -> bool {
        true
    }

    fn wants_whole_line_ends(&self) -> bool {
        true
    }

    fn line_ends(&self) -> LineEnds {
        LineEnds::LfOrCr
    }

    fn is_first_pass(&self) -> bool {
        true
    }
}

struct FirstPassStage {
    digits: ByteSet,
    /// Faults, and the first bytes of non-breaking spaces.
    unusual: ByteSet,
    section: Section,
    title: Title,
    count_line: CountLine,
    /// The bytes up to the end of the count.
    header_len: u64,
    count: u64,
    count_at: Position,
    /// The digits that the count is written with.
    count_len: u64,
    /// The digits after the count, the codebook's too.
    found: u64,
    /// Its fault waits for the end: under a wrong count, these are not the codebook's digits.
    codebook: Result<Permutation, DataError>,
    /// Where a count that is too small is reported.
    first_too_many_at: Option<Position>,
}

/// What follows the count on its line.
#[derive(Clone, Copy, PartialEq, Eq)]
enum CountLine {
    NotYetKnown,
    Nothing,
    Digits,
}

enum Section {
    Title,
    Count,
    Digits,
    /// The worksheet is whole, and has this codebook.
    Checked([u8; 10]),
}

impl Stage for FirstPassStage {
    fn transform(&mut self, chunk: Chunk<'_>, _: &mut Output<'_>) -> Result<usize, Error> {
        let count_start = self.skip_title(&chunk)?;
        let digits_start = self.read_count(&chunk, count_start)?;
        self.header_len += digits_start as u64;
        self.look_along_count_line(&chunk.bytes[digits_start..]);
        self.read_digits(&chunk, digits_start)?;
        if chunk.end.is_some() {
            self.section = Section::Checked(self.check()?);
        }
        Ok(chunk.bytes.len())
    }

    fn reset(&mut self) {
        *self = FirstPassStage::new();
    }

    fn needs_positions(&self) -> bool {
        true
    }

    fn second_pass(&mut self) -> Option<Arc<dyn Plan>> {
        let Section::Checked(codebook) = self.section else { return None };
        Some(Arc::new(AnswerPlan::new(codebook, self.header_len, self.count)))
    }
}

impl FirstPassStage {
    fn new() -> FirstPassStage {
        let is_usual = |byte: u8| byte.is_ascii_digit() || separator_len(&[byte]).is_some();
        FirstPassStage {
            digits: ByteSet::new(|byte| byte.is_ascii_digit()),
            unusual: ByteSet::new(|byte| !is_usual(byte)),
            section: Section::Title,
            title: Title::default(),
            count_line: CountLine::NotYetKnown,
            header_len: 0,
            count: 0,
            count_at: Position::start_of(0),
            count_len: 0,
            found: 0,
            codebook: Ok(Permutation::new(&ALPHABET)),
            first_too_many_at: None,
        }
    }

    /// Returns the offset after what `chunk` holds of the title.
    fn skip_title(&mut self, chunk: &Chunk<'_>) -> Result<usize, Error> {
        let Section::Title = self.section else { return Ok(0) };
        let Some(at) = self.title.skip(chunk.bytes) else {
            let len = chunk.bytes.len();
            return if chunk.may_continue() {
                Ok(len)
            } else {
                Err(chunk.unexpected(len, EXPECTED_COUNT))
            };
        };
        if !chunk.bytes[at].is_ascii_digit() {
            return Err(chunk.unexpected(at, EXPECTED_COUNT));
        }
        self.section = Section::Count;
        self.count_at = chunk.position(at);
        Ok(at)
    }

    /// Reads from `at`, and returns the offset after what `chunk` holds of the count.
    fn read_count(&mut self, chunk: &Chunk<'_>, mut at: usize) -> Result<usize, Error> {
        let Section::Count = self.section else { return Ok(at) };
        while let Some(&byte) = chunk.bytes.get(at) {
            if !byte.is_ascii_digit() {
                self.section = Section::Digits;
                break;
            }
            let count = u128::from(self.count) * 10 + u128::from(byte - b'0');
            if count > MAX_COUNT {
                let message =
                    format!("the count is too large, expected {EXPECTED_COUNT} and a separator");
                return Err(self.miscount(message).into());
            }
            self.count = count as u64;
            self.count_len += 1;
            at += 1;
        }
        Ok(at)
    }

    /// `bytes` come after the count.
    fn look_along_count_line(&mut self, bytes: &[u8]) {
        if self.count_line == CountLine::NotYetKnown
            && let Some(next) =
                bytes.iter().find(|byte| matches!(byte, b'0'..=b'9' | b'\n' | b'\r'))
        {
            self.count_line =
                if next.is_ascii_digit() { CountLine::Digits } else { CountLine::Nothing };
        }
    }

    fn read_digits(&mut self, chunk: &Chunk<'_>, mut at: usize) -> Result<(), Error> {
        while at < chunk.bytes.len() {
            let block = block_at(chunk.bytes, at);
            let usual_len = self.unusual.skip(chunk.backend, block);
            self.count_digits(chunk, at, &block[..usual_len]);
            at += usual_len;
            if usual_len < block.len() {
                let Some(len) = separator_len(&chunk.bytes[at..]) else {
                    let expected = "a digit, or a space, tab, comma or semicolon";
                    return Err(chunk.unexpected(at, expected));
                };
                at += len;
            }
        }
        Ok(())
    }

    /// Counts the digits of `text`, which starts at `start`, and looks at those of the codebook.
    fn count_digits(&mut self, chunk: &Chunk<'_>, start: usize, text: &[u8]) {
        let first_index = self.found;
        self.found += self.digits.count(chunk.backend, text) as u64;
        let first_too_many = self.count + CODEBOOK_LEN;
        if self.found <= self.count || first_index > first_too_many {
            return;
        }
        let offsets = (start..start + text.len()).filter(|&at| chunk.bytes[at].is_ascii_digit());
        for (index, at) in (first_index..=first_too_many).zip(offsets) {
            if index == first_too_many {
                self.first_too_many_at = Some(chunk.position(at));
            } else if index >= self.count {
                self.add_to_codebook(chunk, at);
            }
        }
    }

    fn add_to_codebook(&mut self, chunk: &Chunk<'_>, at: usize) {
        if let Ok(codebook) = &mut self.codebook
            && let Err(problem) = codebook.push(&chunk.bytes[at..])
        {
            self.codebook = Err(problem.at(chunk.position(at)));
        }
    }

    /// The codebook, once the whole worksheet has been read.
    fn check(&self) -> Result<[u8; 10], DataError> {
        self.check_title()?;
        let FirstPassStage { count, found, .. } = *self;
        let expected = count + CODEBOOK_LEN;
        if found != expected {
            return Err(self.miscount(format!(
                "found {found} digits after the count, expected {expected}: \
                 the {count} counted and the 10 of the codebook"
            )));
        }
        Ok(self.codebook.clone()?.to_array())
    }

    /// Under `Count: 4`, the digits `3 1 4 1` could also be a count and three digits.
    fn check_title(&self) -> Result<(), DataError> {
        let before_codebook = (self.count_len + self.found).checked_sub(CODEBOOK_LEN);
        if self.count_line == CountLine::Digits
            && let Some(number) = self.title.last_number()
            && before_codebook == Some(number)
        {
            let message = format!(
                "this is ambiguous: the title ends in {number}, which could be the count; \
                 write the count on a line of its own"
            );
            return Err(Problem::new(DataErrorKind::Count, message).at(self.count_at));
        }
        Ok(())
    }

    fn miscount(&self, message: String) -> DataError {
        Problem::new(DataErrorKind::Count, message)
            .at(self.first_too_many_at.unwrap_or(self.count_at))
    }
}
