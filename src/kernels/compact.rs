//! Removing bytes in place: the members of a set, or their repeats.

use fearless_simd::prelude::*;

use super::{
    Advance, Backend, ByteSet,
    backend::vectorized,
    set::{Probe, probing},
    vector::{Mask, lanes, load, pack, preceding, splat, store},
};

/// Removes the members of `set` from `bytes`, and returns the new length.
pub fn delete(backend: Backend, set: &ByteSet, bytes: &mut [u8]) -> usize {
    let Advance { read, mut written } =
        probing!(backend, set, |simd, probe| remove(simd, probe, None, bytes));
    for at in read..bytes.len() {
        let byte = bytes[at];
        bytes[written] = byte;
        written += usize::from(!set.contains(byte));
    }
    written
}

/// Removes each member of `set` that equals the byte before it, and returns the new length.
/// `before` is the byte that came before `bytes`.
pub fn squeeze(backend: Backend, set: &ByteSet, before: Option<u8>, bytes: &mut [u8]) -> usize {
    let Some(&first) = bytes.first() else { return 0 };
    let before = before.unwrap_or(!first);
    let Advance { read, mut written } =
        probing!(backend, set, |simd, probe| remove(simd, probe, Some(before), bytes));
    let mut before = bytes[..written].last().copied().unwrap_or(before);
    for at in read..bytes.len() {
        let byte = bytes[at];
        bytes[written] = byte;
        written += usize::from(!(set.contains(byte) & (byte == before)));
        before = byte;
    }
    written
}

/// Removes the members from whole groups of vectors: all of them, or with `before`, the repeats.
///
/// A group with nothing to remove is only moved. It is long enough that the branch is predictable
/// when there is a match on every line, and that a wrong guess costs less than the group does.
#[inline(always)]
fn remove<S: Simd>(simd: S, probe: impl Probe<S>, before: Option<u8>, bytes: &mut [u8]) -> Advance {
    const GROUP: usize = 4;
    let group_len = GROUP * lanes::<S>();
    let Advance { mut read, mut written } = Advance::default();
    let mut earlier = splat(simd, before.unwrap_or(0));
    while let Some(group) = bytes.get(read..read + group_len) {
        let mut vectors = [(earlier, Mask::<S>::splat(simd, false)); GROUP];
        let mut any = vectors[0].1;
        for (i, (vector, removed)) in vectors.iter_mut().enumerate() {
            *vector = load(simd, &group[i * lanes::<S>()..]);
            *removed = probe.members(*vector);
            if before.is_some() {
                *removed &= vector.simd_eq(preceding::<S>(earlier, *vector));
            }
            (earlier, any) = (*vector, any | *removed);
        }
        let (out, mut len) = (&mut bytes[written..written + group_len], 0);
        if any.any_true() {
            for (vector, removed) in vectors {
                len += pack(simd, vector, !removed, &mut out[len..]);
            }
        } else {
            for (vector, _) in vectors {
                store::<S>(vector, &mut out[len..]);
                len += lanes::<S>();
            }
        }
        (read, written) = (read + group_len, written + len);
    }
    Advance { read, written }
}
