//! Copying a text with some of its parts replaced, or with each byte expanded to a short string.

use super::{backend::Backend, vector::Advance};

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
        self.replace_by_up_to::<16>(match_len, bytes, len);
    }

    /// The same, where `len` is often up to `SHORT`, and `bytes` has at least so many.
    #[inline(always)]
    pub fn replace_by_up_to<const SHORT: usize>(
        &mut self,
        match_len: usize,
        bytes: &[u8],
        len: usize,
    ) {
        copy_prefix::<SHORT>(bytes, len, &mut self.output[self.written..]);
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

/// Where more than one byte in this many changes, looking up every byte is faster than splicing.
const DENSE: usize = 5;

/// A string of at most [`Expansions::MAX_LEN`] bytes for each byte.
///
/// The look-up is scalar on every back end: arbitrary strings would need a gather, and one
/// branch-free word store for each byte costs less than that.
#[derive(Clone, Debug)]
pub struct Expansions {
    words: [[u8; Expansions::MAX_LEN]; 256],
    lens: [u8; 256],
}

impl Expansions {
    /// The longest string, and the output room needed for each input byte.
    pub const MAX_LEN: usize = 8;

    /// The table of `expand`.
    pub fn new<T: AsRef<[u8]>>(expand: impl Fn(u8) -> T) -> Expansions {
        let mut table = Expansions { words: [[0; Expansions::MAX_LEN]; 256], lens: [0; 256] };
        for byte in 0..=u8::MAX {
            let string = expand(byte);
            let string = string.as_ref();
            assert!(string.len() <= Expansions::MAX_LEN);
            table.words[usize::from(byte)][..string.len()].copy_from_slice(string);
            table.lens[usize::from(byte)] = string.len() as u8;
        }
        table
    }

    /// The string of `byte`.
    pub fn get(&self, byte: u8) -> &[u8] {
        let len = self.lens[usize::from(byte)];
        &self.words[usize::from(byte)][..usize::from(len)]
    }

    /// Writes the string of each input byte, and returns the length of them all.
    #[inline(always)]
    pub fn expand(&self, input: impl Iterator<Item = u8>, out: &mut [u8]) -> usize {
        let mut written = 0;
        for byte in input.map(usize::from) {
            out[written..written + Expansions::MAX_LEN].copy_from_slice(&self.words[byte]);
            written += usize::from(self.lens[byte]);
        }
        written
    }

    /// Does what [`Expansions::expand`] does, where only the bytes at `offsets` change.
    pub fn expand_at(
        &self,
        backend: Backend,
        input: &[u8],
        offsets: &[u16],
        out: &mut [u8],
    ) -> usize {
        debug_assert!(offsets.is_sorted());
        debug_assert!(out.len() >= input.len() * Expansions::MAX_LEN);
        if offsets.len() > input.len() / DENSE {
            return self.expand(input.iter().copied(), out);
        }
        backend.enable(
            #[inline(always)]
            || self.splice(input, offsets, out),
        )
    }

    #[inline(always)]
    fn splice(&self, input: &[u8], offsets: &[u16], out: &mut [u8]) -> usize {
        let mut splicer = Splicer::<160>::new(input, out, Advance::default());
        for &offset in offsets {
            let offset = usize::from(offset);
            splicer.copy_gap(offset);
            let byte = usize::from(input[offset]);
            splicer.replace_by_word(1, self.words[byte], self.lens[byte].into());
        }
        splicer.finish(input.len());
        splicer.done().written
    }
}
