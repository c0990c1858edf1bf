//! Picking the words by which an input is judged. They are few however long it is, and plain ASCII
//! is not among them, so it cannot drown the rest.
//!
//! The first words of legacy lines are all kept, then those with a byte that few have had, and some
//! more all along the input. Vector kernels skip whatever has nothing to add.

use std::collections::HashSet;

use bstr::ByteSlice;
use foldhash::fast::FixedState;

use super::words::{Kind, MAX_WORD_LEN, Seen, Word, bits_of, bytes_of, whole_len, word_at};
use crate::{
    kernels::{self, Backend, ByteSet, Sequences},
    unicode::lines::{line_end, line_start},
};

const BLOCK: usize = 8 * 1024;

/// Every different legacy word is kept until they are so many bytes.
const FIRST_WORDS_LEN: usize = 4 * 1024;
/// After that, a byte is wanted until it is in so many words.
const WORDS_PER_BYTE: u32 = 4;
/// A byte is not wanted at all once it has been met so often, since its words are then repeats.
const MEETINGS_PER_BYTE: u32 = 512;

/// A *sounding* takes so many bytes of words, wanted or not. Each is a quarter further into the
/// input than the last, so that a part in another encoding shows.
const SOUNDING_LEN: usize = 96;

/// The most valid words of each of two sorts. Legacy text has short ones by chance, and those must
/// not crowd out a line that is really UTF-8.
const MAX_VALID_WORDS: usize = 96;
const MAX_SHORT_LEN: usize = 4;
/// While all is valid, words are met only so often. They matter only if that changes.
const MEETINGS_WHILE_VALID: u32 = 1024;
/// Characters of UTF-8 in legacy lines are sought until so many have been met.
const MAX_HYBRID_MEETINGS: u32 = 32;

pub(super) struct Picker {
    backend: Backend,
    /// Whether valid UTF-8 is told from the rest. Under EBCDIC all words are legacy.
    knows_utf8: bool,
    pub(super) kept: Vec<Word>,
    pub(super) seen: Seen,
    /// The kept words of legacy lines, and those of valid ones.
    known: [HashSet<Box<[u8]>, FixedState>; 2],
    /// The start of a line that the input so far has not ended.
    pub(super) pending: Vec<u8>,
    /// The start of the input, as long as a word can be.
    first_bytes: Vec<u8>,
    /// The bytes that have been examined.
    len: u64,
    legacy_len: usize,
    /// For each byte beyond ASCII, the kept words that have it, and how often it has been met.
    words_with: [u32; 128],
    meetings: [u32; 128],
    wanted: ByteSet,
    next_sounding: u64,
    sounding_left: usize,
    /// The short valid words that are kept, and the long ones.
    valid_words: [usize; 2],
    /// The bytes beyond ASCII that no word of a valid line has had.
    new_in_valid: ByteSet,
    valid_meetings: u32,
    hybrid_meetings: u32,
}

impl Picker {
    pub(super) fn new(backend: Backend, knows_utf8: bool) -> Picker {
        Picker {
            backend,
            knows_utf8,
            kept: Vec::new(),
            seen: Seen::NOTHING,
            known: Default::default(),
            pending: Vec::new(),
            first_bytes: Vec::new(),
            len: 0,
            legacy_len: 0,
            words_with: [0; _],
            meetings: [0; _],
            wanted: ByteSet::new(|byte| !byte.is_ascii()),
            next_sounding: 0,
            sounding_left: 0,
            valid_words: [0; _],
            new_in_valid: ByteSet::new(|byte| !byte.is_ascii()),
            valid_meetings: 0,
            hybrid_meetings: 0,
        }
    }

    /// Takes the next bytes of the input.
    pub(super) fn add(&mut self, bytes: &[u8]) {
        self.first_bytes.extend(bytes.iter().take(MAX_WORD_LEN - self.first_bytes.len()));
        let (end_of_line, rest) = bytes.split_at(line_end(bytes, 0));
        self.pending.extend(end_of_line);
        if !rest.is_empty() {
            self.end_line();
            let (whole, start_of_line) = rest.split_at(line_start(rest, rest.len()));
            self.examine(whole);
            self.pending.extend(start_of_line);
        }
        if self.pending.len() > BLOCK {
            self.examine_pending(whole_len(&self.pending));
        }
    }

