//! Shuffling an alphabet into a key.
//!
//! A seed gives the same key in every release and on every platform. No crate promises that of its
//! shuffle, so the two algorithms are here, and must never change.

use std::{convert::Infallible, io};

/// Shuffles with the system's random numbers: one 64-bit seed could not reach all 52! keys.
pub(super) fn shuffle<const N: usize>(symbols: [u8; N]) -> io::Result<[u8; N]> {
    Ok(fisher_yates(symbols, getrandom::u64)?)
}

/// Shuffles with SplitMix64, started at `seed`.
pub(super) fn shuffle_seeded<const N: usize>(symbols: [u8; N], seed: u64) -> [u8; N] {
    let mut state = seed;
    let Ok(symbols) = fisher_yates(symbols, || Ok::<_, Infallible>(split_mix_64(&mut state)));
    symbols
}

fn split_mix_64(state: &mut u64) -> u64 {
    *state = state.wrapping_add(0x9E37_79B9_7F4A_7C15);
    let mut mixed = *state;
    mixed = (mixed ^ (mixed >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    mixed ^ (mixed >> 31)
}

fn fisher_yates<const N: usize, E>(
    mut symbols: [u8; N],
    mut draw: impl FnMut() -> Result<u64, E>,
) -> Result<[u8; N], E> {
    for last in (1..N).rev() {
        let choices = last as u64 + 1;
        // Draws from the incomplete last round of `choices` would favour the low places.
        let limit = u64::MAX - u64::MAX % choices;
        let mut number = draw()?;
        while number >= limit {
            number = draw()?;
        }
        symbols.swap(last, (number % choices) as usize);
    }
    Ok(symbols)
}
