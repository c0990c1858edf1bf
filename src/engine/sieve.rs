//! Finding the few symbols of a block that need a look, and learning which those are.
//!
//! A vector scan for first bytes lists the *starts*. A bitmap, indexed by the first three bytes,
//! then takes out those of characters that need nothing. To know which do, up to 4,096 characters
//! must be asked about for one first byte. Doing that for all would slow every run, so a *survey*
//! waits until the byte is common in the text.

use std::{collections::BTreeSet, ops::RangeInclusive};

use crate::{kernels::ByteSet, unicode::utf8};

/// A block with fewer starts than this is cheap enough as it is.
const MANY_STARTS: usize = 48;

/// A word for each first byte from 0xC0 up, and each second byte.
const WORDS: usize = 64 * 64;

/// It lets stray bytes through or not, so they must need no look.
#[derive(Clone)]
pub(super) struct Sieve {
    first_bytes: ByteSet,
    /// Bit `n` of a word says that no character with the third byte 0x80 + `n` needs a look. For a
    /// character of two bytes, all bits are alike.
    plain: Option<Box<[u64; WORDS]>>,
    /// The first character of each survey.
    surveyed: BTreeSet<char>,
}

impl Sieve {
    /// `is_start` says which ASCII needs a look.
    pub(super) fn new(is_start: impl Fn(u8) -> bool) -> Sieve {
        let first_bytes =
            ByteSet::new(|byte| utf8::is_lead(byte) || byte.is_ascii() && is_start(byte));
        Sieve { first_bytes, plain: None, surveyed: BTreeSet::new() }
    }

    /// The bytes at which a symbol that needs a look may start.
    pub(super) fn first_bytes(&self) -> &ByteSet {
        &self.first_bytes
    }

    /// `starts`, without those of the characters that are known to need nothing. No branch depends
    /// on them: each is stored, and the next is stored over it unless it stays.
    #[inline(always)]
    pub(super) fn narrow<'a>(&self, block: &[u8], starts: &'a mut [u16]) -> &'a [u16] {
        let Some(plain) = &self.plain else { return starts };
        let mut len = 0;
        for index in 0..starts.len() {
            let start = starts[index];
            let is_plain = match block.get(usize::from(start)..usize::from(start) + 3) {
                Some(&[first, second, third]) => plain[word_of(first, second)] >> (third % 64) & 1,
                _ => 0,
            };
            starts[len] = start;
            len += 1 - is_plain as usize;
        }
        &starts[..len]
    }

    /// If `block` has many `starts`, the character at the middle one. The commoner a character is,
    /// the sooner it comes up.
    pub(super) fn sample(block: &[u8], starts: &[u16]) -> Option<char> {
        let middle = starts.get(starts.len() / 2).filter(|_| starts.len() >= MANY_STARTS)?;
        bstr::decode_utf8(&block[usize::from(*middle)..]).0
    }

    /// Asks which characters around `sample` are plain, and gives them all, unless it has before.
    pub(super) fn survey(
        &mut self,
        sample: char,
        mut is_plain: impl FnMut(char) -> bool,
    ) -> Option<RangeInclusive<char>> {
        let characters = surveyed_with(sample)?;
        if !self.surveyed.insert(*characters.start()) {
            return None;
        }
        let mut words = [u64::MAX; 64];
        let mut bytes = [0; 4];
        for character in characters.clone().filter(|&character| !is_plain(character)) {
            let len = character.encode_utf8(&mut bytes).len();
            words[usize::from(bytes[1] % 64)] &= if len == 2 { 0 } else { !(1 << (bytes[2] % 64)) };
        }
        let len = sample.encode_utf8(&mut bytes).len();
        let [first, second, ..] = bytes;
        if len < 4 && words == [u64::MAX; 64] {
            self.first_bytes =
                ByteSet::new(|byte| byte != first && self.first_bytes.contains(byte));
            return Some(characters);
        }
        let plain = self.plain.get_or_insert_with(bytemuck::zeroed_box);
        if len < 4 {
            plain[word_of(first, 0)..][..64].copy_from_slice(&words);
        } else {
            plain[word_of(first, second)] = words[usize::from(second % 64)];
        }
        Some(characters)
    }
}

/// ASCII gets the words of 0xC0, which starts no character.
#[inline(always)]
fn word_of(first: u8, second: u8) -> usize {
    usize::from(first.saturating_sub(0xC0)) * 64 + usize::from(second % 64)
}

/// The characters with the same first byte, and for one of four bytes the same second too.
fn surveyed_with(sample: char) -> Option<RangeInclusive<char>> {
    let count = match sample.len_utf8() {
        1 => return None,
        2 => 64,
        _ => 64 * 64,
    };
    let first = u32::from(sample) / count * count;
    let mut characters = (first..first + count)
        .filter_map(char::from_u32)
        .filter(|c| c.len_utf8() == sample.len_utf8());
    Some(characters.next()?..=characters.next_back()?)
}