    /// Takes the pending line as it stands.
    pub(super) fn end_line(&mut self) {
        self.examine_pending(self.pending.len());
    }

    fn examine_pending(&mut self, len: usize) {
        let mut pending = std::mem::take(&mut self.pending);
        self.examine(&pending[..len]);
        pending.drain(..len);
        self.pending = pending;
    }

    /// `text` has whole lines, but a line of more than a block counts as several.
    fn examine(&mut self, mut text: &[u8]) {
        let is_valid_so_far = self.knows_utf8 && self.seen.in_legacy_lines == 0;
        if is_valid_so_far && kernels::is_utf8(self.backend, text) {
            if self.valid_meetings < MEETINGS_WHILE_VALID {
                self.meet_valid(text);
            }
            self.len += text.len() as u64;
            return;
        }
        while !text.is_empty() {
            let block_len = text.get(..BLOCK).map(|block| match line_start(block, BLOCK) {
                0 => whole_len(block),
                len => len,
            });
            let block;
            (block, text) = text.split_at(block_len.unwrap_or(text.len()));
            if self.len >= self.next_sounding {
                self.next_sounding = self.len + self.len / 4;
                self.sounding_left = SOUNDING_LEN;
            }
            self.meet_wanted(block);
            if self.knows_utf8 {
                self.meet_sequences(block);
            }
            self.len += block.len() as u64;
        }
    }

    /// Meets the words of the legacy lines that have a wanted byte.
    fn meet_wanted(&mut self, mut block: &[u8]) {
        let mut has_met = false;
        while let Some(at) = self.find_wanted(block) {
            let mut line;
            (line, block) = split_line(block, at);
            if self.is_valid(line) {
                block = skip_valid_lines(block);
                continue;
            }
            while let Some(at) = self.find_wanted(line) {
                let word = word_at(line, at);
                self.meet_legacy(&line[word.clone()], false);
                line = &line[word.end..];
            }
            has_met = true;
        }
        if has_met {
            self.wanted = ByteSet::new(|byte| !byte.is_ascii() && self.is_wanted(byte));
        }
    }

    fn find_wanted(&self, bytes: &[u8]) -> Option<usize> {
        match self.sounding_left {
            0 => Some(self.wanted.skip(self.backend, bytes)).filter(|&at| at < bytes.len()),
            _ => bytes.find_non_ascii_byte(),
        }
    }

    /// Meets the words that have a character of UTF-8.
    fn meet_sequences(&mut self, mut block: &[u8]) {
        loop {
            let seeks_hybrids = self.hybrid_meetings < MAX_HYBRID_MEETINGS;
            let sequences = if seeks_hybrids { Sequences::Any } else { Sequences::StartingRuns };
            let Some(at) = kernels::find_sequence(self.backend, sequences, block) else { return };
            let from_line = &block[line_start(block, at)..];
            let line;
            (line, block) = split_line(block, at);
            if !self.is_valid(line) {
                self.meet_hybrids(line);
            } else if self.valid_words[1] < MAX_VALID_WORDS {
                self.meet_valid(line);
            } else {
                block = skip_valid_lines(block);
                self.meet_new_in_valid(&from_line[..from_line.len() - block.len()]);
            }
        }
    }

    /// Meets the words that have a byte which no valid line has had. A legacy line that is valid by
    /// chance shows itself so, since it spells characters of other scripts than the real UTF-8
    /// does.
    fn meet_new_in_valid(&mut self, mut lines: &[u8]) {
        loop {
            let at = self.new_in_valid.skip(self.backend, lines);
            if at == lines.len() {
                return;
            }
            let word = word_at(lines, at);
            self.keep_valid(&lines[word.clone()]);
            lines = &lines[word.end..];
        }
    }

