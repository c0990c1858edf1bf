//! Seeing that an input is UTF-8 already, or has lines that are, though `--from` names another
//! encoding. All of a file is judged, or the start of a stream.
//!
//! Being valid UTF-8 proves nothing: `状态` in GBK is, and so is `Ні` in Windows-1251. So a word
//! *tells* only if it is an ordinary word as UTF-8, and is none in the named encoding. A line is
//! UTF-8 if its telling characters are at least as many as its stray bytes.

use std::{
    array::from_fn,
    io::{self, Read},
};

use bstr::ByteSlice;
use icu_properties::props::{EnumeratedProperty, GeneralCategory, GeneralCategoryGroup, Script};

use crate::{
    encoding::{Encoding, Scheme},
    probe::{Content, Probe, SAMPLE_LEN},
    stream::keep_last,
    unicode::{
        lines::{line_end, line_start},
        utf8,
    },
};

/// How many bytes of a file are read at a time.
const READ_LEN: usize = 128 * 1024;

/// How many bytes of ASCII are kept from before a stream's first other byte. They start the word
/// that has that byte.
const WORD_START_LEN: usize = 64;

/// Whether the file that `open` gives has UTF-8 that `named` would read as other text.
pub(crate) fn would_garble<R: Read>(
    open: impl FnOnce() -> io::Result<R>,
    probe: Probe,
    named: Encoding,
) -> io::Result<bool> {
    if probe.bom.is_some() {
        return Ok(false);
    }
    if let Some(mut evidence) = Utf8Evidence::against(named) {
        let is_unsure_after = |piece: &[u8]| {
            evidence.add(piece);
            !evidence.is_sure()
        };
        return Ok(!all_pieces(open()?, is_unsure_after)?);
    }
    if named.reads_ascii() || matches!(probe.content, Content::Wide(_)) {
        return Ok(false);
    }
    // Wide text and EBCDIC do not even share ASCII with UTF-8, so any plain text counts.
    let mut has_text = false;
    let is_plain = |piece: &[u8]| {
        has_text |= !piece.is_empty();
        !piece.contains(&0) && str::from_utf8(piece).is_ok()
    };
    Ok(all_pieces(open()?, is_plain)? && has_text)
}

/// Whether all of a file passes `test`, which gets whole lines where it can, and whole characters.
fn all_pieces(mut file: impl Read, mut test: impl FnMut(&[u8]) -> bool) -> io::Result<bool> {
    let mut buffer = Vec::with_capacity(READ_LEN);
    loop {
        file.by_ref().take((READ_LEN - buffer.len()) as u64).read_to_end(&mut buffer)?;
        if buffer.len() < READ_LEN {
            return Ok(test(&buffer));
        }
        let len = match line_start(&buffer, READ_LEN) {
            0 => READ_LEN - utf8::cut_char_len(&buffer),
            len => len,
        };
        if !test(&buffer[..len]) {
            return Ok(false);
        }
        buffer.drain(..len);
    }
}

/// Watches a stream for UTF-8. It judges a sample's length from the first that is not ASCII.
pub(super) struct Utf8Watch {
    pub(super) named: Encoding,
    /// Evidence that has seen nothing. A copy of it judges the bytes afresh whenever there are
    /// more.
    blank_evidence: Utf8Evidence,
    /// The end of the ASCII so far.
    before: Vec<u8>,
    bytes: Vec<u8>,
}

impl Utf8Watch {
    /// `None` if a stream cannot be converted twice from the `named` encoding.
    pub(super) fn against(named: Encoding) -> Option<Utf8Watch> {
        let blank_evidence = Utf8Evidence::against(named)?;
        Some(Utf8Watch { named, blank_evidence, before: Vec::new(), bytes: Vec::new() })
    }

