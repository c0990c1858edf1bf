//! The digits worksheet, in two passes: one checks it and finds the codebook, one writes.

use super::ALPHABET;
use crate::{
    DataError, DataErrorKind, Error,
    codecs::{BLOCK, key::Permutation, separator_len, title::Title},
    error::{Position, Problem},
    kernels::{self, ByteSet, Row},
    stream::{Chunk, Output, Transform},
};

pub(super) enum Worksheet {
    Scan(Box<Scan>),
    Emit(Box<Emit>),
}

impl Worksheet {
    pub(super) fn new() -> Worksheet {
        Worksheet::Scan(Box::new(Scan {
            digits: ByteSet::new(|byte| byte.is_ascii_digit()),
            unusual: ByteSet::new(|b| !b.is_ascii_digit() && separator_len(&[b]).is_none()),
            stage: Stage::Title(Title::default()),
            header_len: 0,
            count: 0,
            found: 0,
            codebook: Ok(Permutation::new(&ALPHABET)),
            miscount_at: Position::start_of(0),
        }))
    }
}

impl Transform for Worksheet {
    fn step(&mut self, chunk: Chunk<'_>, out: &mut Output<'_>) -> Result<usize, Error> {
        let len = chunk.bytes.len();
        match self {
            Worksheet::Scan(scan) => {
                let at = scan.header(&chunk)?;
                scan.body(&chunk, at)?;
                if chunk.last {
                    *self = Worksheet::Emit(Box::new(scan.verdict()?));
                }
            }
            Worksheet::Emit(emit) => emit.step(chunk, out)?,
        }
        Ok(len)
    }

    fn can_fail(&self) -> bool {
        matches!(self, Worksheet::Scan(_))
    }

    fn reads_twice(&self) -> bool {
        true
    }
}

enum Stage {
    Title(Title),
    Count,
    Body,
}

pub(super) struct Scan {
    digits: ByteSet,
    /// Faults, and the first bytes of non-breaking spaces.
    unusual: ByteSet,
    stage: Stage,
    /// The bytes up to the end of the count.
    header_len: u64,
    count: u64,
    /// The digits after the count, the codebook's too.
    found: u64,
    /// Its fault waits for the end: under a wrong count, these are not the codebook's digits.
    codebook: Result<Permutation, DataError>,
    /// The first digit too many, or else the count.
    miscount_at: Position,
}

impl Scan {
    /// Reads what `chunk` holds of the title and the count, and returns where the rest starts.
    fn header(&mut self, chunk: &Chunk<'_>) -> Result<usize, Error> {
        const COUNT: &str = "the count of digits";
        let mut at = 0;
        if let Stage::Title(title) = &mut self.stage {
            at = title.skip(chunk.bytes).unwrap_or(chunk.bytes.len());
            match chunk.bytes.get(at) {
                None if !chunk.last => {}
                Some(b'0'..=b'9') => {
                    self.stage = Stage::Count;
                    self.miscount_at = chunk.position(at);
                }
                _ => return Err(chunk.unexpected(at, COUNT)),
            }
        }
        while let (Stage::Count, Some(&byte)) = (&self.stage, chunk.bytes.get(at)) {
            if !byte.is_ascii_digit() {
                self.stage = Stage::Body;
                break;
            }
            let count = u128::from(self.count) * 10 + u128::from(byte - b'0');
            if count > i64::MAX as u128 {
                let message = format!("the count is too large, expected {COUNT} and a separator");
                return Err(Problem::new(DataErrorKind::Count, message)
                    .at(self.miscount_at)
                    .into());
            }
            self.count = count as u64;
            at += 1;
        }
        self.header_len += at as u64;
        Ok(at)
    }

    fn body(&mut self, chunk: &Chunk<'_>, mut at: usize) -> Result<(), Error> {
        while at < chunk.bytes.len() {
            let block = &chunk.bytes[at..chunk.bytes.len().min(at + BLOCK)];
            let usual = self.unusual.skip(chunk.backend, block);
            self.tally(chunk, at, &block[..usual]);
            at += usual;
            if usual < block.len() {
                let expected = "a digit, or a space, tab, comma or semicolon";
                at += separator_len(&chunk.bytes[at..])
                    .ok_or_else(|| chunk.unexpected(at, expected))?;
            }
        }
        Ok(())
    }

    /// Counts the digits of `span`, which starts at `start`, and looks at those of the codebook.
    fn tally(&mut self, chunk: &Chunk<'_>, start: usize, span: &[u8]) {
        let first = self.found;
        self.found += self.digits.count(chunk.backend, span) as u64;
        let first_too_many = self.count + 10;
        if self.found <= self.count || first > first_too_many {
            return;
        }
        let offsets = (start..).zip(span).filter(|(_, byte)| byte.is_ascii_digit());
        for (index, (at, _)) in (first..=first_too_many).zip(offsets) {
            if index == first_too_many {
                self.miscount_at = chunk.position(at);
            } else if index >= self.count
                && let Ok(codebook) = &mut self.codebook
                && let Err(problem) = codebook.push(&chunk.bytes[at..])
            {
                self.codebook = Err(problem.at(chunk.position(at)));
            }
        }
    }

    fn verdict(&self) -> Result<Emit, DataError> {
        let (count, found, expected) = (self.count, self.found, self.count + 10);
        if found != expected {
            let message = format!(
                "found {found} digits after the count, expected {expected}: \
                 the {count} counted and the 10 of the codebook"
            );
            return Err(Problem::new(DataErrorKind::Count, message).at(self.miscount_at));
        }
        let codebook: [u8; 10] = self.codebook.clone()?.to_array();
        Ok(Emit {
            others: ByteSet::new(|byte| !byte.is_ascii_digit()),
            codebook: std::array::from_fn(|digit| codebook[digit % 10]),
            to_skip: self.header_len,
            count,
            found: 0,
        })
    }
}

pub(super) struct Emit {
    others: ByteSet,
    codebook: Row,
    to_skip: u64,
    count: u64,
    found: u64,
}

impl Emit {
    fn step(&mut self, chunk: Chunk<'_>, out: &mut Output<'_>) -> Result<(), Error> {
        let skipped = self.to_skip.min(chunk.bytes.len() as u64);
        self.to_skip -= skipped;
        for block in chunk.bytes[skipped as usize..].chunks_mut(BLOCK) {
            let found = kernels::delete(chunk.backend, &self.others, block);
            let wanted = self.count.saturating_sub(self.found).min(found as u64) as usize;
            let mut digits = &block[..wanted];
            if self.found == 0
                && let Some(first) = digits.split_off_first()
            {
                out.put(&[self.codebook[usize::from(first - b'0')]])?;
            }
            // A digit's high nibble gives the space before it, and its low nibble the new digit.
            let room = out.room(2 * digits.len())?;
            kernels::split_nibbles(chunk.backend, &[b' '; 16], &self.codebook, digits, room);
            out.commit(2 * digits.len());
            self.found += found as u64;
        }
        match chunk.last {
            true if self.found != self.count + 10 => Err(Error::Changed),
            true => out.put(b"\n"),
            false => Ok(()),
        }
    }
}