    fn keep_valid(&mut self, word: &[u8]) {
        let is_new = bits_of(word) & !self.seen.in_valid_lines != 0;
        let sort = usize::from(word.len() > MAX_SHORT_LEN);
        let has_room = self.valid_words[sort] < MAX_VALID_WORDS;
        let is_kept = (is_new || has_room) && self.keep(word, Kind::Valid);
        self.valid_words[sort] += usize::from(is_kept && has_room);
        if is_new {
            self.seen.in_valid_lines |= bits_of(word);
            self.new_in_valid =
                ByteSet::new(|byte| bits_of(&[byte]) & !self.seen.in_valid_lines != 0);
        }
    }

    fn meet_hybrids(&mut self, mut line: &[u8]) {
        while self.hybrid_meetings < MAX_HYBRID_MEETINGS
            && let Some(at) = kernels::find_sequence(self.backend, Sequences::Any, line)
        {
            let word = word_at(line, at);
            if Kind::in_legacy_line(&line[word.clone()]) != Kind::Stray {
                self.hybrid_meetings += 1;
                self.seen.has_hybrid_lines = true;
                self.meet_legacy(&line[word.clone()], true);
            }
            line = &line[word.end..];
        }
    }

    fn is_valid(&self, line: &[u8]) -> bool {
        self.knows_utf8 && str::from_utf8(line).is_ok()
    }

    fn is_wanted(&self, byte: u8) -> bool {
        let index = usize::from(byte & 0x7F);
        self.meetings[index] < MEETINGS_PER_BYTE
            && (self.legacy_len < FIRST_WORDS_LEN || self.words_with[index] < WORDS_PER_BYTE)
    }

    fn meet_legacy(&mut self, word: &[u8], is_sought: bool) {
        let high_bytes = bits_of(word);
        let is_wanted = is_sought
            || self.sounding_left > 0
            || bytes_of(high_bytes).any(|byte| self.is_wanted(byte));
        let kind = if self.knows_utf8 { Kind::in_legacy_line(word) } else { Kind::Stray };
        let is_kept = is_wanted && self.keep(word, kind);
        self.legacy_len += if is_kept { word.len() } else { 0 };
        self.sounding_left = self.sounding_left.saturating_sub(word.len());
        self.seen.in_legacy_lines |= high_bytes;
        self.seen.strays |= match kind {
            Kind::Stray => high_bytes,
            _ => word.utf8_chunks().fold(0, |bits, chunk| bits | bits_of(chunk.invalid())),
        };
        for index in bytes_of(high_bytes).map(|byte| usize::from(byte & 0x7F)) {
            self.words_with[index] += u32::from(is_kept);
            self.meetings[index] = self.meetings[index].saturating_add(1);
        }
    }

    fn meet_valid(&mut self, mut lines: &[u8]) {
        while let Some(at) = lines.find_non_ascii_byte() {
            let place = word_at(lines, at);
            let word = &lines[place.clone()];
            self.valid_meetings = self.valid_meetings.saturating_add(1);
            self.keep_valid(word);
            if self.valid_meetings == MEETINGS_WHILE_VALID {
                return;
            }
            lines = &lines[place.end..];
        }
    }

    /// Returns whether the word is new.
    fn keep(&mut self, word: &[u8], kind: Kind) -> bool {
        let known = &mut self.known[usize::from(kind == Kind::Valid)];
        let is_new = !known.contains(word);
        if is_new {
            known.insert(word.into());
            let starts_input = self.kept.is_empty() && self.first_bytes.starts_with(word);
            self.kept.push(Word { bytes: word.into(), kind, starts_input });
        }
        is_new
    }
}

/// The line that has the byte at `at`, and what follows it.
fn split_line(text: &[u8], at: usize) -> (&[u8], &[u8]) {
    let (before, rest) = text.split_at(line_end(text, at));
    (&before[line_start(before, at)..], rest)
}

/// `text` from the line that has its first stray byte.
fn skip_valid_lines(text: &[u8]) -> &[u8] {
    str::from_utf8(text).err().map_or(&[], |error| &text[line_start(text, error.valid_up_to())..])
}