    /// Takes the next bytes of the stream.
    pub(super) fn add(&mut self, mut bytes: &[u8]) {
        if self.bytes.is_empty() {
            let ascii;
            (ascii, bytes) = bytes.split_at(bytes.find_non_ascii_byte().unwrap_or(bytes.len()));
            keep_last(&mut self.before, ascii, WORD_START_LEN);
        }
        self.bytes.extend(bytes.iter().take(SAMPLE_LEN - self.bytes.len()));
    }

    pub(super) fn has_begun(&self) -> bool {
        !self.bytes.is_empty()
    }

    pub(super) fn is_full(&self) -> bool {
        self.bytes.len() == SAMPLE_LEN
    }

    pub(super) fn is_in_mid_line(&self) -> bool {
        !matches!(self.bytes.last(), Some(b'\n' | b'\r'))
    }

    pub(super) fn is_utf8(&self) -> bool {
        if !self.has_begun() {
            return false;
        }
        let whole = &self.bytes[..self.bytes.len() - utf8::cut_char_len(&self.bytes)];
        let mut evidence = self.blank_evidence.clone();
        evidence.add(&[&self.before, whole].concat());
        evidence.is_sure()
    }
}

/// A line is given up once its stray bytes are so many more than its valid characters.
const MAX_LEAD_OF_STRAYS: usize = 2;

/// In an East Asian encoding, nearly any bytes spell a word. But an ordinary word of UTF-8 with so
/// many continuation bytes is not valid there by chance.
const SURE_CONTINUATION_BYTES: usize = 4;

/// Nor is any input with no stray byte, and so many different characters beyond ASCII.
const SURE_CHARACTERS: usize = 5;

/// In an East Asian encoding, many a character is valid UTF-8 by itself. So there, short words
/// tell only if they are in one of so many lines that could be UTF-8.
const EAST_ASIAN_LINES_PER_SHORT_WORD: u64 = 20;

/// What the lines so far say.
#[derive(Clone)]
pub(crate) struct Utf8Evidence {
    named: Named,
    /// The lines that have a [candidate](find_candidate).
    lines: u64,
    /// The UTF-8 lines with a word of [`SURE_CONTINUATION_BYTES`], and those with only shorter
    /// ones.
    lines_with_long_words: u64,
    lines_with_short_words: u64,
    has_strays: bool,
    /// The first few different characters beyond ASCII.
    characters: Vec<char>,
    /// A word as the named encoding reads it.
    reading: String,
}

#[derive(Clone)]
enum Named {
    CodePage(Box<[Option<char>; 256]>),
    EastAsian(&'static encoding_rs::Encoding),
}

impl Utf8Evidence {
    /// `None` for an encoding that would not turn UTF-8 into other text without a sign: UTF-8
    /// itself, ASCII, and those that do not even share ASCII with it.
    pub(crate) fn against(named: Encoding) -> Option<Utf8Evidence> {
        let named = match named.scheme() {
            _ if named == Encoding::ASCII || !named.reads_ascii() => return None,
            Scheme::Utf8 | Scheme::Cesu8 | Scheme::Utf16(_) | Scheme::Utf32(_) => return None,
            Scheme::CodePage(page) => Named::CodePage(Box::new(page.characters())),
            Scheme::EastAsian(encoding) => Named::EastAsian(encoding),
        };
        Some(Utf8Evidence {
            named,
            lines: 0,
            lines_with_long_words: 0,
            lines_with_short_words: 0,
            has_strays: false,
            characters: Vec::new(),
            reading: String::new(),
        })
    }

    /// Takes the next part of the input. A line that is in two parts counts as two lines.
    pub(crate) fn add(&mut self, mut text: &[u8]) {
        self.has_strays = self.has_strays || str::from_utf8(text).is_err();
        while let Some(at) = find_candidate(text) {
            let end = line_end(text, at);
            self.add_line(&text[line_start(text, at)..end]);
            text = &text[end..];
        }
    }

