//! Copying a text with some of its parts replaced.

use super::advance::Advance;

/// Copies the gap up to a match, and then writes the match's replacement.
///
/// A gap of up to `SHORT_GAP` bytes is copied at that length, which needs no call and no branch on
/// its size. The surplus is written over by what follows. With a `SHORT_GAP` of 4, `a&bc` gives
/// `a&bc` for the gap `a`, then `a&amp;` for the match, and at last `a&amp;bc`.
#[derive(Debug)]
pub struct Splicer<'a, const SHORT_GAP: usize> {
    input: &'a [u8],
    output: &'a mut [u8],
    read: usize,
    written: usize,
}

impl<'a, const SHORT_GAP: usize> Splicer<'a, SHORT_GAP> {
    /// Starts after the parts of `input` and `output` that are `done`.
    #[inline(always)]
    pub fn new(input: &'a [u8], output: &'a mut [u8], done: Advance) -> Self {
        Splicer { input, output, read: done.read, written: done.written }
    }

    /// How far it has come.
    #[inline(always)]
    pub fn done(&self) -> Advance {
        Advance { read: self.read, written: self.written }
    }

    /// Whether the input at `offset` has been copied or replaced.
    #[inline(always)]
    pub fn is_past(&self, offset: usize) -> bool {
        offset < self.read
    }

    /// Whether `len` more bytes fit the output.
    #[inline(always)]
    pub fn has_room(&self, len: usize) -> bool {
        self.written + len <= self.output.len()
    }

    /// Copies the input up to the offset `end`, and returns the length of that gap.
    #[inline(always)]
    pub fn copy_gap(&mut self, end: usize) -> usize {
        debug_assert!(!self.is_past(end));
        let len = end - self.read;
        copy_prefix::<SHORT_GAP>(&self.input[self.read..], len, &mut self.output[self.written..]);
        self.read = end;
        self.written += len;
        len
    }

    /// Replaces the next `match_len` bytes by the first `len` of `word`. All of `word` must fit.
    #[inline(always)]
    pub fn replace_by_word<const N: usize>(&mut self, match_len: usize, word: [u8; N], len: usize) {
        debug_assert!(len <= N);
        self.output[self.written..self.written + N].copy_from_slice(&word);
        self.read += match_len;
        self.written += len;
    }

    /// Replaces the next `match_len` bytes by the first `len` of `bytes`. That is fastest where
    /// `bytes` has at least 16.
    #[inline(always)]
    pub fn replace_by_prefix(&mut self, match_len: usize, bytes: &[u8], len: usize) {
        copy_prefix::<16>(bytes, len, &mut self.output[self.written..]);
        self.read += match_len;
        self.written += len;
    }

    /// Copies the last gap, up to `end`. There is none if a match has reached past that.
    #[inline(always)]
    pub fn finish(&mut self, end: usize) -> usize {
        self.copy_gap(end.max(self.read))
    }
}

/// Copies the first `len` bytes of `source` to `out`, or `SHORT` bytes if that is more.
#[inline(always)]
fn copy_prefix<const SHORT: usize>(source: &[u8], len: usize, out: &mut [u8]) {
    /// Were this inlined, the compiler would join both copies into one call.
    #[inline(never)]
    fn copy_exactly(source: &[u8], len: usize, out: &mut [u8]) {
        out[..len].copy_from_slice(&source[..len]);
    }
    match (source.first_chunk::<SHORT>(), out.first_chunk_mut::<SHORT>()) {
        (Some(source), Some(out)) if len <= SHORT => *out = *source,
        _ => copy_exactly(source, len, out),
    }
}
