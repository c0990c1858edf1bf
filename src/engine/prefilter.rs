//! Finding the *candidates* of a block: the few characters that a stage may have to change.
//!
//! A character that it surely leaves as it is, is *plain*. To know that all characters with some
//! first byte are plain, up to 4,096 must be asked about. Doing that for every byte would slow the
//! start of each run, so it waits until the byte is common in the text. Where only some are plain,
//! as in Hindi or Japanese, a few patterns of three bytes cover the common ones.

use std::ops::Range;

use super::strategy::Strategy;
use crate::{
    kernels::{Backend, ByteSet, Offsets, Pattern, Patterns},
    unicode::utf8,
};

/// A block with fewer candidates than this is cheap enough as it is.
const MANY_CANDIDATES: usize = 48;

/// Patterns slow the scan, so they are used only where more than one byte in this many is a
/// candidate.
const NEEDS_PATTERNS: usize = 32;

/// After so many blocks with patterns, a scan without them shows whether they are still needed.
const PATTERN_BLOCKS: usize = 16;

/// Once all patterns are in use, one is replaced at most once in so many blocks.
const BLOCKS_BEFORE_REPLACING: usize = 256;

/// The high nibbles of the continuation bytes.
const CONTINUATIONS: Range<u8> = 0x8..0xC;

/// Lists the candidates of a block. It may miss a stray byte, so a caller that changes stray bytes
/// must find them itself.
#[derive(Clone)]
pub(super) struct CharPrefilter {
    first_bytes: ByteSet,
    /// Bit `n` says that the characters with the first byte 0xC0 + `n` have been asked about.
    surveyed: u64,
    /// Patterns that match only plain characters.
    patterns: Patterns,
    patterns_made: usize,
    blocks_to_wait: usize,
    /// How many more blocks are scanned with the patterns.
    pattern_blocks_left: usize,
}

impl CharPrefilter {
    /// `is_candidate` says which ASCII characters are not plain.
    pub(super) fn new(is_candidate: impl Fn(u8) -> bool) -> CharPrefilter {
        CharPrefilter {
            first_bytes: ByteSet::new(|byte| {
                utf8::is_lead(byte) || byte.is_ascii() && is_candidate(byte)
            }),
            surveyed: 0,
            patterns: Patterns::default(),
            patterns_made: 0,
            blocks_to_wait: 0,
            pattern_blocks_left: 0,
        }
    }

    /// The bytes with which a character that is not plain may start.
    pub(super) fn first_bytes(&self) -> &ByteSet {
        &self.first_bytes
    }

    /// The candidates of `block`: the offsets of all characters that are not plain, and of some
    /// others.
    pub(super) fn find<'a>(
        &mut self,
        backend: Backend,
        block: &[u8],
        offsets: &'a mut Offsets,
    ) -> &'a [u16] {
        if self.pattern_blocks_left == 0 {
            let count = offsets.find(backend, &self.first_bytes, block).len();
            if self.patterns_made == 0 || !are_patterns_needed(block, count) {
                return offsets.first(count);
            }
            self.pattern_blocks_left = PATTERN_BLOCKS;
        }
        self.pattern_blocks_left -= 1;
        Strategy::Patterns.note_run();
        self.patterns.find_others(backend, &self.first_bytes, block, offsets)
    }

    /// If `block` has many `candidates`, its bytes from the middle one. The commoner a character
    /// is, the sooner it comes up.
    pub(super) fn sample<'a>(block: &'a [u8], candidates: &[u16]) -> Option<&'a [u8]> {
        let middle =
            candidates.get(candidates.len() / 2).filter(|_| candidates.len() >= MANY_CANDIDATES)?;
        Some(&block[usize::from(*middle)..]).filter(|sample| utf8::is_lead(sample[0]))
    }

    /// Stops listing `lead` if all its characters are plain. Says whether it is new.
    pub(super) fn survey(&mut self, lead: u8, mut is_plain: impl FnMut(char) -> bool) -> bool {
        let bit = 1 << (lead - 0xC0);
        if self.surveyed & bit != 0 {
            return false;
        }
        self.surveyed |= bit;
        let continuation = [CONTINUATIONS.map(|nibble| 1 << nibble).sum(), u16::MAX];
        let mut any_later_bytes = Pattern::of([lead, 0, 0]);
        any_later_bytes.0[1..].fill(continuation);
        if lead < 0xF0
            && Strategy::SkipLeads.is_chosen(true)
            && is_all_plain(any_later_bytes, &mut is_plain)
        {
            Strategy::SkipLeads.note_run();
            self.first_bytes = ByteSet::new(|byte| byte != lead && self.first_bytes.contains(byte));
        }
        true
    }

    /// Makes a pattern around the sample of `block` if that is plain, and says whether it has.
    pub(super) fn add_pattern(
        &mut self,
        block: &[u8],
        candidates: &[u16],
        is_plain: impl FnMut(char) -> bool,
    ) -> bool {
        self.blocks_to_wait = self.blocks_to_wait.saturating_sub(1);
        if self.blocks_to_wait > 0 || !are_patterns_needed(block, candidates.len()) {
            return false;
        }
        let sample = CharPrefilter::sample(block, candidates);
        let Some(pattern) = sample.and_then(|sample| widest_pattern(sample, is_plain)) else {
            return false;
        };
        self.patterns.set(self.patterns_made % Patterns::LEN, pattern);
        self.patterns_made += 1;
        if self.patterns_made >= Patterns::LEN {
            self.blocks_to_wait = BLOCKS_BEFORE_REPLACING;
        }
        true
    }
}

fn are_patterns_needed(block: &[u8], candidate_count: usize) -> bool {
    Strategy::Patterns.is_chosen(candidate_count > block.len() / NEEDS_PATTERNS)
}

/// The widest pattern of plain characters around the first character of `sample`. It allows one
/// more nibble after another, from the last byte backwards.
fn widest_pattern(sample: &[u8], mut is_plain: impl FnMut(char) -> bool) -> Option<Pattern> {
    let len = bstr::decode_utf8(sample).0?.len_utf8();
    let mut pattern = Pattern::of(*sample.first_chunk()?);
    if !is_all_plain(pattern, &mut is_plain) {
        return None;
    }
    // A third byte of four stands for 64 characters, so the second is left as it is.
    let widened_bytes: &[usize] = match len {
        2 => &[1],
        3 => &[2, 1],
        _ => &[2],
    };
    for &index in widened_bytes {
        for (half, nibbles) in [(1, 0..16), (0, CONTINUATIONS)] {
            for nibble in nibbles {
                let mut added = pattern;
                added.0[index][half] = 1 << nibble;
                if is_all_plain(added, &mut is_plain) {
                    pattern.0[index][half] |= 1 << nibble;
                }
            }
        }
    }
    if len == 2 {
        pattern.0[2] = [u16::MAX; 2];
    }
    Some(pattern)
}

/// Whether every character that starts as `pattern` does is plain. It has one first byte.
fn is_all_plain(pattern: Pattern, is_plain: &mut impl FnMut(char) -> bool) -> bool {
    let first = pattern.bytes_at(0).next().expect("it has one");
    let third_count = if first < 0xE0 { 1 } else { usize::MAX };
    let fourths = if first < 0xF0 { 0x80..=0x80 } else { 0x80..=0xBF };
    for second in pattern.bytes_at(1) {
        for third in pattern.bytes_at(2).take(third_count) {
            let character = |fourth| bstr::decode_utf8([first, second, third, fourth]).0;
            if !fourths.clone().filter_map(character).all(&mut *is_plain) {
                return false;
            }
        }
    }
    true
}