    pub(crate) fn is_sure(&self) -> bool {
        let lines_per_short_word = match self.named {
            Named::CodePage(_) => u64::MAX,
            Named::EastAsian(_) => EAST_ASIAN_LINES_PER_SHORT_WORD,
        };
        self.lines_with_long_words > 0
            || self.lines_with_short_words.saturating_mul(lines_per_short_word) >= self.lines.max(1)
            || !self.has_strays && self.characters.len() == SURE_CHARACTERS
    }

    fn add_line(&mut self, line: &[u8]) {
        self.lines += 1;
        let Some(strays) = count_strays_if_few(line) else { return };
        let mut telling = 0;
        let mut has_long_word = false;
        let words = line.split(|&byte| !is_in_word(byte)).filter(|word| !word.is_ascii());
        for word in words.filter_map(|word| str::from_utf8(word).ok()) {
            let beyond_ascii = || word.chars().filter(|character| !character.is_ascii());
            beyond_ascii().for_each(|character| self.note(character));
            let is_long = matches!(self.named, Named::EastAsian(_))
                && continuation_bytes(word) >= SURE_CONTINUATION_BYTES;
            if is_ordinary(word) && (is_long || !self.is_word_in_named_encoding(word.as_bytes())) {
                telling += beyond_ascii().count();
                has_long_word |= is_long;
            }
        }
        if telling >= strays.max(1) {
            self.lines_with_long_words += u64::from(has_long_word);
            self.lines_with_short_words += u64::from(!has_long_word);
        }
    }

    fn note(&mut self, character: char) {
        if self.characters.len() < SURE_CHARACTERS && !self.characters.contains(&character) {
            self.characters.push(character);
        }
    }

