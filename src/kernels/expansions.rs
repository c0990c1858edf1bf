//! Expanding each byte to a short string.

use super::{advance::Advance, backend::Backend, splice::Splicer};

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

    /// As `expand`, where only the bytes at `offsets` change.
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
