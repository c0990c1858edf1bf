//! Removing bytes in place: the members of a set, or their repeats.

use fearless_simd::prelude::*;

use super::{
    advance::Advance,
    backend::{Backend, vectorized},
    set::{ByteSet, Probe, probing},
    vector::{Mask, lanes, load, pack, preceding, splat, store},
};

/// Removes the members of `set` from `bytes`, and returns the new length.
pub fn delete(backend: Backend, set: &ByteSet, bytes: &mut [u8]) -> usize {
    let Advance { read, mut written } =
        probing!(backend, set, |simd, probe| remove(simd, probe, Removal::Members, bytes));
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
    // At the start of a stream, any byte that differs from the first will do.
    let before = before.unwrap_or(!first);
    let Advance { read, mut written } = probing!(backend, set, |simd, probe| {
        remove(simd, probe, Removal::Repeats { before }, bytes)
    });
    let mut before = bytes[..written].last().copied().unwrap_or(before);
    for at in read..bytes.len() {
        let byte = bytes[at];
        let is_repeat = set.contains(byte) & (byte == before);
        bytes[written] = byte;
        written += usize::from(!is_repeat);
        before = byte;
    }
    written
}

#[derive(Clone, Copy)]
enum Removal {
    Members,
    /// Only the members that equal the byte before them. `before` precedes the first byte.
    Repeats {
        before: u8,
    },
}

/// Works on whole groups of vectors.
///
/// A group with nothing to remove is only moved. It is long enough that the branch is predictable
/// when there is a match on every line, and that a wrong guess costs less than the group does.
#[inline(always)]
fn remove<S: Simd>(simd: S, probe: impl Probe<S>, removal: Removal, bytes: &mut [u8]) -> Advance {
    const GROUP: usize = 4;
    let group_len = GROUP * lanes::<S>();
    let no_lanes = Mask::<S>::splat(simd, false);
    let mut earlier = match removal {
        Removal::Members => splat(simd, 0),
        Removal::Repeats { before } => splat(simd, before),
    };
    let mut read = 0;
    let mut written = 0;
    while let Some(group) = bytes.get(read..read + group_len) {
        let mut vectors = [(earlier, no_lanes); GROUP];
        let mut any_removed = no_lanes;
        for (i, (vector, removed)) in vectors.iter_mut().enumerate() {
            *vector = load(simd, &group[i * lanes::<S>()..]);
            *removed = probe.members(*vector);
            if let Removal::Repeats { .. } = removal {
                *removed &= vector.simd_eq(preceding::<S>(earlier, *vector));
            }
            earlier = *vector;
            any_removed |= *removed;
        }
        let out = &mut bytes[written..written + group_len];
        let mut len = 0;
        if any_removed.any_true() {
            for (vector, removed) in vectors {
                len += pack(simd, vector, !removed, &mut out[len..]);
            }
        } else {
            for (vector, _) in vectors {
                store::<S>(vector, &mut out[len..]);
                len += lanes::<S>();
            }
        }
        read += group_len;
        written += len;
    }
    Advance { read, written }
}
