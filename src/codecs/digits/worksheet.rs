//! The digits worksheet. A first pass checks it and finds the codebook at its end, and a second
//! pass writes the answer.

use std::sync::Arc;

use super::key::{ALPHABET, DIGITS};
use crate::{
    codecs::{
        BLOCK, block_at,
        permutation::Permutation,
        worksheet::{Title, separator_len},
    },
    kernels::{self, Backend, ByteSet, NibbleTable},
    stream::{
        Chunk, Cost, Cuts, DataError, DataErrorKind, Error, LineRule, Output, Plan, Position,
        Problem, Properties, Stage,
    },
};

const CODEBOOK_LEN: u64 = 10;

/// The largest count, which leaves room to add the codebook's digits.
const MAX_COUNT: u128 = i64::MAX as u128;

const EXPECTED_COUNT: &str = "the count of digits";

pub(super) struct FirstPassPlan;

impl Plan for FirstPassPlan {
    fn start(self: Arc<Self>) -> Box<dyn Stage> {
        Box::new(FirstPassStage::new())
    }

    fn properties(&self) -> Properties {
        // A first pass writes nothing.
        let max_growth = 1;
        Properties {
            cuts: Cuts::BetweenCharsButNotInCrlf,
            line_rule: LineRule::LfOrCr,
            is_first_pass: true,
            ..Properties::new(max_growth, Cost::Light)
        }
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

/// What the first pass has found.
struct AnswerPlan {
    not_digits: ByteSet,
    /// The new digit for each old one, indexed by the old one's low nibble.
    codebook: NibbleTable,
    /// The bytes up to the end of the count.
    header_len: u64,
    count: u64,
}

impl AnswerPlan {
    fn new(digits: [u8; 10], header_len: u64, count: u64) -> AnswerPlan {
        let mut codebook = [0; 16];
        codebook[..digits.len()].copy_from_slice(&digits);
        let not_digits = ByteSet::new(|byte| !byte.is_ascii_digit());
        AnswerPlan { not_digits, codebook, header_len, count }
    }
}

impl Plan for AnswerPlan {
    fn start(self: Arc<Self>) -> Box<dyn Stage> {
        Box::new(AnswerStage { header_left: self.header_len, found: 0, plan: self })
    }

    fn properties(&self) -> Properties {
        Properties::new(2, Cost::Light)
    }
}

struct AnswerStage {
    plan: Arc<AnswerPlan>,
    header_left: u64,
    /// The digits after the count so far.
    found: u64,
}

impl Stage for AnswerStage {
    fn transform(&mut self, chunk: Chunk<'_>, out: &mut Output<'_>) -> Result<usize, Error> {
        let header_len = self.header_left.min(chunk.bytes.len() as u64);
        self.header_left -= header_len;
        for block in chunk.bytes[header_len as usize..].chunks_mut(BLOCK) {
            let found = kernels::delete(chunk.backend, &self.plan.not_digits, block) as u64;
            // The digits beyond the count are the codebook.
            let wanted = self.plan.count.saturating_sub(self.found).min(found);
            self.write(chunk.backend, &block[..wanted as usize], out)?;
            self.found += found;
        }
        if chunk.end.is_some() {
            if self.found != self.plan.count + DIGITS.len() as u64 {
                return Err(Error::Changed);
            }
            out.put(b"\n")?;
        }
        Ok(chunk.bytes.len())
    }

    fn reset(&mut self) {
        self.header_left = self.plan.header_len;
        self.found = 0;
    }
}

impl AnswerStage {
    /// Writes what `digits` become, each after a space but for the first of the answer.
    fn write(
        &self,
        backend: Backend,
        mut digits: &[u8],
        out: &mut Output<'_>,
    ) -> Result<(), Error> {
        let codebook = &self.plan.codebook;
        if self.found == 0
            && let Some(first) = digits.split_off_first()
        {
            out.put(&[codebook[usize::from(first - b'0')]])?;
        }
        // A digit's high nibble gives the space before it, and its low nibble the new digit.
        let room = out.room(2 * digits.len())?;
        kernels::split_nibbles(backend, &[b' '; 16], codebook, digits, room);
        out.commit(2 * digits.len());
        Ok(())
    }
}
