//! Room for the results that are too long for an entry, which all threads share.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};

use super::entry::{Entry, LongPlace};

/// Enough for every syllable of Hangul and every emoji. Only the words in use cost memory.
const WORDS: usize = 64 * 1024;

/// The words that are copied for any result.
const COPIED_WORDS: usize = 4;

pub(super) struct LongResults {
    words: Box<[AtomicU64; WORDS]>,
    used: AtomicUsize,
}

impl LongResults {
    /// The longest result that is kept, and the room that writing one needs.
    pub(super) const MAX_LEN: usize = 8 * COPIED_WORDS;

    pub(super) fn new() -> LongResults {
        LongResults { words: bytemuck::zeroed_box(), used: AtomicUsize::new(0) }
    }

    /// Keeps `result` if there is room, and gives its entry.
    pub(super) fn add(&self, result: &[u8]) -> Entry {
        if result.len() > LongResults::MAX_LEN {
            return Entry::NOT_KEPT;
        }
        let start = self.used.fetch_add(result.len().div_ceil(8), Ordering::Relaxed);
        let Some(words) = self.words.get(start..start + COPIED_WORDS) else {
            return Entry::NOT_KEPT;
        };
        for (word, bytes) in words.iter().zip(result.chunks(8)) {
            let mut padded = [0; 8];
            padded[..bytes.len()].copy_from_slice(bytes);
            word.store(u64::from_le_bytes(padded), Ordering::Relaxed);
        }
        Entry::long(LongPlace { start, len: result.len() })
    }

    /// Overwrites `out`, so that it starts with the result at `start`.
    #[inline(always)]
    pub(super) fn write(&self, start: usize, out: &mut [u8; LongResults::MAX_LEN]) {
        for (bytes, word) in
            out.as_chunks_mut().0.iter_mut().zip(&self.words[start..start + COPIED_WORDS])
        {
            *bytes = word.load(Ordering::Relaxed).to_le_bytes();
        }
    }
}