    fn is_word_in_named_encoding(&mut self, bytes: &[u8]) -> bool {
        self.reading.clear();
        match &self.named {
            Named::CodePage(characters) => {
                let character = |&byte| characters[usize::from(byte)].unwrap_or('\u{FFFD}');
                self.reading.extend(bytes.iter().map(character));
            }
            Named::EastAsian(encoding) => {
                self.reading.reserve(3 * bytes.len());
                let mut decoder = encoding.new_decoder_without_bom_handling();
                let _ = decoder.decode_to_string(bytes, &mut self.reading, true);
            }
        }
        is_word_that_can_be_utf8(&self.reading)
    }
}

/// The first place where the bytes beyond ASCII start as a character of UTF-8 does. A line with no
/// such place has no valid word, and in another encoding most lines have none.
fn find_candidate(text: &[u8]) -> Option<usize> {
    const BLOCK: usize = 32;
    let byte = |index: usize| text.get(index).copied().unwrap_or(b' ');
    let is_candidate =
        |&at: &usize| starts_run(byte(at.wrapping_sub(1)), byte(at), byte(at + 1), byte(at + 2));
    // This only skips ahead. It has no branch within a block, and so is compiled to vectors.
    let has_candidate = |block: &[u8; BLOCK + 3]| {
        let verdicts: [u8; BLOCK] =
            from_fn(|at| starts_run(block[at], block[at + 1], block[at + 2], block[at + 3]).into());
        verdicts != [0; BLOCK]
    };
    if is_candidate(&0) {
        return Some(0);
    }
    let mut skipped = 0;
    while text[skipped..].first_chunk().is_some_and(|block| !has_candidate(block)) {
        skipped += BLOCK;
    }
    (skipped + 1..text.len()).find(is_candidate)
}

#[inline(always)]
fn starts_run(before: u8, first: u8, second: u8, third: u8) -> bool {
    (before < 0x80)
        & (first >= 0xC2)
        & utf8::is_continuation(second)
        & ((first < 0xE0) != utf8::is_continuation(third))
}

fn is_in_word(byte: u8) -> bool {
    !byte.is_ascii() || byte.is_ascii_alphabetic()
}

/// A line in another encoding is mostly given up after a few bytes, which keeps this fast.
fn count_strays_if_few(mut line: &[u8]) -> Option<usize> {
    let (mut strays, mut characters) = (0, 0);
    while let Some(at) = line.find_non_ascii_byte() {
        let character = utf8::decode(&line[at..]);
        characters += usize::from(character.is_some());
        strays += usize::from(character.is_none());
        if strays > characters + MAX_LEAD_OF_STRAYS {
            return None;
        }
        line = &line[at + character.map_or(1, char::len_utf8)..];
    }
    (strays <= characters).then_some(strays)
}

fn continuation_bytes(word: &str) -> usize {
    word.len() - word.chars().count()
}

/// Whether people write `word`: its characters are common, and its letters are of one script.
fn is_ordinary(word: &str) -> bool {
    let letters = || word.chars().filter(|character| character.is_alphabetic());
    let mut scripts = letters().map(Script::for_char).filter(|&script| is_alphabet(script));
    let script = scripts.next();
    // Two bytes of another encoding are often one Greek, Cyrillic, Hebrew or Arabic letter, and the
    // three of Czech `ěžš` are one of Hangul.
    let foreign_letters = letters().filter(|&letter| Script::for_char(letter) != Script::Latin);
    let is_lone_letter = foreign_letters.count() == 1
        && (continuation_bytes(word) == 1 || script == Some(Script::Latin));
    let starts_with_accent = word.starts_with(|character| {
        GeneralCategoryGroup::Mark.contains(GeneralCategory::for_char(character))
    });
    word.chars().all(is_common)
        && scripts.all(|other| Some(other) == script)
        && !is_lone_letter
        && !starts_with_accent
        && !has_capital_after_small_letter(word)
}

/// The scripts that are left out here have no spaces, so they may stand next to any other.
fn is_alphabet(script: Script) -> bool {
    use Script as S;
    ![S::Common, S::Inherited, S::Han, S::Hiragana, S::Katakana, S::Hangul, S::Thai]
        .contains(&script)
}

/// Of the characters of two bytes, which are the easiest to spell by chance, only those of living
/// languages count.
fn is_common(character: char) -> bool {
    match u32::from(character) {
        ..0x80 | 0xA0..=0x17F => true,
        // Vietnamese, Romanian and Azerbaijani letters, and the usual accents.
        0x1A0 | 0x1A1 | 0x1AF | 0x1B0 | 0x218..=0x21B | 0x18F | 0x259 | 0x300..=0x30C => true,
        // Greek, Cyrillic, Armenian, Hebrew and Arabic.
        0x386..=0x3CE | 0x400..=0x45F | 0x490 | 0x491 | 0x531..=0x586 | 0x5D0..=0x5EA => true,
        0x60C | 0x61F..=0x652 | 0x67E | 0x686 | 0x698 | 0x6A9 | 0x6AF | 0x6CC => true,
        0x80..0x800 => false,
        _ => !matches!(
            GeneralCategory::for_char(character),
            GeneralCategory::Unassigned | GeneralCategory::PrivateUse
        ),
    }
}

/// Whether `word` is one of those that another encoding really spells as valid UTF-8: a word in a
/// script other than Latin, or one in capitals such as `IRMÃ”` or `VÝŠKA`.
fn is_word_that_can_be_utf8(word: &str) -> bool {
    let letters = word.trim_end_matches(['\u{A0}', '»', '›', '”', '’', '“', '‘', '…', '™', '®']);
    let Some(script) = letters.chars().next().map(Script::for_char) else { return false };
    let are_of_script = |c: char| c.is_alphabetic() && Script::for_char(c) == script;
    if !letters.chars().all(are_of_script) {
        return false;
    }
    match script {
        Script::Latin => letters.chars().all(char::is_uppercase) && letters.chars().count() >= 2,
        _ => !has_capital_after_small_letter(letters),
    }
}

/// Capitals of ASCII do not count, since names in programs have them anywhere.
fn has_capital_after_small_letter(word: &str) -> bool {
    word.chars().skip_while(|c| !c.is_lowercase()).any(|c| c.is_uppercase() && !c.is_ascii())
}
