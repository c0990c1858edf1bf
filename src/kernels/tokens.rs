//! Expanding each byte to a short string.

use super::{Backend, backend::vectorized, copy_span};

/// A string of at most [`Tokens::MAX_LEN`] bytes for each byte.
///
/// The look-up is scalar on every back end: arbitrary strings would need a gather, and one
/// branch-free word store for each byte costs less than that.
#[derive(Clone, Debug)]
pub struct Tokens {
    words: [[u8; Tokens::MAX_LEN]; 256],
    lens: [u8; 256],
}

impl Tokens {
    /// The longest string, and the output room needed for each input byte.
    pub const MAX_LEN: usize = 8;

    /// The table of `token`, whose strings must fit.
    pub fn new<T: AsRef<[u8]>>(token: impl Fn(u8) -> T) -> Tokens {
        let mut tokens = Tokens { words: [[0; Tokens::MAX_LEN]; 256], lens: [0; 256] };
        for byte in 0..256 {
            let token = token(byte as u8);
            let token = token.as_ref();
            tokens.words[byte][..token.len()].copy_from_slice(token);
            tokens.lens[byte] = token.len() as u8;
        }
        tokens
    }

    /// Writes the string of each input byte, and returns the length of them all.
    #[inline(always)]
    pub fn expand(&self, input: impl Iterator<Item = u8>, out: &mut [u8]) -> usize {
        let mut written = 0;
        for byte in input.map(usize::from) {
            out[written..written + Tokens::MAX_LEN].copy_from_slice(&self.words[byte]);
            written += usize::from(self.lens[byte]);
        }
        written
    }

    /// As `expand`, where only the bytes at `positions` change. The spans between are copied.
    pub fn expand_at(
        &self,
        backend: Backend,
        input: &[u8],
        positions: &[u16],
        out: &mut [u8],
    ) -> usize {
        if positions.len() > input.len() / 5 {
            return self.expand(input.iter().copied(), out);
        }
        // The vector back ends add nothing here but wider moves.
        let written: Option<usize> =
            vectorized!(backend, |_simd| Some(self.splice(input, positions, out)));
        written.unwrap_or_else(|| self.splice(input, positions, out))
    }

    #[inline(always)]
    fn splice(&self, input: &[u8], positions: &[u16], out: &mut [u8]) -> usize {
        let (mut read, mut written) = (0, 0);
        for at in positions.iter().map(|&at| usize::from(at)) {
            copy_span::<160>(&input[read..], at - read, &mut out[written..]);
            written += at - read;
            written += self.expand([input[at]].into_iter(), &mut out[written..]);
            read = at + 1;
        }
        out[written..][..input.len() - read].copy_from_slice(&input[read..]);
        written + input.len() - read
    }
}
